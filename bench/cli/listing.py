"""`list` and `fetch`."""

from typing import Annotated, Literal

from typer import Argument

from bench.api import listing
from bench.cli.options import Json, print_json


def list_(
    kind: Annotated[Literal["tasks", "methods", "cities", "studies"], Argument()], as_json: Json = False
) -> None:
    """List the tasks, the methods, the cities, or the studies that `sweep` knows."""
    rows = getattr(listing, f"list_{kind}")()
    if as_json:
        print_json(rows)
        return
    width = max(len(row["name"]) for row in rows)
    for row in rows:
        print(f"{row['name']:{width}}  {row['summary']}")


def fetch(city: str) -> None:
    """Download and prepare a city, for work offline."""
    print(f"{city} is ready in {listing.fetch(city)}")
