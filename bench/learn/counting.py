"""The categories worth counting."""

from scipy import sparse

from bench.city.view import Categories

FEWEST_POIS = 20


def category_columns(categories: Categories) -> sparse.csr_array:
    """One row a POI: an indicator of each category, at every level, that has 20 POIs or more; then a 1.

    A rarer category counts through its parents. Its own column would be zero in nearly all training
    regions, and standardising it would turn one POI in a test region into a wild prediction.
    """
    levels = sparse.hstack(
        [categories.at_level(depth + 1).one_hot() for depth in range(categories.depth)], "csr"
    )
    every = sparse.csr_array((categories.codes >= 0)[:, None].astype(float))
    return sparse.hstack([levels[:, levels.sum(axis=0) >= FEWEST_POIS], every], "csr")


def broad_categories(categories: Categories) -> Categories:
    """The coarsest level that has ten categories or more, or else the finest."""
    levels = (categories.at_level(depth + 1) for depth in range(categories.depth))
    return next((level for level in levels if len(level) >= 10), categories)
