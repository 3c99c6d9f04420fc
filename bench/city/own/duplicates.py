"""The same POI twice: in two files, in two rows, or as a point and an outline."""

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from bench.arrays import Array

SAME_METRES = 2.0
"""Coordinates saved with five decimals are a metre out."""
OUTLINE_METRES = 5.0
"""An entrance may be drawn just outside its building."""


def repeated_rows(pois: pd.DataFrame) -> Array:
    """Mark the later of two rows with one name and place.

    Within a file they must share the category too, and have a name: a bank and its cash machine are two
    POIs, and so are two unnamed shops in one mall.
    """
    named, category = (pois["name"] != "").to_numpy(), pois["category"].to_numpy()
    identity = np.where(named, pd.factorize(_plain_names(pois))[0], -1 - category)
    source = pd.factorize(pois["source"])[0]
    rows = pois[["x", "y"]].assign(source=source, identity=identity, category=category)
    # Equal rows are one site, which keeps the search linear however many there are.
    site = rows.groupby(list(rows), sort=False).ngroup().to_numpy()
    first = np.unique(site, return_index=True)[1]
    sites = rows.iloc[first]
    # As a third axis, identity keeps all POIs with other names out of reach.
    places = sites[["x", "y", "identity"]].to_numpy() * [1, 1, 10 * SAME_METRES]
    earlier, later = first[
        KDTree(places, balanced_tree=False).query_pairs(SAME_METRES, output_type="ndarray").T
    ]
    same = (source[earlier] != source[later]) | (named[later] & (category[earlier] == category[later]))
    return np.asarray(np.isin(site, site[later[same]]) | (named & (first[site] != np.arange(len(pois)))))


def drawn_twice(pois: pd.DataFrame) -> Array:
    """Mark an outline around a point of its category and name; or the point, if only the outline is named."""
    shapes, category = pois["geometry"].to_numpy(), pois["category"].to_numpy()
    outlines, points = np.flatnonzero(pois["geometry"].notna()), np.flatnonzero(pois["geometry"].isna())
    marked = np.zeros(len(pois), dtype=bool)
    if len(outlines):
        tree = shapely.STRtree(shapely.points(pois[["x", "y"]].to_numpy()[points]))
        outline, point = tree.query(shapes[outlines], "dwithin", OUTLINE_METRES)
        outline, point, names = outlines[outline], points[point], _plain_names(pois).to_numpy()
        alike = category[outline] == category[point]
        outline, point = outline[alike], point[alike]
        marked[outline[(names[outline] == names[point]) | (names[outline] == "")]] = True
        marked[point[(names[point] == "") & ~marked[outline]]] = True
    return marked


def _plain_names(pois: pd.DataFrame) -> pd.Series:
    """For comparing only: sources differ in case, width and apostrophes."""
    return pois["name"].str.normalize("NFKC").str.lower().str.replace("’", "'")
