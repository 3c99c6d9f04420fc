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
    from bench.api import exporting

    o.print_files(exporting.export(city, to))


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


def annotate(
    to: Annotated[Path, Option(metavar="FILE", help="A .csv, .xlsx, .parquet, .gpkg or .geojson file.")],
    city: Annotated[str | None, Option(metavar="NAME|FILE", help="A city, or a file of POIs.")] = None,
    pois: o.Pois = [],
    method: o.Method = None,
    level: Annotated[int, Option(metavar="N", help="Of the categories: 1 is the coarsest.")] = 3,
    name_column: o.NameColumn = None,
    category_column: o.CategoryColumns = [],
    crs: o.Crs = None,
    encoding: o.Encoding = None,
    bbox: Annotated[str | None, Option(metavar="W,S,E,N", help="Only the POIs in this box.")] = None,
    seed: o.Seed = 0,
    settings: o.Assignments = [],
    device: o.Devices = "auto",
    threads: o.Threads = 1,
) -> None:
    """Fill in missing categories, and list the labels that look wrong."""
    arguments = _parsed(locals())
    from bench.api import annotating

    print(found := annotating.annotate(**arguments))
    o.print_files(found.files)


def predict(
    city: o.City,
    to: Annotated[Path, Option(metavar="FILE", help="A .gpkg, .geojson, .csv, .xlsx or .parquet file.")],
    task: Annotated[
        str | None, Option(metavar="NAME", help="population or functional-zone. [default: the first it can]")
    ] = None,
    method: o.Method = None,
    probe: o.Probes = "linear",
    seed: o.Seed = 0,
    settings: o.Assignments = [],
    device: o.Devices = "auto",
    threads: o.Threads = 1,
) -> None:
    """Map population or land use in every cell, with a cross-validated score."""
    arguments = _parsed(locals())
    from bench.api import predicting

    print(found := predicting.predict(**arguments))
    o.print_files(found.files)


def _parsed(arguments: dict[str, Any]) -> dict[str, Any]:
    return arguments | {"settings": o.parse_settings(arguments["settings"])}
