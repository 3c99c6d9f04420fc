"""The fast searches give what the plain ones give."""

import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from bench.spatial.grid import Grid
from bench.spatial.neighbours import nearest_others
from bench.spatial.regions import Regions

# On a coarse lattice, many points coincide or lie on borders.
PLACES = st.lists(st.tuples(st.integers(-2, 22), st.integers(-2, 22)), max_size=60).map(
    lambda places: np.array(places, dtype=float).reshape(-1, 2) * 50 + [440_000, 4_400_000]
)
CELLS = Grid((440_000, 4_400_000, 441_000, 4_401_000), 250).regions().shapes
OTHERS = [
    shapely.Polygon(shapely.get_coordinates(CELLS[0])[:3]),
    shapely.MultiPolygon([CELLS[3], CELLS[12]]),
    shapely.difference(CELLS[5], shapely.buffer(CELLS[5], -60)),
    shapely.Polygon(),
    CELLS[6],
]


@given(PLACES, st.sampled_from([CELLS, np.array(OTHERS), CELLS[:0]]))
def test_a_point_is_located_in_the_last_region_that_touches_it(xy, shapes):
    touched = [np.flatnonzero(shapely.intersects(shapes, point)) for point in shapely.points(xy)]
    assert Regions(shapes).locate(xy).tolist() == [max(found, default=-1) for found in touched]


@given(PLACES, st.integers(1, 8), st.integers(1, 12))
def test_nearest_others_are_the_nearest_and_never_the_point_itself(xy, k, copies):
    xy = np.concatenate([xy, np.repeat(xy[:1], copies, axis=0)])
    nearest, distances = nearest_others(xy, k), cdist(xy, xy)
    np.fill_diagonal(distances, np.inf)
    assert nearest.shape == (len(xy), np.clip(len(xy) - 1, 0, k))
    assert all(len(set(row)) == len(row) for row in nearest.tolist())
    np.testing.assert_allclose(
        np.take_along_axis(distances, nearest, 1), np.sort(distances)[:, : nearest.shape[1]]
    )
