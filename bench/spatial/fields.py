"""Smooth fields over a city, read at points or averaged over regions."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy import ndimage, sparse
from scipy.spatial import KDTree

from bench.arrays import Array
from bench.spatial.grid import Bounds, Grid
from bench.spatial.raster import rasterise
from bench.spatial.regions import Regions

SAMPLE_METRES = 100
MOST_PIXELS_ACROSS = 1000
PIXELS_PER_SCALE = 1.5
CHANNELS_AT_ONCE = 32
NEAREST_METRES, FARTHEST_METRES = 25, 5000


@dataclass(frozen=True, eq=False)
class Places:
    """Each place is the mean of some sample points."""

    bounds: Bounds
    samples: Array
    mean: sparse.csr_array

    @classmethod
    def at(cls, xy: Array, bounds: Bounds) -> "Places":
        return cls(bounds, xy, sparse.eye_array(len(xy), format="csr"))

    @classmethod
    def over(cls, regions: Regions, bounds: Bounds) -> "Places":
        pixels = _pixels(bounds, SAMPLE_METRES)
        owner = rasterise(regions, pixels).ravel()
        inside = np.flatnonzero(owner >= 0)
        missed = np.setdiff1d(np.arange(len(regions)), owner)
        spare = shapely.get_coordinates(shapely.point_on_surface(regions.shapes[missed]))
        samples = np.vstack([pixels.corner_of(inside) + pixels.size / 2, spare])
        owner = np.concatenate([owner[inside], missed])
        shares = 1 / np.bincount(owner)[owner]
        return cls(bounds, samples, sparse.csr_array((shares, (owner, np.arange(len(owner))))))

    def density(self, xy: Array, values: Array | sparse.csr_array, scale: float) -> Array:
        """The points' rows per km², under a Gaussian kernel of `scale` metres that the city's edge reflects.

        Pixels grow with the scale, so a wide kernel costs less than a narrow one.
        """
        pixels = _pixels(self.bounds, scale / PIXELS_PER_SCALE)
        spread, read = (
            _bilinear(xy, pixels).T.tocsr(),
            (self.mean @ _bilinear(self.samples, pixels)).astype("f4"),
        )
        # Spreading and reading each blur by a sixth of a pixel squared.
        sigma = np.sqrt(max((scale / pixels.size) ** 2 - 1 / 3, 0))
        parts = []
        for start in range(0, values.shape[1], CHANNELS_AT_ONCE):
            binned = (spread @ values[:, start : start + CHANNELS_AT_ONCE]).astype(np.float32)
            image = (binned.toarray() if sparse.issparse(binned) else binned).reshape(*pixels.shape[::-1], -1)
            parts.append(read @ ndimage.gaussian_filter(image, sigma, axes=(0, 1)).reshape(len(pixels), -1))
        return np.asarray(np.hstack(parts) * np.float32(1e6 / pixels.size**2))

    def log_distance(self, xy: Array, ranks: tuple[int, ...] = (1,)) -> Array:
        """To the nearest of the points, or to the n-th nearest for each n in `ranks`."""
        tree = KDTree(xy, balanced_tree=False, compact_nodes=False)
        metres = tree.query(self.samples, ranks, distance_upper_bound=FARTHEST_METRES)[0]
        return np.asarray(self.mean @ np.log(metres.clip(NEAREST_METRES, FARTHEST_METRES)))


def _pixels(bounds: Bounds, size: float) -> Grid:
    return Grid(bounds, max(size, float(np.subtract(bounds[2:], bounds[:2]).max()) / MOST_PIXELS_ACROSS))


def _bilinear(xy: Array, pixels: Grid) -> sparse.csr_array:
    """Each point's weights on the four pixels around it."""
    place = ((xy - pixels.origin) / pixels.size - 0.5).clip(0, pixels.shape - 1)
    low = place.astype(np.int64)
    corners, shares = np.stack([low, np.minimum(low + 1, pixels.shape - 1)], 2), place - low
    weights = np.stack([1 - shares, shares], 2)
    pixel = corners[:, 0, :, None] + corners[:, 1, None, :] * pixels.shape[0]
    weight = weights[:, 0, :, None] * weights[:, 1, None, :]
    return sparse.csr_array(
        (weight.ravel(), pixel.ravel(), 4 * np.arange(len(xy) + 1)), (len(xy), len(pixels))
    )
