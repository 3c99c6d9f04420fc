"""Roads, and which of them are main ones."""

from dataclasses import replace
from pathlib import Path

import geopandas as gpd
import pandas as pd

from bench.city.readers.cells import first_of, texts
from bench.city.readers.files import read_sources
from bench.city.readers.source import Reading
from bench.city.tally import Tally
from bench.errors import InputError

CLASS_COLUMNS = ("highway", "fclass", "class", "roadclass", "type", "道路等级", "等级", "道路类型", "类型")
MAIN = "motorway|trunk|primary|高速|快速|主干|国道"
# They run beside streets and through blocks, and would cut parcels into slivers.
NO_STREETS = (
    *("footway", "path", "steps", "cycleway", "bridleway", "corridor", "elevator", "platform", "bus_stop"),
    *("construction", "proposed", "abandoned", "raceway"),
)


def read_roads(path: Path, reading: Reading) -> gpd.GeoDataFrame:
    reading = replace(
        reading, wanted=CLASS_COLUMNS.__contains__, geofabrik=("roads_",), layer_names="road|street|edges|路"
    )
    frames = []
    for source in read_sources([path], reading):
        key = first_of(CLASS_COLUMNS, source)
        frames.append(source.rows[["geometry"]].assign(kind=texts(source.rows[key]) if key else ""))
    rows = pd.concat(frames, ignore_index=True)
    if not rows.geom_type.str.endswith("LineString").any():
        raise InputError(f"{path} holds no lines, so it cannot be the roads.")
    return classed_roads(rows, reading.tally)


def classed_roads(rows: gpd.GeoDataFrame, tally: Tally) -> gpd.GeoDataFrame:
    """From `geometry` and `kind` to `geometry` and `main`."""
    rows = tally.drop(rows, ~rows.geom_type.str.endswith("LineString"), "not a line")
    rows = tally.drop(rows, rows["kind"].isin(NO_STREETS), "a path, or not built")
    return rows[["geometry"]].assign(main=rows["kind"].str.contains(MAIN, case=False))
