"""Importing Nanjing; counts and graphs on it beside srai and libpysal; and the cost of ten times the POIs."""

import multiprocessing

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import bench
from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.city.view import Categories
from bench.meters import peak_memory
from bench.spatial.delaunay import delaunay_edges
from bench.spatial.grid import Grid
from bench.spatial.neighbours import nearest_others
from bench.spatial.regions import Regions
from tests.city.importing import table_at

pytestmark = pytest.mark.filterwarnings("ignore")
NEIGHBOURS = 10


@pytest.fixture(scope="module")
def workbooks(mirror):
    if not (folder := mirror.parent / "samples" / "nanjing").is_dir():
        pytest.skip("needs samples/nanjing beside POIBENCH_MIRROR")
    return folder


@pytest.fixture(scope="module")
def nanjing(workbooks):
    bench.add_city("nanjing", pois=workbooks, datum="gcj02")
    return open_city(prepare("nanjing"))


@pytest.fixture(scope="module")
def sites(nanjing):
    """libpysal refuses POIs that share a place, and at UTM's size it takes close ones for the same."""
    xy = np.unique(nanjing.view.xy.round(1), axis=0)
    return xy - xy.mean(axis=0)


def timed(benchmark, work, rounds=3):
    return benchmark.pedantic(work, rounds=rounds, warmup_rounds=1)


@pytest.mark.benchmark(group="import Nanjing")
def test_import(benchmark, workbooks):
    added = benchmark.pedantic(lambda: bench.add_city("nanjing", pois=workbooks, datum="gcj02"), rounds=2)
    assert added.tallies["pois"].read == 219_772


@pytest.mark.benchmark(group="count POIs into cells")
@pytest.mark.parametrize("by", ["poibench", "srai"])
def test_counting(benchmark, by, nanjing):
    view, cells = nanjing.view, nanjing.view.grid.regions()
    expected = np.zeros((len(cells), len(view.categories)))
    np.add.at(expected, (view.grid.cell_of(view.xy), view.categories.codes), 1)
    if by == "poibench":
        counts = timed(benchmark, lambda: Regions(cells.shapes).total(view.xy, view.categories.one_hot()))
        np.testing.assert_array_equal(counts, expected)
        return
    joiner = pytest.importorskip("srai.joiners").IntersectionJoiner()
    embedder = pytest.importorskip("srai.embedders").CountEmbedder()
    regions = gpd.GeoDataFrame(geometry=cells.shapes).rename_axis("region_id")
    kinds, points = (
        pd.Series(np.array(view.categories.labels)[view.categories.codes]),
        shapely.points(view.xy),
    )

    def count():
        # A new frame each time, since it would keep its spatial index.
        pois = gpd.GeoDataFrame({"kind": kinds}, geometry=points).rename_axis("feature_id")
        return embedder.transform(regions, pois, joiner.transform(regions, pois))

    counts = timed(benchmark, count).sort_index()[[f"kind_{label}" for label in view.categories.labels]]
    # srai counts a POI on a border in both cells.
    assert np.abs(counts.to_numpy() - expected).sum() < 10


@pytest.mark.benchmark(group="Delaunay graph")
@pytest.mark.parametrize("by", ["poibench", "libpysal.graph", "libpysal.weights"])
def test_delaunay(benchmark, by, sites):
    if by == "poibench":
        edges = len(timed(benchmark, lambda: delaunay_edges(sites)))
    elif by == "libpysal.graph":
        graph = pytest.importorskip(by).Graph
        edges = timed(benchmark, lambda: graph.build_triangulation(sites), rounds=2).n_edges / 2
    else:
        weights = pytest.importorskip(by)
        edges = timed(benchmark, lambda: weights.Delaunay(sites, silence_warnings=True), rounds=2).nonzero / 2
    # Euler's formula, give or take points in line on the hull.
    hull = shapely.get_num_coordinates(shapely.multipoints(sites).convex_hull) - 1
    assert edges == pytest.approx(3 * len(sites) - 3 - hull, abs=10)


@pytest.mark.benchmark(group="k-NN graph")
@pytest.mark.parametrize("by", ["poibench", "libpysal.graph", "libpysal.weights"])
def test_nearest(benchmark, by, sites):
    if by == "poibench":
        edges = timed(benchmark, lambda: nearest_others(sites, NEIGHBOURS)).size
    elif by == "libpysal.graph":
        graph = pytest.importorskip(by).Graph
        edges = timed(benchmark, lambda: graph.build_knn(sites, NEIGHBOURS), rounds=2).n_edges
    else:
        weights = pytest.importorskip(by)
        edges = timed(benchmark, lambda: weights.KNN(sites, NEIGHBOURS, silence_warnings=True)).nonzero
    assert edges == NEIGHBOURS * len(sites)


def work_on_copies(step, city_folder, copies, table):
    """One step on copies of the city side by side, which keeps its density and its shared addresses."""
    if step == "import":
        add_city = bench.add_city
        return lambda: add_city("copies", pois=table, datum="gcj02").info.layers["pois"]
    city = open_city(city_folder)
    xy, categories = side_by_side(city, copies)
    if step == "count, same cells":
        xy = np.repeat(city.view.xy, copies, axis=0) + np.random.default_rng(0).normal(0, 30, xy.shape)
    grid = Grid((*xy.min(axis=0), *xy.max(axis=0)))
    cells = grid.regions().shapes
    return {
        "count": lambda: Regions(cells).total(xy, categories.one_hot()).sum(),
        "delaunay": lambda: np.count_nonzero(np.bincount(delaunay_edges(xy, grid.cell_of(xy)).ravel())),
        "k-NN": lambda: len(nearest_others(xy, NEIGHBOURS)),
    }[step.split(",")[0]]


def side_by_side(city, copies):
    size = np.subtract(city.info.bounds[2:], city.info.bounds[:2])
    xy = np.concatenate([city.view.xy + size * divmod(copy, 2)[::-1] for copy in range(copies)])
    return xy, Categories(city.view.categories.paths, np.tile(city.view.categories.codes, copies))


def megabytes(*arguments):
    """The process's peak, and how much of it the step added."""
    work = work_on_copies(*arguments)
    with peak_memory() as peak:
        before = peak()
        work()
        return round(peak()), round(peak() - before)


@pytest.mark.parametrize("copies", [1, 10])
@pytest.mark.parametrize("step", ["import", "count, same cells", "count, more cells", "delaunay", "k-NN"])
def test_ten_times_the_pois(benchmark, step, copies, nanjing, tmp_path):
    if step == "import":
        xy, categories = side_by_side(nanjing, copies)
        paths = np.array([";".join(path) for path in categories.paths], dtype=object)[categories.codes]
        rows = table_at(xy, nanjing.info.crs).assign(name=np.tile(nanjing.view.names, copies), type=paths)
        rows.to_csv(tmp_path / "pois.csv", index=False)
    arguments = step, prepare("nanjing"), copies, tmp_path / "pois.csv"
    # In a fresh process, since this one would reuse memory that it has freed.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        benchmark.extra_info["peak_mb"], benchmark.extra_info["added_mb"] = pool.apply(megabytes, arguments)
    print(step, copies, benchmark.extra_info)
    benchmark.group = f"ten times the POIs: {step}"
    pois = benchmark.pedantic(
        work_on_copies(*arguments), rounds=1 if step == "import" else 10 if "count" in step else 3
    )
    assert pois == pytest.approx(copies * len(nanjing.pois), rel=0.01)
