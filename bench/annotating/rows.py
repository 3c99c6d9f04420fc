"""The user's rows, whole, beside the city that they make."""

import logging
from collections import Counter, defaultdict
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd

from bench.arrays import Array
from bench.city.info import CityInfo
from bench.city.model import City, assemble
from bench.city.own.area import whole_cells
from bench.city.own.build import with_full_paths
from bench.city.own.layers import read_layers
from bench.city.own.recipe import Recipe
from bench.city.readers.pois import LEVELS
from bench.city.tally import Tally

log = logging.getLogger(__name__)
NO_CATEGORY = ("na", "n/a", "#n/a", "nan", "null", "none", "unknown", "?", "-", "未知")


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

        tables = [table.set_axis(distinct(list(table.columns)), axis=1) for table in whole.values()]
        if len(tables) > 1:
            tables = [
                table.to_crs(4326) if isinstance(table, gpd.GeoDataFrame) and table.crs else table
                for table in tables
            ]
            source = distinct([*dict.fromkeys(name for table in tables for name in table), "source"])[-1]
            tables = [table.assign(**{source: label}) for table, label in zip(tables, whole, strict=True)]
        starts = dict(zip(whole, np.cumsum([0, *map(len, tables)]), strict=False))

        pois = layers.pois.assign(
            id=(layers.pois["source"].map(starts) + layers.pois["row"]).astype(str), target=True
        )
        for level in LEVELS:
            pois[level] = pois[level].mask(pois[level].str.lower().isin(NO_CATEGORY), "")
        bounds = whole_cells([*pois[["x", "y"]].min() - 1, *pois[["x", "y"]].max() + 1])
        city = assemble(CityInfo(name="your POIs", crs=layers.crs, bounds=bounds), with_full_paths(pois))
        return cls(pd.concat(tables, ignore_index=True), city, city.pois["id"].to_numpy(dtype=np.int64))

    def with_answers(self, answers: pd.DataFrame) -> pd.DataFrame:
        """New columns go last, and never take the place of one of the user's."""
        added = answers.set_axis(self.row_of).reindex(self.table.index).fillna({"annotation": "no place"})
        names = distinct([*self.table.columns, *added.columns])[self.table.shape[1] :]
        return self.table.join(added.set_axis(names, axis=1))

    def on_map(self, table: pd.DataFrame) -> gpd.GeoDataFrame:
        if isinstance(self.table, gpd.GeoDataFrame):
            return gpd.GeoDataFrame(table, geometry=self.table.active_geometry_name)
        points = gpd.points_from_xy(*self.city.lon_lat(self.city.view.xy).T)
        name = distinct([*table.columns, "geometry"])[-1]
        return gpd.GeoDataFrame(
            table.assign(**{name: gpd.GeoSeries(points, self.row_of, 4326)}), geometry=name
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
