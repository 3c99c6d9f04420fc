"""poibench: the benchmark for methods that learn from a city's points of interest."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bench.api.adding import add_city as add_city
    from bench.api.annotating import annotate as annotate
    from bench.api.authoring import check as check
    from bench.api.authoring import new as new
    from bench.api.embedding import embed as embed
    from bench.api.exporting import export as export
    from bench.api.listing import fetch as fetch
    from bench.api.listing import list_cities as list_cities
    from bench.api.listing import list_methods as list_methods
    from bench.api.listing import list_studies as list_studies
    from bench.api.listing import list_tasks as list_tasks
    from bench.api.predicting import predict as predict
    from bench.api.publishing import leaderboard as leaderboard
    from bench.api.publishing import results as results
    from bench.api.publishing import submit as submit
    from bench.api.running import compare as compare
    from bench.api.running import run as run
    from bench.api.sweeping import sweep as sweep
    from bench.api.verifying import verify as verify
    from bench.api.zoning import zones as zones
    from bench.errors import InputError as InputError

_EXPORTS = {
    "api.adding": ["add_city"],
    "api.annotating": ["annotate"],
    "api.authoring": ["check", "new"],
    "api.embedding": ["embed"],
    "api.exporting": ["export"],
    "api.listing": ["fetch", "list_cities", "list_methods", "list_studies", "list_tasks"],
    "api.predicting": ["predict"],
    "api.publishing": ["leaderboard", "results", "submit"],
    "api.running": ["compare", "run"],
    "api.sweeping": ["sweep"],
    "api.verifying": ["verify"],
    "api.zoning": ["zones"],
    "errors": ["InputError"],
}


def __getattr__(name: str) -> object:
    """Load the API on first use, so that `--help` and `list` start at once."""
    if name == "__all__":
        return __dir__()
    for home, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f"bench.{home}"), name)
    raise AttributeError(f"module 'bench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [name for names in _EXPORTS.values() for name in names]
