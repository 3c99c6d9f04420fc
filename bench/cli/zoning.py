"""`zones`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from bench.about import Device
from bench.cli.options import Assignments, parse_settings


def zones(
    city: Annotated[str, Option(metavar="NAME")],
    to: Annotated[Path, Option(metavar="FILE", help="A .gpkg or .geojson file.")],
    method: Annotated[str | None, Option(metavar="NAME", help="Any method, or a .py file.")] = None,
    k: Annotated[
        int | None, Option("--k", metavar="N", help="How many zones. [default: from the curves]")
    ] = None,
    seed: Annotated[int, Option(metavar="N", min=0, max=2**32 - 1)] = 0,
    settings: Assignments = [],
    device: Device = "auto",
) -> None:
    """Find, name and map a city's functional zones. No labels are needed."""
    from bench.api import zoning

    found = zoning.zones(city, to, method, k=k, seed=seed, settings=parse_settings(settings), device=device)
    for (zone, name), parcels in found.parcels.groupby(["zone", "name"]):
        printable = "".join(character for character in name if character.isprintable())
        print(f"{zone:2}  {parcels.area.sum() / 1e6:7,.1f} km²  {printable}")
    print("Wrote", *found.files, sep="\n  ")
