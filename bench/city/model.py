"""A whole city, labels included. Tasks see this; methods see only its `view`."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import shapely

from bench.arrays import Array
from bench.city.info import CityInfo
from bench.city.view import Categories, CityView
from bench.errors import InputError
from bench.spatial.overlay import flatten

LAYERS = ("pois", "roads", "barriers", "land_use", "population")


def _no_rows(*columns: str) -> pd.DataFrame:
    return pd.DataFrame(columns=["geometry", *columns])


@dataclass(frozen=True, eq=False)
class City:
    """Every place is in the metres of `info.crs`; a `geometry` column holds shapely objects."""

    info: CityInfo
    pois: pd.DataFrame
    """`id`, `x`, `y`, `name`, `category_1` up to `category_3`, and `target`: may annotation ask for it?"""
    roads: pd.DataFrame = field(default_factory=lambda: _no_rows("main"))
    barriers: pd.DataFrame = field(default_factory=_no_rows)
    land_use: pd.DataFrame = field(default_factory=lambda: _no_rows("use"))
    """Each with its `use`: polygons that do not overlap, or sample points with the `area` each stands for."""
    population: pd.DataFrame = field(default_factory=lambda: _no_rows("people"))
    """The population task's units, each with its `people`; NaN where they are unknown."""

    @cached_property
    def view(self) -> CityView:
        levels = self.pois.filter(regex=r"^category_\d$").to_numpy(dtype=object).tolist()
        return CityView(
            bounds=self.info.bounds,
            xy=self.pois[["x", "y"]].to_numpy(dtype=np.float64),
            names=self.pois["name"].to_numpy(dtype=object),
            categories=Categories.of(tuple(path) if path[0] else None for path in levels),
            roads=self.roads["geometry"].to_numpy(dtype=object),
            main_road=self.roads["main"].to_numpy(dtype=bool),
            barriers=self.barriers["geometry"].to_numpy(dtype=object),
            synthetic=self.info.synthetic,
        )

    def lon_lat(self, xy: Array) -> Array:
        from pyproj import Transformer

        return np.column_stack(Transformer.from_crs(self.info.crs, 4326, always_xy=True).transform(*xy.T))


def assemble(info: CityInfo, pois: pd.DataFrame, **layers: pd.DataFrame) -> City:
    """Make a city from projected frames: cut them to its bounds, repair them and put them in order."""
    west, south, east, north = info.bounds
    pois = pois[pois["x"].between(west, east) & pois["y"].between(south, north)].round({"x": 3, "y": 3})
    if pois.empty:
        raise InputError(f"No POI of '{info.name}' lies inside its study area.")
    levels = sorted(column for column in pois if column.startswith("category_"))
    pois = pois.fillna(dict.fromkeys(["name", *levels], ""))[["id", "x", "y", "name", *levels, "target"]]
    # Source files are often sorted by category, which the row order must not give away.
    shuffled = pois.assign(tie=pd.util.hash_pandas_object(pois["id"], index=False))
    pois = shuffled.sort_values(["x", "y", "tie"], ignore_index=True).drop(columns="tie")

    area = shapely.box(*info.bounds)
    for name in layers.keys() - {"population"}:
        layer = pd.DataFrame(layers[name])
        layer = layer[shapely.intersects(shapely.envelope(layer["geometry"].to_numpy()), area)]
        shapes = layer["geometry"].to_numpy(copy=True)
        shapes = flatten(shapes) if name == "land_use" else shapes
        crossing = ~shapely.covers(area, shapely.envelope(shapes))
        shapes[crossing] = shapely.intersection(shapes[crossing], area)
        layers[name] = layer.assign(geometry=shapes)[~shapely.is_empty(shapes)].dropna(ignore_index=True)
    return City(info, pois, **layers)
