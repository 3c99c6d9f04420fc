"""The categories worth counting."""

import numpy as np
from scipy import sparse

from bench.city.view import Categories, CityView

FEWEST_POIS, COMMONEST = 20, 128


def category_columns(categories: Categories) -> sparse.csr_array:
    """One row a POI: an indicator of each category, at every level, that has 20 POIs or more; then a 1.

    A rarer category counts through its parents. Its own column would be zero in nearly all training
    regions, and standardising it would turn one POI in a test region into a wild prediction.
    """
    levels = sparse.hstack(
        [categories.at_level(depth + 1).one_hot() for depth in range(categories.depth)], "csr"
    )
    every = sparse.csr_array(np.ones((len(categories.codes), 1)))
    return sparse.hstack([levels[:, levels.sum(axis=0) >= FEWEST_POIS], every], "csr")


def common_categories(city: CityView) -> sparse.csr_array:
    """The last column counts every POI."""
    columns = category_columns(city.categories)
    return columns[:, np.argsort(columns.sum(axis=0), kind="stable")[-COMMONEST:]]


def broad_categories(categories: Categories) -> Categories:
    """The top level. If it has fewer than ten, second-level categories with 1% of the POIs are split off."""
    top, second = categories.at_level(1), categories.at_level(2)
    if len(top) >= 10:
        return top
    large = np.bincount(second.codes[second.known], minlength=len(second)) >= 0.01 * second.known.sum()
    broad = Categories.of(
        [*(path if kept else path[:1] for path, kept in zip(second.paths, large, strict=True)), None]
    )
    return Categories(broad.paths, broad.codes[second.codes])
