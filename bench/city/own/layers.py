"""Reads all that a manifest names, into one metric projection."""

from collections import defaultdict
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from pyproj import Transformer

from bench.arrays import Array
from bench.city.datums import can_be_shifted, shapes_to_wgs84, to_wgs84
from bench.city.own.area import check_size, strays, utm_zone, with_margin
from bench.city.own.categories import with_clean_categories
from bench.city.own.recipe import Recipe
from bench.city.readers.census import read_census
from bench.city.readers.land_use import read_land_use
from bench.city.readers.osm import read_osm
from bench.city.readers.places import SWAPPED
from bench.city.readers.pois import read_pois
from bench.city.readers.raster import SUFFIXES, Raster, read_raster
from bench.city.readers.roads import read_roads
from bench.city.readers.source import Reading
from bench.city.tally import OUTSIDE, Tally
from bench.errors import InputError
from bench.spatial.grid import Bounds


@dataclass(frozen=True)
class Layers:
    crs: str
    pois: pd.DataFrame
    """As the readers give them, with `x` and `y`. Only outlines keep a `geometry`."""
    shapes: dict[str, pd.DataFrame]
    """Any of `roads`, `barriers`, `land_use` and `population`."""
    raster: Raster | None


def read_layers(
    recipe: Recipe, tallies: defaultdict[str, Tally], whole: dict[str, pd.DataFrame] | None = None
) -> Layers:
    """`whole` gets the tables as the files have them."""

    def reading(layer: str, window: Bounds | None) -> Reading:
        datum = recipe.datum if layer == "pois" else None
        return Reading(
            crs=recipe.crs,
            encoding=recipe.encoding,
            datum=datum,
            window=window,
            tally=tallies[layer],
            whole=whole,
            needs_shapes=layer != "pois",
        )

    def from_osm(window: Bounds | None) -> dict[str, gpd.GeoDataFrame]:
        names = [
            name for name in ("pois", "roads", "barriers", "land_use") if not getattr(recipe, name, None)
        ]
        return read_osm(recipe.osm, window, {name: tallies[name] for name in names}) if recipe.osm else {}

    _check_recipe(recipe)
    box = recipe.bbox and with_margin(recipe.bbox)
    shapes = {} if recipe.pois else from_osm(box)
    if recipe.pois:
        pois = read_pois(recipe.pois, reading("pois", box), recipe.name_column, recipe.category_column)
    elif (pois := shapes.pop("pois", None)) is None:
        raise InputError(f"{recipe.osm} holds no POIs{' in --bbox' if box else ''}.")
    pois = _of_one_city(_placed(pois, recipe.datum), recipe.bbox, tallies["pois"])
    pois = with_clean_categories(pois)
    extent = recipe.bbox or (*pois[["lon", "lat"]].min(), *pois[["lon", "lat"]].max())
    crs, window = utm_zone(np.reshape(extent, (2, 2)).mean(axis=0)), with_margin(extent)
    pois["x"], pois["y"] = Transformer.from_crs(4326, crs, always_xy=True).transform(pois["lon"], pois["lat"])
    pois["geometry"] = _projected(pois["geometry"].to_numpy(), crs)

    shapes = from_osm(window) if recipe.pois else shapes
    raster = None
    if recipe.roads:
        shapes["roads"] = _unshifted(read_roads(recipe.roads, reading("roads", window)), recipe.roads_datum)
    if recipe.land_use:
        land_use = read_land_use(recipe.land_use, reading("land_use", window), recipe.land_use_column)
        shapes["land_use"] = _unshifted(land_use, recipe.land_use_datum)
    if recipe.population and recipe.population.suffix.lower() in SUFFIXES:
        if not (raster := read_raster(recipe.population, window, recipe.crs)):
            raise _apart(f"{recipe.population} has no data there", extent)
        tallies["population"].read = int(np.isfinite(raster.people).sum())
    elif recipe.population:
        census = reading("population", window)
        shapes["population"] = read_census(recipe.population, census, recipe.population_column)

    near = {}
    for name, rows in shapes.items():
        kept = tallies[name].drop(rows, ~rows.envelope.intersects(shapely.box(*window)), OUTSIDE)
        if len(kept):
            near[name] = pd.DataFrame(kept.to_crs(crs)).assign(
                geometry=lambda at: shapely.force_2d(at["geometry"].to_numpy())
            )
        elif path := getattr(recipe, name, None):
            raise _apart(f"{path} lies around {_centre(rows.total_bounds)}", extent)
    return Layers(crs, pois, near, raster)


def _check_recipe(recipe: Recipe) -> None:
    if not (recipe.pois or recipe.osm):
        raise InputError("A city needs POIs: give --pois, or --osm.")
    if missing := [path for path in recipe.files if not path.exists()]:
        raise InputError(f"There is no {missing[0]}.")
    if recipe.bbox:
        check_size(recipe.bbox, "--bbox spans", "Give a smaller one.")
    for key, needed in {
        **dict.fromkeys(("name_column", "category_column"), "pois"),
        **dict.fromkeys(("land_use_column", "land_use_datum"), "land_use"),
        "population_column": "population",
        "roads_datum": "roads",
        "datum": "pois",
    }.items():
        if getattr(recipe, key) not in (None, (), "wgs84") and not getattr(recipe, needed):
            raise InputError(
                f"--{key} is about the files of --{needed}, and there are none.".replace("_", "-")
            )


def _placed(pois: gpd.GeoDataFrame, datum: str | None) -> pd.DataFrame:
    """Give each POI one place, in WGS84, and keep the shapes of outlines only."""
    shapes = pois.geometry.to_numpy().copy()
    outline = shapely.get_type_id(shapes) != shapely.GeometryType.POINT
    places = shapes.copy()
    places[outline] = shapely.point_on_surface(shapes[outline])
    given = shapely.get_coordinates(places)
    datums = pois["datum"].mask(pois["datum"] == "", datum or "")
    true, shapes[~outline] = given.copy(), None
    for name in set(datums.unique()) - {"", "wgs84"}:
        rows = (datums == name).to_numpy()
        if not can_be_shifted(middle := np.median(given[rows], axis=0)):
            raise InputError(
                f"{name} is used in China only, and the POIs lie around {_centre(middle)}. Leave --datum out."
            )
        true[rows], shapes[rows] = to_wgs84(given[rows], name), shapes_to_wgs84(shapes[rows], name)
    return pd.DataFrame(pois).assign(
        geometry=shapes,
        datum=datums,
        lon=true[:, 0],
        lat=true[:, 1],
        given_lon=given[:, 0],
        given_lat=given[:, 1],
    )


def _of_one_city(pois: pd.DataFrame, bbox: Bounds | None, tally: Tally) -> pd.DataFrame:
    lon_lat = pois[["lon", "lat"]].to_numpy()
    outside = ~shapely.intersects_xy(shapely.box(*bbox), lon_lat) if bbox else strays(lon_lat)
    if outside.all():
        raise InputError(
            f"No POI is in --bbox: they lie around {_centre(np.median(lon_lat, axis=0))}. "
            f"It takes west,south,east,north. Are {SWAPPED}, there or in the files?"
        )
    extent = (*lon_lat[~outside].min(axis=0), *lon_lat[~outside].max(axis=0))
    check_size(extent, "The POIs span", f"Choose one city with --bbox. Or are {SWAPPED} in some rows?")
    swapped = outside & shapely.intersects_xy(shapely.box(*with_margin(extent)), lon_lat[:, ::-1])
    pois = tally.drop(pois, swapped, SWAPPED)
    return tally.drop(
        pois, outside[~swapped], OUTSIDE if bbox else "far from all the others (--bbox keeps them)"
    )


def _projected(shapes: Array, crs: str) -> Array:
    return np.asarray(gpd.GeoSeries(shapes, crs=4326).to_crs(crs).to_numpy())


def _unshifted(rows: gpd.GeoDataFrame, datum: str) -> gpd.GeoDataFrame:
    return rows.set_geometry(shapes_to_wgs84(rows.geometry.to_numpy(), datum), crs=4326)


def _centre(corners: Array | Bounds) -> str:
    lon, lat = np.reshape(corners, (-1, 2)).mean(axis=0)
    return f"longitude {lon:.2f}, latitude {lat:.2f}"


def _apart(other: str, extent: Bounds) -> InputError:
    return InputError(
        f"The POIs lie around {_centre(extent)}, but {other}. "
        f"Is it another city's, is --crs wrong, or are {SWAPPED} in one of them?"
    )
