"""`export`."""

import json
from pathlib import Path

import geopandas as gpd
import pandas as pd

from bench.city.catalog import Manifest, find_city
from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.errors import InputError
from bench.files import atomic, write_text
from bench.vectors_file import cell_ids


def export(city: str, to: str | Path) -> list[Path]:
    """Write what a method may see of a city into an empty folder, as GeoParquet. No labels are in it."""
    to, source = Path(to).expanduser(), find_city(city)
    if to.exists() and (not to.is_dir() or any(to.iterdir())):
        raise InputError(f"{to} is in use. Give --to a new or empty folder.")
    opened = open_city(prepare(city))
    pois = opened.pois.drop(columns="target")
    xy = pois[["x", "y"]].to_numpy()
    lon, lat = opened.lon_lat(xy).T
    layers = {
        "pois": pois.assign(lon=lon, lat=lat, geometry=gpd.points_from_xy(*xy.T)),
        "roads": opened.roads[["main", "geometry"]],
        "barriers": opened.barriers[["geometry"]],
        "cells": pd.DataFrame({"id": cell_ids(opened), "geometry": opened.view.grid.regions().shapes}),
    }
    written = [to / f"{name}.parquet" for name in layers]
    for path, layer in zip(written, layers.values(), strict=True):
        with atomic(path) as scratch:
            gpd.GeoDataFrame(layer, geometry="geometry", crs=opened.info.crs).to_parquet(scratch, index=False)
    about = opened.info.model_dump(include={"name", "version", "crs", "bounds", "synthetic"})
    credit = source.credit if isinstance(source, Manifest) else ""
    write_text(to / "about.json", json.dumps(about | {"credit": credit}, indent=1, ensure_ascii=False))
    return [*written, to / "about.json"]
