"""A set of areas that do not overlap: cells, pixels or parcels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy import sparse

from bench.arrays import Array


@dataclass(frozen=True, eq=False)
class Regions:
    shapes: Array
    """Shapely polygons, in metres."""

    def __len__(self) -> int:
        return len(self.shapes)

    @cached_property
    def centres(self) -> Array:
        return np.asarray(shapely.get_coordinates(shapely.centroid(self.shapes)))

    @cached_property
    def areas(self) -> Array:
        return np.asarray(shapely.area(self.shapes))

    def locate(self, xy: Array) -> Array:
        """The region of each point, or -1. A point on a border is in one region only."""
        region, point = shapely.STRtree(shapely.points(xy)).query(self.shapes, predicate="intersects")
        found = np.full(len(xy), -1)
        np.maximum.at(found, point, region)
        return found

    def total(self, xy: Array, values: Array) -> Array:
        """Sum the rows of `values`, dense or sparse, over the points in each region."""
        region = self.locate(xy)
        inside = np.flatnonzero(region >= 0)
        members = sparse.csr_array((np.ones(len(inside)), (region[inside], inside)), (len(self), len(xy)))
        sums = members @ values
        return np.asarray(sums.toarray() if sparse.issparse(sums) else sums)
