"""The commands that put a method to work: `embed`, `annotate`, `zones` and `predict`; and `export`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from bench.cli import options as o
from bench.text import printable


def embed(
    city: o.City,
    to: Annotated[Path, Option(metavar="FILE", help="A .parquet file.")],
    method: o.Method = None,
    unit: Annotated[
        Literal["poi", "cell"] | None, Option(help="[default: POIs, unless the method embeds only regions]")
    ] = None,
    seed: o.Seed = 0,
    settings: o.Assignments = [],
    device: o.Devices = "auto",
    threads: o.Threads = 1,
) -> None:
    """Write a method's vectors, as `id` and `vector`."""
    arguments = _parsed(locals())
    from bench.api import embedding

    table = embedding.embed(**arguments)
    print(f"Wrote {len(table):,} vectors of {len(table['vector'][0])} numbers to {to}")


def export(city: o.City, to: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")]) -> None:
    """Write a city without its labels, for use in another framework."""
    from bench.api import embedding

    o.print_files(embedding.export(city, to))


def zones(
    city: o.City,
    to: Annotated[Path, Option(metavar="FILE", help="A .gpkg or .geojson file.")],
    method: o.Method = None,
    k: Annotated[
        int | None, Option("--k", metavar="N", help="How many zones. [default: from the curves]")
    ] = None,
    seed: o.Seed = 0,
    settings: o.Assignments = [],
    device: o.Devices = "auto",
    threads: o.Threads = 1,
) -> None:
    """Find, name and map a city's functional zones. No labels are needed."""
    arguments = _parsed(locals())
    from bench.api import zoning

    found = zoning.zones(**arguments)
    for (zone, name), parcels in found.parcels.groupby(["zone", "name"]):
        print(f"{zone:2}  {parcels.area.sum() / 1e6:7,.1f} km²  {printable(name)}")
    o.print_files(found.files)


def _parsed(arguments: dict[str, Any]) -> dict[str, Any]:
    return arguments | {"settings": o.parse_settings(arguments["settings"])}
