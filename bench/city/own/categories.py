"""Categories as people type them, made into one spelling and whole paths."""

from itertools import pairwise

import pandas as pd

from bench.city.readers.pois import LEVELS

NO_CATEGORY = ("na", "n/a", "#n/a", "nan", "null", "none", "unknown", "?", "-", "未知")


def with_clean_categories(pois: pd.DataFrame) -> pd.DataFrame:
    """A placeholder is an empty level, and the empty levels come last."""
    levels = [pois[level].mask(pois[level].str.lower().isin(NO_CATEGORY), "") for level in LEVELS]
    for upper in (1, 0, 1):
        gap, lower = levels[upper] == "", levels[upper + 1]
        levels[upper : upper + 2] = levels[upper].mask(gap, lower), lower.mask(gap, "")
    return pois.assign(**dict(zip(LEVELS, map(_one_spelling, levels), strict=True)))


def with_full_paths(pois: pd.DataFrame) -> pd.DataFrame:
    """Without the levels that no POI has. A short path repeats its last level, as Amap's own do."""
    pois = pois.drop(columns=[level for level in LEVELS[1:] if (pois[level] == "").all()])
    for parent, level in pairwise(level for level in LEVELS if level in pois):
        pois[level] = pois[level].mask(pois[level] == "", pois[parent])
    return pois


def _one_spelling(categories: pd.Series) -> pd.Series:
    """`Hotel`, `hotel` and `hotel.` are one category, in its commonest spelling."""
    spellings = categories.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    keys = spellings.str.normalize("NFKC").str.casefold().str.rstrip(".。 ").str.split().str.join(" ")
    return categories.map(pd.Series(spellings, spellings).groupby(keys.to_numpy()).transform("first"))
