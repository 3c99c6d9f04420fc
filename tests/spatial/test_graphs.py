from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial import Delaunay

from bench.spatial.delaunay import delaunay_edges
from bench.spatial.graphs import delaunay_graph, road_graph
from bench.spatial.grid import Grid
from bench.spatial.lines import cut_at_multiples

GRID = Grid((0, 0, 1500, 1000))
seeds = st.integers(0, 10**6)


def as_set(edges):
    return set(map(tuple, edges.tolist()))


def places(graph, grid=GRID):
    return grid.corner_of(graph.cell) + graph.position * grid.size


def components(edges, size):
    return sparse.csgraph.connected_components(
        sparse.coo_array((np.ones(len(edges)), edges.T), (size, size))
    )[0]


def random_town(seed):
    rng = np.random.default_rng(seed)
    xy = rng.uniform(0, [1500, 1000], (40, 2)).round(3)
    return xy, shapely.linestrings(rng.uniform(-200, [1700, 1200], (rng.integers(1, 5), 3, 2)).round(3))


@given(seeds, st.integers(3, 80))
def test_delaunay_equals_qhull(seed, count):
    xy = np.random.default_rng(seed).uniform(0, 500, (count, 2)).round(3)
    expected = {
        pair for triangle in Delaunay(xy).simplices.tolist() for pair in combinations(sorted(triangle), 2)
    }
    assert as_set(delaunay_edges(xy)) == expected


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=40))
def test_delaunay_connects_any_lattice_of_repeated_points(points):
    edges = delaunay_edges(np.array(points, dtype=float))
    assert components(edges, len(points)) == 1
    assert (edges[:, 0] < edges[:, 1]).all()


@pytest.mark.parametrize(
    ("xy", "expected"),
    [
        ([(5, 5)], set()),
        ([(5, 5), (9, 9)], {(0, 1)}),
        ([(1, 1), (3, 3), (2, 2), (4, 4)], {(0, 2), (1, 2), (1, 3)}),
        ([(5, 5), (505, 5)], set()),
    ],
)
def test_cells_with_few_or_collinear_pois(xy, expected):
    assert as_set(delaunay_graph(np.array(xy, dtype=float), GRID).edges) == expected


@pytest.mark.parametrize("roads", [[], [shapely.LineString([(0, 50), (400, 50)])]])
def test_every_poi_of_a_mall_has_neighbours(roads):
    xy = np.array([(100.0, 100.0)] * 40 + [(200, 120), (150, 300)])
    graph = road_graph(xy, np.array(roads, dtype=object), GRID)
    assert components(graph.edges, len(graph)) == 1
    assert (graph.edges[:, 0] != graph.edges[:, 1]).all()
    assert len(graph.edges) < 5 * len(xy)


def test_a_poi_splits_the_road_at_its_nearest_point():
    roads = np.array([shapely.LineString([(100, 100), (400, 100)])])
    graph = road_graph(np.array([(300.0, 150), (200, 60), (450, 100)]), roads, GRID)
    at = [tuple(place) for place in places(graph).round().tolist()]
    assert {frozenset((at[a], at[b])) for a, b in graph.edges} == {
        frozenset(pair)
        for pair in [
            ((100, 100), (200, 100)),
            ((200, 100), (300, 100)),
            ((300, 100), (400, 100)),
            ((300, 150), (300, 100)),
            ((200, 60), (200, 100)),
            ((450, 100), (400, 100)),
        ]
    }


def test_pois_of_a_roadless_cell_link_to_each_other_and_not_to_the_next_cell():
    roads = np.array([shapely.LineString([(499, 0), (499, 400)])])
    graph = road_graph(np.array([(501.0, 100), (700, 100), (10, 10)]), roads, GRID)
    assert [edge for edge in graph.edges.tolist() if edge[0] < 2] == [[0, 1]]


@given(seeds)
def test_road_graph_agrees_with_shapely(seed):
    xy, roads = random_town(seed)
    graph = road_graph(xy, roads, GRID)
    at, (first, second) = places(graph), graph.edges.T
    lengths = np.linalg.norm(at[first] - at[second], axis=1)
    clipped = shapely.intersection(GRID.regions().shapes, shapely.multilinestrings(roads))

    assert (graph.cell[first] == graph.cell[second]).all()
    expected = shapely.length(clipped[np.unique(GRID.cell_of(xy))]).sum()
    assert lengths[first >= len(xy)].sum() == pytest.approx(expected, abs=0.1)
    spurs = (first < len(xy)) & (second >= len(xy))
    distance = shapely.distance(shapely.points(xy), clipped[GRID.cell_of(xy)])
    assert first[spurs].tolist() == np.flatnonzero(np.isfinite(distance)).tolist()
    np.testing.assert_allclose(lengths[spurs], distance[first[spurs]], atol=0.01)


@given(seeds)
def test_graphs_are_the_same_far_from_the_origin(seed):
    xy, roads = random_town(seed)
    xy[:9] = 100 + np.indices((3, 3)).reshape(2, -1).T
    shift = np.array([431_000, 4_400_500])
    far = Grid((*shift, *(shift + GRID.bounds[2:])))
    moved = shapely.transform(roads, lambda points: points + shift)
    np.testing.assert_array_equal(road_graph(xy, roads, GRID).edges, road_graph(xy + shift, moved, far).edges)
    np.testing.assert_array_equal(delaunay_graph(xy, GRID).edges, delaunay_graph(xy + shift, far).edges)


@given(st.lists(st.integers(-8, 8), min_size=4, max_size=4))
def test_cutting_keeps_length_and_leaves_no_piece_across_a_line(ends):
    segment = np.array(ends, dtype=float).reshape(1, 2, 2) * 250
    pieces = cut_at_multiples(segment, 500)
    assert shapely.length(shapely.linestrings(pieces)).sum() == pytest.approx(
        shapely.LineString(segment[0]).length
    )
    assert (pieces.max(axis=1) - 1e-6 <= ((pieces.min(axis=1) + 1e-6) // 500 + 1) * 500).all()
