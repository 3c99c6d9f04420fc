"""A city's regions and their labels, as the region tasks score them."""

from dataclasses import dataclass

from bench.method import Array, Regions


@dataclass(frozen=True)
class Units:
    regions: Regions
    """All of them, so that their shapes do not tell which have a label."""
    labelled: Array
    truth: Array
    """One entry for each of `labelled`."""
    classes: tuple[str, ...] = ()
