"""poibench: the benchmark for methods that learn from a city's points of interest."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bench.api.adding import add_city
    from bench.api.listing import fetch, list_cities, list_methods, list_tasks
    from bench.api.publishing import leaderboard, submit
    from bench.api.running import run
    from bench.api.zoning import zones
    from bench.errors import InputError

__all__ = [
    "InputError",
    "add_city",
    "fetch",
    "leaderboard",
    "list_cities",
    "list_methods",
    "list_tasks",
    "run",
    "submit",
    "zones",
]


def __getattr__(name: str) -> object:
    """Load the API on first use, so that `--help` and `list` start at once."""
    if name in __all__:
        for home in ("errors", "api.listing", "api.running", "api.publishing", "api.adding", "api.zoning"):
            if hasattr(module := import_module(f"bench.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'bench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
