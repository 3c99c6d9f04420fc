"""From a user's manifest to a city, in memory."""

import hashlib
from collections import defaultdict
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from bench.city.info import CityInfo
from bench.city.limits import MOST_CATEGORIES, check_limit
from bench.city.model import LAYERS, City, assemble
from bench.city.own.area import hull_of, whole_cells
from bench.city.own.categories import with_full_paths
from bench.city.own.duplicates import drawn_twice, repeated_rows
from bench.city.own.layers import Layers, read_layers
from bench.city.own.recipe import Recipe
from bench.city.own.shift import check_datum
from bench.city.population import from_census, from_raster, known_within
from bench.city.readers.osm import LABEL
from bench.city.readers.pois import LEVELS
from bench.city.tally import OUTSIDE, Tally
from bench.errors import InputError
from bench.files import digest
from bench.spatial.grid import CELL_METRES, Grid


def build_city(name: str, recipe: Recipe) -> tuple[City, dict[str, Tally]]:
    """The city, and the account of each layer that was looked for."""
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    layers = read_layers(recipe, tallies)
    shapes = dict(layers.shapes)
    if recipe.pois:
        roads = shapes["roads"]["geometry"].to_numpy() if "roads" in shapes else None
        check_datum(
            layers.pois, roads, layers.crs, alone=not (shapes or layers.raster), tally=tallies["pois"]
        )
    pois = _distinct(layers.pois, shapes.get("land_use"), tallies["pois"])

    if recipe.bbox:
        box = shapely.segmentize(shapely.box(*recipe.bbox), 0.01)
        core = area = gpd.GeoSeries([box], crs=4326).to_crs(layers.crs)[0]
    else:
        core = hull_of(pois[["x", "y"]].to_numpy())
        area = shapely.buffer(core, CELL_METRES, join_style="mitre", mitre_limit=2)
    if recipe.population:
        shapes["population"] = _population(layers, Grid(whole_cells(core.bounds)), tallies["population"])
    if not recipe.bbox:
        core = _under_labels(core, shapes, recipe)
    info = CityInfo(name=name, crs=layers.crs, bounds=whole_cells(core.bounds))
    area = shapely.intersection(area, shapely.box(*info.bounds))

    city = _cut_to(area, info, pois, shapes, tallies)
    for layer in ("roads", "land_use", "population"):
        if getattr(recipe, layer) and getattr(city, layer).empty:
            raise InputError(
                f"{getattr(recipe, layer)} comes near the POIs, but none of it is wholly in the study area. "
                "Give a file that covers the city, or a larger --bbox."
            )
    return replace(city, info=info.model_copy(update={"version": _version(city)})), dict(tallies)


def _distinct(pois: pd.DataFrame, land_use: pd.DataFrame | None, tally: Tally) -> pd.DataFrame:
    if land_use is not None:
        is_label = pois["osm_id"].isin(land_use["osm_id"]) & (pois["osm_id"] != "") & pois["geometry"].notna()
        pois = tally.drop(pois, is_label, LABEL)
    if not (pois[LEVELS[0]] != "").any():
        raise InputError("No POI has a category. Name the column that holds them with --category-column.")
    pois = pois.assign(category=pois.groupby(LEVELS).ngroup())
    check_limit(
        "The city", pois["category"].nunique(), MOST_CATEGORIES, "categories", "Is --category-column right?"
    )
    pois = tally.drop(pois, repeated_rows(pois), "a duplicate")
    return tally.drop(pois, drawn_twice(pois), "drawn both as a point and as an outline")


def _population(layers: Layers, grid: Grid, tally: Tally) -> pd.DataFrame:
    if layers.raster:
        return from_raster(layers.raster, grid, layers.crs, tally)
    census = layers.shapes["population"]
    return from_census(census["geometry"].to_numpy(), census["people"].to_numpy(), grid, tally)


def _under_labels(
    core: shapely.Geometry, shapes: dict[str, pd.DataFrame], recipe: Recipe
) -> shapely.Geometry:
    """An extract's own land use is as wide as its POIs, however patchy, so only label files count."""
    for name in ("population", "land_use"):
        if path := getattr(recipe, name):
            known = shapes[name].dropna()["geometry"].to_numpy()
            if not len(known) or (core := core & shapely.box(*shapely.total_bounds(known))).is_empty:
                raise InputError(
                    f"{path} comes near the POIs and the other labels, but does not overlap them."
                )
    return core


def _cut_to(
    area: shapely.Geometry,
    info: CityInfo,
    pois: pd.DataFrame,
    shapes: dict[str, pd.DataFrame],
    tallies: dict[str, Tally],
) -> City:
    frame = shapely.box(*info.bounds)
    shapely.prepare([area, frame])
    pois = tallies["pois"].drop(pois, ~shapely.intersects_xy(frame, pois["x"], pois["y"]), OUTSIDE)
    if "population" in shapes:
        units = known_within(shapes.pop("population"), area, "the study area", tallies["population"])
        units = units[shapely.intersects(frame, shapely.point_on_surface(units["geometry"].to_numpy()))]
        shapes |= {"population": units.reset_index(drop=True)} if units["people"].notna().any() else {}
    if "land_use" in shapes:
        shapes["land_use"] = _with_sample_area(shapes["land_use"][["geometry", "use"]])
    city = assemble(info, _numbered(pois, tallies["pois"]), **shapes)

    land = city.land_use["geometry"].to_numpy(copy=True)
    crossing = ~shapely.covers(area, land)
    land[crossing] = shapely.intersection(land[crossing], area)
    city = replace(
        city, land_use=city.land_use.assign(geometry=land)[~shapely.is_empty(land)].reset_index(drop=True)
    )
    for name in shapes.keys() - {"population"}:
        if lost := len(shapes[name]) - len(getattr(city, name)):
            tallies[name].dropped[
                f"{OUTSIDE}, or under smaller polygons" if name == "land_use" else OUTSIDE
            ] += lost
    return city


def _numbered(pois: pd.DataFrame, tally: Tally) -> pd.DataFrame:
    """Ids follow place, so they are the same however the files were ordered or saved."""
    pois = with_full_paths(pois[["x", "y", "name", *LEVELS]].round(3))
    pois = pois.sort_values(list(pois), ignore_index=True)
    if unknown := (pois[LEVELS[0]] == "").sum():
        tally.note(f"{unknown:,} have no category; they are kept, and never asked for")
    # OpenStreetMap gives a platform and its stop one name.
    target = ~pois[LEVELS[0]].isin(["", "public_transport"])
    return pois.assign(id=pois.index.astype(str), target=target)


def _with_sample_area(land_use: pd.DataFrame) -> pd.DataFrame:
    """Sample points share out the area of a typical cell."""
    shapes = land_use["geometry"].to_numpy()
    if shapely.get_dimensions(shapes[0]) > 0:
        return land_use
    cells = np.unique(shapely.get_coordinates(shapes), axis=0) // CELL_METRES
    return land_use.assign(area=CELL_METRES**2 / np.median(np.unique(cells, axis=0, return_counts=True)[1]))


def _version(city: City) -> str:
    """Of what the city holds, so that two people can tell whether they have built the same one."""
    content = hashlib.sha256()
    for name in LAYERS:
        layer = getattr(city, name)
        if "geometry" in layer:
            content.update(shapely.get_coordinates(layer["geometry"].to_numpy()).round(1).tobytes())
        if len(layer) and (values := [column for column in layer if column != "geometry"]):
            content.update(
                pd.util.hash_pandas_object(layer[values].round(3), index=False).to_numpy().tobytes()
            )
    return digest(city.info.crs, city.info.bounds, content.hexdigest())
