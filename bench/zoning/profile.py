"""What each zone holds, and the name that this earns it."""

import numpy as np
import pandas as pd

from bench.arrays import Array

NAMED_AFTER = 3
OVER_REPRESENTED = 1.25
SMALLEST_SHARE = 0.03
SPARSE, DENSE = 0.2, 3


def zone_profile(counts: Array, square_km: Array, categories: list[str]) -> pd.DataFrame:
    """One row for each zone and category, from the POIs of each category (columns) in each zone (rows).

    Frequency density is POIs per km². The category factor is the category's share of the zone's POIs over
    its share of all zones' POIs.
    """
    with np.errstate(invalid="ignore"):
        share = np.nan_to_num(counts / counts.sum(axis=1, keepdims=True))
        factor = np.nan_to_num(share / (counts.sum(axis=0) / counts.sum()))
        crowding = np.nan_to_num(counts.sum(axis=1) / square_km / (counts.sum() / square_km.sum()))
    words = np.array([category.rpartition(" > ")[2].replace("_", " ") for category in categories])
    names = [_name(words, *zone) for zone in zip(share, factor, crowding, strict=True)]
    return pd.DataFrame(
        {
            "zone": np.repeat(np.arange(len(counts)) + 1, len(categories)),
            "name": np.repeat(names, len(categories)),
            "category": np.tile(categories, len(counts)),
            "pois": counts.ravel().astype(int),
            "frequency_density": (counts / square_km[:, None]).ravel(),
            "category_factor": factor.ravel(),
        }
    )


def _name(words: Array, share: Array, factor: Array, crowding: float) -> str:
    """A category must also be a fair share of the zone: three POIs can have a huge factor."""
    if not share.any():
        return "No POIs"
    order = np.argsort(-factor, kind="stable")
    telling = order[(factor[order] >= OVER_REPRESENTED) & (share[order] >= SMALLEST_SHARE)]
    name = ", ".join(list(dict.fromkeys(words[telling]))[:NAMED_AFTER]) or "mixed"
    return name + (" (sparse)" if crowding < SPARSE else " (dense)" if crowding > DENSE else "")
