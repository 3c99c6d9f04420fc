"""A set of areas that do not overlap: cells, pixels or parcels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy import sparse

from bench.arrays import Array, ragged_range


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
        bounds = shapely.bounds(self.shapes).reshape(-1, 4)
        region, point = _in_boxes(bounds, xy)
        # A cell is its own box, so only other shapes need the exact test.
        is_box = self.areas >= (bounds[:, 2:] - bounds[:, :2]).prod(axis=1)
        inside = (is_box & (shapely.get_num_coordinates(self.shapes) == 5))[region]
        shapely.prepare(self.shapes[~is_box])
        inside[~inside] = shapely.intersects_xy(self.shapes[region[~inside]], *xy[point[~inside]].T)
        found = np.full(len(xy), -1)
        np.maximum.at(found, point[inside], region[inside])
        return found

    def total(self, xy: Array, values: Array) -> Array:
        """Sum the rows of `values`, dense or sparse, over the points in each region."""
        region = self.locate(xy)
        inside = np.flatnonzero(region >= 0)
        members = sparse.csr_array((np.ones(len(inside)), (region[inside], inside)), (len(self), len(xy)))
        sums = members @ values
        return np.asarray(sums.toarray() if sparse.issparse(sums) else sums)


def _in_boxes(bounds: Array, xy: Array) -> tuple[Array, Array]:
    """Each (box, point) with the point in the box. Sorting into bins is far cheaper than a tree of points."""
    if not len(xy):
        return np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64)
    x, y = np.ascontiguousarray(xy.T)
    side, origin = int(np.sqrt(len(xy))) + 1, np.array([x.min(), y.min()])
    scale = side / max(np.ptp(x), np.ptp(y), 1)

    def bin_of(values: Array, axis: int) -> Array:
        return np.asarray(((values - origin[axis]) * scale).clip(0, side - 1), dtype=np.int64)

    bins = bin_of(y, 1) * side + bin_of(x, 0)
    order, starts = np.argsort(bins), np.bincount(bins + 1, minlength=side**2 + 1).cumsum()
    left, bottom, right, top = (bin_of(edge, at % 2) for at, edge in enumerate(np.nan_to_num(bounds).T))
    # Within one row of bins, a box's points are one stretch of `order`.
    box, step = ragged_range(top - bottom + 1)
    row = (bottom[box] + step) * side
    first = starts[row + left[box]]
    stretch, step = ragged_range(starts[row + right[box] + 1] - first)
    box, point = box[stretch], order[first[stretch] + step]
    x, y, (west, south, east, north) = x[point], y[point], bounds.T
    within = (x >= west[box]) & (x <= east[box]) & (y >= south[box]) & (y <= north[box])
    return box[within], point[within]
