"""Kernel density at the KDE-MGAE paper's size: 185,000 POIs, 14 categories, 390 km², a 10 m raster."""

import numpy as np
import pytest
import shapely
from sklearn.neighbors import KernelDensity

from bench.city.demo import generate_city
from bench.clusters import cluster
from bench.meters import peak_memory
from bench.method import Run
from bench.spatial.grid import Grid
from bench.spatial.lines import segments_of
from tests.reference.brute_density import brute_density, our_density, pixel_centres
from tests.support import method

KINDS, BANDWIDTH = 14, 100


@pytest.fixture(scope="module")
def city():
    return generate_city(185_000, categories=KINDS).view


def part_of(city, metres):
    """The POIs, barriers and pixels of a square in the middle, where the river runs."""
    corner = np.add(city.bounds[:2], (9000, 7000))
    inside = ((city.xy >= corner) & (city.xy <= corner + metres)).all(axis=1)
    walls = shapely.linestrings(segments_of(np.concatenate([city.roads[city.main_road], city.barriers])))
    return (
        city.xy[inside],
        city.categories.codes[inside],
        KINDS,
        BANDWIDTH,
        walls,
        Grid((*corner, *(corner + metres)), 10),
    )


def test_the_whole_method(benchmark, city):
    units = Grid(city.bounds, 20_000 / 190).regions()
    chosen = method("kde-mgae", bandwidth=BANDWIDTH)
    with peak_memory() as peak:
        found = benchmark.pedantic(lambda: cluster(chosen.embed_regions(city, units, Run()), 5, seed=0))
    print(f"\n{len(found.labels)} units, peak {peak():.0f} MB")


@pytest.mark.parametrize("density", [our_density, brute_density])
def test_with_barriers(benchmark, city, density):
    benchmark.group = "density with barriers, 16 km²"
    assert benchmark.pedantic(density, part_of(city, 4000)).any()


def kdepy_density(xy, codes, kinds, bandwidth, _, pixels):
    fft = pytest.importorskip("KDEpy").FFTKDE
    columns, rows = pixels.shape + 2  # its grid must enclose the points
    grid = np.indices((columns, rows)).reshape(2, -1).T * pixels.size + (pixels.origin - pixels.size / 2)
    # Its bandwidth is the one-dimensional kernel's standard deviation.
    each = [
        fft("biweight", bandwidth / 7**0.5).fit(xy[codes == kind]).evaluate(grid) for kind in range(kinds)
    ]
    return [
        (values * count).reshape(columns, rows)[1:-1, 1:-1].T
        for values, count in zip(each, np.bincount(codes), strict=True)
    ]


@pytest.mark.parametrize("density", [our_density, kdepy_density])
def test_without_barriers(benchmark, city, density):
    benchmark.group = "density without barriers, 400 km²"
    pixels = Grid(city.bounds, 10)
    found = benchmark.pedantic(density, (city.xy, city.categories.codes, KINDS, BANDWIDTH, [], pixels))
    first = (found[:, 0] if density is our_density else found[0]).reshape(pixels.shape[::-1])[
        700:900, 900:1100
    ]
    exact = brute_density(*part_of(city, 2000)[:4], [], part_of(city, 2000)[5])[:, 0].reshape(200, 200)
    error = np.abs(first - exact)[11:-11, 11:-11].max() / exact.max()
    print(f"\n{density.__name__}: largest error {error:.1e} of the peak")
    assert error < 0.02


def scikit_learn_density(xy, codes, kinds, bandwidth, _, pixels):
    """It has no quartic kernel; Epanechnikov's has the same reach and cost."""
    estimator = KernelDensity(kernel="epanechnikov", bandwidth=bandwidth, rtol=1e-2)
    return [
        estimator.fit(xy[codes == kind]).score_samples(pixel_centres(pixels)) for kind in np.unique(codes)
    ]


@pytest.mark.parametrize("density", [our_density, scikit_learn_density])
def test_without_barriers_on_a_part(benchmark, city, density):
    benchmark.group = "density without barriers, 4 km²"
    xy, codes, kinds, bandwidth, _, pixels = part_of(city, 2000)
    assert len(benchmark.pedantic(density, (xy, codes, kinds, bandwidth, [], pixels)))
