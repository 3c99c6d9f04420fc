"""The user's rows, whole, beside the city that they make."""

import logging
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from bench.arrays import Array
from bench.city.info import CityInfo
from bench.city.model import City, assemble
from bench.city.own.area import whole_cells
from bench.city.own.categories import with_full_paths
from bench.city.own.layers import read_layers
from bench.city.own.recipe import Recipe
from bench.city.tally import Tally

log = logging.getLogger(__name__)
NUMBER = r"(-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?)?"


@dataclass(frozen=True)
class Rows:
    table: pd.DataFrame
    city: City
    row_of: Array
    """For each of the city's POIs. A row that has no place in the city is no POI."""

    @classmethod
    def of_city(cls, city: City) -> "Rows":
        lon, lat = city.lon_lat(city.pois[["x", "y"]].to_numpy()).round(7).T
        table = city.pois.drop(columns=["x", "y", "target"]).assign(lon=lon, lat=lat)
        return cls(table, city, np.arange(len(table)))

    @classmethod
    def of_files(cls, recipe: Recipe) -> "Rows":
        tallies: defaultdict[str, Tally] = defaultdict(Tally)
        whole: dict[str, pd.DataFrame] = {}
        layers = read_layers(recipe, tallies, whole)
        for note in [
            *tallies["pois"].notes,
            *(f"{count:,} not annotated: {why}" for why, count in tallies["pois"].dropped.items()),
        ]:
            log.info("Note: %s", note)

        starts = dict(zip(whole, np.cumsum([0, *map(len, whole.values())]), strict=False))
        pois = layers.pois.assign(
            id=(layers.pois["source"].map(starts) + layers.pois["row"]).astype(str), target=True
        )
        bounds = whole_cells([*pois[["x", "y"]].min() - 1, *pois[["x", "y"]].max() + 1])
        city = assemble(CityInfo(name="your POIs", crs=layers.crs, bounds=bounds), with_full_paths(pois))
        if not city.view.names.any():
            log.info("Note: no POI has a name, so only its place can tell its category")
        rows = cls(pd.DataFrame(), city, city.pois["id"].to_numpy(dtype=np.int64))
        return replace(rows, table=_joined(whole, rows.points))

    @property
    def points(self) -> gpd.GeoSeries:
        return gpd.GeoSeries(gpd.points_from_xy(*self.city.lon_lat(self.city.view.xy).T), self.row_of, 4326)

    def with_answers(self, answers: pd.DataFrame) -> pd.DataFrame:
        """New columns go last, and never take the place of one of the user's."""
        added = answers.set_axis(self.row_of).reindex(self.table.index).fillna({"annotation": "no place"})
        names = distinct([*self.table.columns, *added.columns])[self.table.shape[1] :]
        return self.table.join(added.set_axis(names, axis=1))

    def on_map(self, table: pd.DataFrame) -> gpd.GeoDataFrame:
        if isinstance(self.table, gpd.GeoDataFrame):
            return gpd.GeoDataFrame(table, geometry=self.table.active_geometry_name)
        name = distinct([*table.columns, "geometry"])[-1]
        return gpd.GeoDataFrame(table.assign(**{name: self.points}), geometry=name)


def with_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """A CSV file's columns are all text. Those of plain numbers become numbers, and 007 stays as it is."""
    if any(infer_dtype(column) != "string" for _, column in table.items()):
        return table
    numbers = [name for name, column in table.items() if column.str.fullmatch(NUMBER).all() and column.any()]
    return table.assign(
        **{name: pd.to_numeric(table[name], dtype_backend="numpy_nullable") for name in numbers}
    )


def _joined(whole: dict[str, pd.DataFrame], points: gpd.GeoSeries) -> pd.DataFrame:
    """Several tables become one, with their `source`. If any has shapes, the others get their points."""
    tables = [table.set_axis(distinct(list(table.columns)), axis=1) for table in whole.values()]
    if len(tables) == 1:
        return tables[0].reset_index(drop=True)
    shapes, plain = [], []
    for table in tables:
        has_shapes = isinstance(table, gpd.GeoDataFrame)
        shapes += list(table.to_crs(4326).geometry) if has_shapes else [None] * len(table)
        columns = pd.DataFrame(table).drop(columns=[table.active_geometry_name] if has_shapes else [])
        # Whole numbers would turn into floats beside the gaps that other tables leave.
        plain.append(columns.astype(dict.fromkeys(columns.select_dtypes("integer"), object)))
    joined = pd.concat(plain, ignore_index=True)
    source, shape = distinct([*joined.columns, "source", "geometry"])[-2:]
    joined[source] = np.repeat(list(whole), list(map(len, tables)))
    if not any(isinstance(table, gpd.GeoDataFrame) for table in tables):
        return joined
    return gpd.GeoDataFrame(
        joined.assign(**{shape: gpd.GeoSeries(shapes, crs=4326).fillna(points)}), geometry=shape
    )


def distinct(names: list[str]) -> list[str]:
    """A repeated name gets a number. GIS formats ignore letter case."""
    taken, found = Counter[str](), []
    for name in map(str, names):
        while taken[name.lower()]:
            taken[name.lower()] += 1
            name = f"{name}_{taken[name.lower()]}"
        taken[name.lower()] = 1
        found.append(name)
    return found
