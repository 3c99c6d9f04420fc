"""Graphs over POIs, built inside each grid cell so that no edge leaves its cell."""

from dataclasses import dataclass

import numpy as np
import shapely

from bench.arrays import Array, unique_edges
from bench.spatial.delaunay import delaunay_edges
from bench.spatial.grid import Grid
from bench.spatial.lines import cut_at_multiples, segments_of

# A road node is named by one integer: its cell, then x and y in millimetres within the cell.
_BITS = 20


@dataclass(frozen=True)
class PoiGraph:
    """The first `pois` nodes are the POIs, in their own order. The rest are points on roads."""

    pois: int
    cell: Array
    position: Array
    """Each node's place within its cell, from 0 to 1 on both axes."""
    edges: Array
    """Each undirected edge once, as a row (low, high)."""

    def __len__(self) -> int:
        return len(self.cell)


def delaunay_graph(xy: Array, grid: Grid) -> PoiGraph:
    cell, local = _within_cells(xy, grid)
    return PoiGraph(len(xy), cell, local / grid.size, delaunay_edges(local, cell))


def road_graph(xy: Array, roads: Array, grid: Grid) -> PoiGraph:
    """The roads, with each POI linked to a new node at the nearest point on a road of its cell.

    The POIs of a cell without roads are triangulated instead. A cell without POIs has no graph.
    """
    cell, local = _within_cells(xy, grid)
    ends = _road_pieces(roads, grid)
    ends = ends[np.isin(ends[:, 0] >> 2 * _BITS, cell)]
    piece_cell, segments = ends[:, 0] >> 2 * _BITS, _place_of(ends)
    has_road = np.isin(cell, piece_cell)
    linked, roadless = np.flatnonzero(has_road), np.flatnonzero(~has_road)

    # With the cells moved apart, one nearest-neighbour query never leaves a cell.
    tree = shapely.STRtree(
        shapely.linestrings(segments + 4 * (grid.corner_of(piece_cell) - grid.origin)[:, None])
    )
    points = shapely.points((local + 4 * (grid.corner_of(cell) - grid.origin))[linked])
    nearest = tree.query_nearest(points, all_matches=False)[1]
    start, along = segments[nearest, 0], segments[nearest, 1] - segments[nearest, 0]
    share = np.clip(np.vecdot(local[linked] - start, along) / np.vecdot(along, along), 0, 1)
    feet = _key_of(cell[linked], start + share[:, None] * along)

    # Each piece becomes a chain: its start, the feet on it in order, its end.
    keys, node = np.unique(np.concatenate([ends[:, 0], feet, ends[:, 1]]), return_inverse=True)
    node += len(xy)
    every = np.arange(len(ends))
    piece = np.concatenate([every, nearest, every])
    order = np.lexsort((np.concatenate([np.zeros(len(ends)), share, np.ones(len(ends))]), piece))
    chains = np.column_stack([node[order[:-1]], node[order[1:]]])[np.diff(piece[order]) == 0]
    spurs = np.column_stack([linked, node[len(ends) : len(ends) + len(linked)]])
    off_road = roadless[delaunay_edges(local[roadless], cell[roadless])]
    return PoiGraph(
        pois=len(xy),
        cell=np.concatenate([cell, keys >> 2 * _BITS]),
        position=np.concatenate([local, _place_of(keys)]) / grid.size,
        edges=unique_edges(np.concatenate([chains, spurs, off_road])),
    )


def _within_cells(xy: Array, grid: Grid) -> tuple[Array, Array]:
    cell = grid.cell_of(xy)
    return cell, np.round(xy - grid.corner_of(cell), 3)


def _road_pieces(roads: Array, grid: Grid) -> Array:
    """The keys of both ends of each distinct straight piece of road within one cell."""
    pieces = cut_at_multiples(np.round(segments_of(roads) - grid.origin, 3), grid.size)
    middle = pieces.mean(axis=1)
    inside = ((middle >= 0) & (middle <= grid.shape * grid.size)).all(axis=1)
    cell = grid.cell_of(middle[inside] + grid.origin)
    ends = _key_of(cell[:, None], pieces[inside] - (grid.corner_of(cell) - grid.origin)[:, None])
    return np.unique(np.sort(ends[ends[:, 0] != ends[:, 1]], axis=1), axis=0)


def _key_of(cell: Array, local: Array) -> Array:
    millimetres = np.round(local * 1000).clip(min=0).astype(np.int64)
    return np.asarray((cell << _BITS | millimetres[..., 0]) << _BITS | millimetres[..., 1])


def _place_of(keys: Array) -> Array:
    return np.asarray((np.stack([keys >> _BITS, keys], axis=-1) & (1 << _BITS) - 1) / 1000)
