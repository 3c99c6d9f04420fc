"""Which region each pixel's centre lies in."""

import numpy as np

from bench.arrays import Array, ragged_range
from bench.spatial.grid import Grid
from bench.spatial.lines import outline_segments
from bench.spatial.regions import Regions


def rasterise(regions: Regions, pixels: Grid) -> Array:
    """An array (row, column) of region numbers, with -1 outside them all.

    Along a row, each side that is crossed adds or takes away its region's number.
    """
    columns, rows = pixels.shape
    sides, owner = outline_segments(regions.shapes)
    sides = (sides - pixels.origin) / pixels.size - 0.5
    enters = sides[:, 0, 1] > sides[:, 1, 1]
    # Low end first, so that the two regions of a shared side round its crossings alike.
    low, high = np.where(enters[:, None, None], sides[:, ::-1], sides).transpose(1, 0, 2)
    first, last = (np.ceil(end[:, 1]).clip(0, rows).astype(np.int64) for end in (low, high))
    side, step = ragged_range(last - first)
    row, start, along = first[side] + step, low[side], (high - low)[side]
    column = np.ceil(start[:, 0] + (row - start[:, 1]) * along[:, 0] / along[:, 1]).clip(0, columns)
    crossings, sign = (row, column.astype(np.int64)), np.where(enters, 1, -1)

    def running(values: Array) -> Array:
        changes = np.zeros((rows, columns + 1), dtype=np.int32)
        np.add.at(changes, crossings, values[side])
        return np.cumsum(changes[:, :-1], axis=1, dtype=np.int32)

    # A census's units may overlap by slivers, where the sum would name some other region.
    overlaps = np.flatnonzero(running(sign) > 1)
    numbers = running(sign * (owner + 1)) - 1
    numbers.flat[overlaps] = regions.locate(pixels.corner_of(overlaps) + pixels.size / 2)
    return numbers
