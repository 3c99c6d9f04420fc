import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist

from bench.spatial.grid import Grid
from bench.spatial.overlay import area_by_class, flatten
from bench.spatial.smoothing import gaussian_counts

GRID = Grid((0, 0, 1000, 1000))


def test_the_smaller_polygon_wins_and_a_bow_tie_is_repaired():
    bow_tie = shapely.Polygon([(0, 0), (100, 100), (100, 0), (0, 100)])
    flat = flatten(np.array([shapely.box(0, 0, 500, 500), bow_tie, shapely.box(0, 0, 500, 500)]))
    assert shapely.area(flat).tolist() == [245_000, 5_000, 0]


@given(st.integers(0, 10**6))
def test_land_is_counted_once_whatever_the_overlaps(seed):
    rng = np.random.default_rng(seed)
    polygons = shapely.polygons(rng.uniform(0, 1000, (6, 5, 2)))
    areas = area_by_class(GRID.regions(), flatten(polygons), rng.integers(3, size=6), 3)
    union = shapely.union_all(shapely.make_valid(polygons, method="structure"))
    assert areas.sum() == pytest.approx(union.area)


def test_a_point_on_a_border_is_counted_once():
    xy = np.array([(500.0, 500), (0, 0), (1000, 1000), (500, 10), (2000, 0)])
    assert GRID.regions().locate(xy).tolist() == [*GRID.cell_of(xy[:4]), -1]
    assert GRID.regions().total(xy, np.ones((5, 1))).sum() == 4


@pytest.mark.parametrize("scale", [50, 250, 2000])
def test_smoothing_agrees_with_the_plain_sum(scale):
    rng = np.random.default_rng(0)
    xy, places, values = (
        rng.uniform(0, 3000, (2000, 2)),
        rng.uniform(0, 3000, (1100, 2)),
        rng.random((2000, 3)),
    )
    expected = np.exp(-cdist(places, xy, "sqeuclidean") / (2 * scale**2)) @ values
    found = gaussian_counts(xy, sparse.csr_array(values), places, scale)
    np.testing.assert_allclose(found, expected, atol=0.01 * expected.max())
