"""The population task's units: 500 m cells, or the label's own units where those are coarser."""

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from bench.arrays import Array
from bench.city.own.area import hull_of
from bench.city.readers.raster import Raster
from bench.city.tally import Tally
from bench.errors import InputError
from bench.spatial.grid import CELL_METRES, Grid
from bench.spatial.overlay import shared_areas

COARSE_AREA = 1.05 * CELL_METRES**2
"""A unit of one cell stays a cell, whatever its projection does to its area."""
MOST_SPREAD = 0.1
"""The share of a fine census's people that may be in its few coarse units, such as parks and fields."""
NEARLY_WHOLE = 0.9
NEIGHBOURS = 4


def from_raster(raster: Raster, grid: Grid, crs: str, tally: Tally) -> pd.DataFrame:
    if raster.pixel_area(crs) > COARSE_AREA:
        return pd.DataFrame({"geometry": raster.pixels(crs), "people": raster.people.ravel()})
    cells = grid.regions().shapes
    units = pd.DataFrame({"geometry": cells, "people": raster.people_in(cells, crs)})
    return known_within(units, raster.outline(crs), "the raster", tally)


def known_within(units: pd.DataFrame, area: shapely.Geometry, what: str, tally: Tally) -> pd.DataFrame:
    """Forget the people of units that reach past `area`, where either people or POIs are missing."""
    shapes = units["geometry"].to_numpy()
    shapely.prepare(area)
    inside = shapely.covers(area, shapes)
    edge = ~inside & shapely.intersects(area, shapes)
    share = shapely.area(shapely.intersection(shapes[edge], area)) / shapely.area(shapes[edge])
    inside[edge] = share >= NEARLY_WHOLE
    reached = inside.copy()
    reached[edge] = share > 0
    return _unlabelled(units.assign(people=units["people"].where(reached)), ~inside, what, tally)


def _unlabelled(units: pd.DataFrame, across: Array, what: str, tally: Tally) -> pd.DataFrame:
    if cut := units["people"][across].sum():
        tally.note(f"{cut:,.0f} more people are in units across the edge of {what}, which get no label")
    return units.assign(people=units["people"].mask(across))


def from_census(shapes: Array, people: Array, grid: Grid, tally: Tally) -> pd.DataFrame:
    if shapely.get_dimensions(shapes[0]) == 0:
        return _from_points(shapely.get_coordinates(shapes), people, grid, tally)
    shapes = shapely.make_valid(shapes, method="structure", keep_collapsed=False)
    shapes, people = shapes[~shapely.is_empty(shapes)], people[~shapely.is_empty(shapes)]
    tree, areas = shapely.STRtree(shapes), shapely.area(shapes)
    nested = len(tree.query(shapely.point_on_surface(shapes), "within")[0]) - len(shapes)
    if nested > 0.01 * len(shapes):
        raise InputError(
            f"{nested:,} of the census polygons lie over others, so people would count twice. "
            "Keep one level of units, and one row for each."
        )
    if np.nansum(people[areas > COARSE_AREA]) > MOST_SPREAD * np.nansum(people):
        return pd.DataFrame({"geometry": shapes, "people": people})
    cell, unit, shared = shared_areas(grid.regions().shapes, shapes)
    real = shared > 1e-4 * np.minimum(areas[unit], CELL_METRES**2)
    units = _summed(grid, cell[real], (people[unit] * shared / areas[unit])[real])
    # Gaps inside a census are streets and fields. One beside a cell that it misses may be where it ends.
    cover = np.bincount(cell[real], shared[real], len(grid))
    missed = cover.reshape(grid.shape[::-1]) == 0
    beside = ndimage.binary_dilation(missed, np.ones((3, 3)), border_value=1).ravel()
    usual = np.median(cover[~beside]) if not beside.all() else cover.max()
    return _unlabelled(units, beside & (cover < NEARLY_WHOLE * usual), "the census", tally)


def _from_points(xy: Array, people: Array, grid: Grid, tally: Tally) -> pd.DataFrame:
    xy, site = np.unique(xy.round(3), axis=0, return_inverse=True)
    people = np.bincount(site, people)
    if len(xy) <= NEIGHBOURS:
        raise InputError(
            f"The population has {len(xy)} points near the POIs, which is too few to learn from."
        )
    # On a lattice or at random, a point stands for about a square as wide as its fourth neighbour is far.
    spacing, reach = np.median(KDTree(xy).query(xy, [2, NEIGHBOURS + 1])[0], axis=0)
    land = shapely.buffer(hull_of(xy), spacing / 2, join_style="mitre")
    if reach**2 <= COARSE_AREA:
        inside = shapely.intersects_xy(shapely.box(*grid.bounds), xy)
        return known_within(
            _summed(grid, grid.cell_of(xy[inside]), people[inside]), land, "the census", tally
        )
    sites = shapely.multipoints(xy)
    nearest = shapely.get_parts(shapely.voronoi_polygons(sites, extend_to=land, ordered=True))
    return pd.DataFrame({"geometry": shapely.intersection(nearest, land), "people": people})


def _summed(grid: Grid, cell: Array, people: Array) -> pd.DataFrame:
    """A cell is unknown if it gets nothing, or a part of an unknown count."""
    sums = np.where(np.bincount(cell, minlength=len(grid)), np.bincount(cell, people, len(grid)), np.nan)
    return pd.DataFrame({"geometry": grid.regions().shapes, "people": sums})
