import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from bench.spatial.grid import Grid
from bench.spatial.parcels import cut_parcels, facing_pairs
from bench.spatial.raster import rasterise
from bench.spatial.regions import Regions
from tests.reference.brute_density import brute_density, our_density, pixel_centres

PIXELS = Grid((431_000, 4_400_000, 431_400, 4_400_300), 10)
seeds = st.integers(0, 10**6)


def scattered(rng, *shape):
    return rng.uniform(PIXELS.bounds[:2], PIXELS.bounds[2:], (*shape, 2))


@given(seeds, st.integers(0, 6), st.floats(12, 160))
def test_density_equals_brute_force_with_segment_tests(seed, lines, bandwidth):
    rng = np.random.default_rng(seed)
    xy, codes, corners = scattered(rng, 15), rng.integers(3, size=15), scattered(rng, lines, 3)
    corners[::2, 1, 1] = corners[::2, 0, 1]  # level and upright walls too
    corners[::2, 2, 0] = corners[::2, 1, 0]
    walls = [wall for wall in shapely.linestrings(corners) if wall.distance(shapely.multipoints(xy)) > 0.1]
    arguments = xy, codes, 4, bandwidth, walls, PIXELS
    expected = brute_density(*arguments)
    np.testing.assert_allclose(our_density(*arguments), expected, atol=1e-5 * expected.max())


@given(seeds)
def test_without_barriers_it_integrates_to_the_count(seed):
    xy = PIXELS.origin + np.random.default_rng(seed).uniform(100, 200, (30, 2))
    density = our_density(xy, np.arange(30) % 3 // 2, 2, 100, [], PIXELS)
    np.testing.assert_allclose(density.sum(axis=0) * 10**2, [20, 10], rtol=1e-3)


def test_nothing_slips_through_a_walls_corner_and_a_poi_on_a_wall_sees_both_sides():
    centre = PIXELS.origin + 155
    ring = shapely.LineString(centre + np.array([(-22, -22), (22, -22), (22, 22), (-22, 22), (-22, -22)]))
    through = shapely.LineString(centre + np.array([(-70, -30), (70, 30)]))
    free, boxed, astride = (
        our_density(centre[None], np.zeros(1, int), 1, 100, walls, PIXELS)
        for walls in ([], [ring], [through])
    )
    assert np.count_nonzero(boxed) == 25
    np.testing.assert_array_equal(astride, free)


@given(seeds)
def test_rasterising_agrees_with_point_in_polygon(seed):
    rng = np.random.default_rng(seed)
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(scattered(rng, 9))))[1:]
    shapes = shapely.difference(cells, shapely.buffer(shapely.multipoints(scattered(rng, 4)), 25))
    inside = shapely.contains_xy(shapes[:, None], *pixel_centres(PIXELS).T)
    np.testing.assert_array_equal(
        rasterise(Regions(shapes), PIXELS).ravel(), np.where(inside.any(axis=0), inside.argmax(axis=0), -1)
    )


def test_parcels_leave_out_a_median_and_face_each_other_across_it():
    lines = [
        [(480, -9), (480, 1009)],
        [(505, -9), (505, 1009)],
        [(-9, 500), (1009, 500)],
        [(0, 100), (200, 100)],
    ]
    parcels = cut_parcels(shapely.linestrings(lines), (0, 0, 1000, 1000))
    assert parcels.centres.tolist() == [[240, 250], [752.5, 250], [240, 750], [752.5, 750]]
    assert facing_pairs(parcels).tolist() == [[0, 1], [0, 2], [1, 3], [2, 3]]


def test_beijings_parcels(beijing):
    assert len(beijing.view.parcels()) == pytest.approx(8300, rel=0.01)


def test_a_pixel_where_regions_overlap_goes_to_one_of_them():
    shapes = shapely.box([0, 400, 0], [0, 0, 500], [600, 1000, 1000], [600, 600, 1000])
    owners = rasterise(Regions(shapes), Grid((0, 0, 1000, 1000), 50)).ravel()
    assert shapely.contains_xy(shapes[owners], *pixel_centres(Grid((0, 0, 1000, 1000), 50)).T).all()
