"""Quartic kernel density on a raster, where a point counts only at the pixels that it can see.

Each point's kernel is a small square patch. A barrier's shadow is convex, so it covers one run of pixels
in each row of the patch, and no point-to-pixel segment is ever tested.
"""

import numpy as np
import shapely

from bench.arrays import Array
from bench.spatial.grid import Grid
from bench.spatial.lines import segments_of

PIXELS_AT_ONCE = 1 << 17
ON_THE_LINE_METRES = 0.01


def summed_density(
    xy: Array, codes: Array, *, kinds: int, bandwidth: float, barriers: Array, pixels: Grid, owner: Array
) -> Array:
    """The density per m² of each kind of point (columns), summed over each owner's pixels (rows).

    `owner` gives each pixel (row, column) a number, or -1. A point on a barrier sees both its sides.
    """
    reach, owners = int(np.ceil(bandwidth / pixels.size - 0.5)), int(owner.max()) + 2
    steps = np.arange(-reach, reach + 1)
    padded = np.pad(owner + 1, reach)
    patches = np.lib.stride_tricks.sliding_window_view(padded, (len(steps), len(steps)))

    # From here on, lengths are in pixels, and a pixel's centre is at whole numbers.
    place = (xy - pixels.origin) / pixels.size - 0.5
    nearest = np.round(place).clip(0, pixels.shape - 1).astype(np.int64)
    walls = (segments_of(barriers) - pixels.origin) / pixels.size - 0.5
    tree, radius = shapely.STRtree(shapely.linestrings(walls)), bandwidth / pixels.size

    sums = np.zeros((kinds, owners), dtype=np.float32)
    order = np.lexsort((nearest[:, 0], nearest[:, 1] // len(steps), codes))
    at_once = max(1, PIXELS_AT_ONCE // len(steps) ** 2)
    for kind, members in enumerate(np.split(order, np.searchsorted(codes[order], np.arange(1, kinds)))):
        for points in (members[start : start + at_once] for start in range(0, len(members), at_once)):
            offsets = (nearest[points] - place[points])[:, :, None] + steps
            across, up = np.square(offsets / radius).astype(np.float32).transpose(1, 0, 2)
            kernel = (1 - up)[:, :, None] - across[:, None, :]
            np.square(np.maximum(kernel, 0, out=kernel), out=kernel)
            if len(walls):
                point, wall = tree.query(shapely.points(place[points]), "dwithin", radius)
                ends = walls[wall] - place[points[point], None]
                _darken(kernel, offsets, point, ends, ON_THE_LINE_METRES / pixels.size)
            np.add.at(sums[kind], patches[nearest[points, 1], nearest[points, 0]].ravel(), kernel.ravel())
    sums *= 3 / (np.pi * bandwidth**2)
    return sums[:, 1:].T


def _darken(kernel: Array, offsets: Array, point: Array, ends: Array, tolerance: float) -> None:
    """Zero the pixels behind each wall, whose `ends` are relative to its `point`."""
    turn = ends[:, 0, 0] * ends[:, 1, 1] - ends[:, 0, 1] * ends[:, 1, 0]
    casts = np.abs(turn) > tolerance * np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    ends = np.where((turn > 0)[:, None, None], ends, ends[:, ::-1])[casts]
    (ax, ay), (bx, by) = ends.transpose(1, 2, 0)[..., None]
    point, y, size = point[casts], offsets[point[casts], 1], kernel.shape[2]

    # The shadow is where slope·x + rest ≥ 0 for the rays through both ends and for the wall itself.
    low, high = np.full(y.shape, -np.inf), np.full(y.shape, np.inf)
    for slope, rest in ((-ay, ax * y), (by, -bx * y), (by - ay, (ax - bx) * y - np.abs(turn[casts, None]))):
        with np.errstate(divide="ignore", invalid="ignore"):
            bound = -rest / (slope + 0.0)  # adding zero turns -0.0 into 0.0
        np.fmax(low, bound, out=low, where=slope >= 0)
        np.fmin(high, bound, out=high, where=slope < 0)
    left = offsets[point, 0, :1]
    first = np.ceil(low - left).clip(0, size).astype(np.int64)
    last = np.maximum(np.floor(high - left + 1).clip(0, size).astype(np.int64), first)

    shaded, slot = np.unique(point, return_inverse=True)
    row = (slot[:, None] * size + np.arange(size)) * (size + 1)
    cells = len(shaded) * size * (size + 1)
    depth = np.bincount((row + first).ravel(), minlength=cells) - np.bincount(
        (row + last).ravel(), minlength=cells
    )
    kernel[shaded] *= np.cumsum(depth).reshape(len(shaded), size, size + 1)[:, :, :-1] == 0
