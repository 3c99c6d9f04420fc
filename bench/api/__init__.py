"""The commands, as Python functions. `bench` exports them."""

from collections.abc import Sequence
from os import PathLike, fspath

Names = str | PathLike[str] | Sequence[str | PathLike[str]]


def as_list(names: Names) -> list[str]:
    return [fspath(name) for name in ([names] if isinstance(names, str | PathLike) else names)]
