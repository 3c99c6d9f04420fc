"""Land use: polygons or sample points with a class, which may be a code of EULUC-China's."""

from dataclasses import replace
from pathlib import Path

import geopandas as gpd
import pandas as pd
import shapely

from bench.city.datums import in_china
from bench.city.limits import MOST_LAND_USES, check_limit
from bench.city.readers.cells import first_of, key_of, named_column, no_column, numbers, spelling_of, texts
from bench.city.readers.files import read_sources
from bench.city.readers.osm import USE_OF_TAG
from bench.city.readers.places import polygons_or_points
from bench.city.readers.source import Reading, Source
from bench.errors import InputError

FLAG = "--land-use-column"
CLASS_COLUMNS = (
    *("landuse", "use", "level2", "level1", "fclass", "class", "label", "category", "type"),
    *("用地类型", "用地性质", "地类名称", "dlmc", "类别", "类型"),
)
EULUC_LEVEL_1 = {1: "residential", 2: "commercial", 3: "industrial", 4: "transportation", 5: "public"}
EULUC_LEVEL_2 = {
    101: "residential",
    201: "business office",
    202: "commercial service",
    301: "industrial",
    401: "road",
    402: "transportation station",
    403: "airport",
    501: "administrative",
    502: "educational",
    503: "medical",
    504: "sport and cultural",
    505: "park and greenspace",
}
# Version 2.0 has one column, `Class`, which numbers the same classes from 0, less the roads.
EULUC_2 = dict(enumerate(name for name in EULUC_LEVEL_2.values() if name != "road"))


def read_land_use(path: Path, reading: Reading, column: str | None) -> gpd.GeoDataFrame:
    """`geometry`, `use` and `osm_id`: all polygons, or all points."""
    keys = {*CLASS_COLUMNS, "osmid", *([key_of(column)] if column else [])}
    tally = reading.tally
    frames = []
    reading = replace(
        reading, wanted=keys.__contains__, geofabrik=("landuse_a_", "water_a_"), layer_names="land|用地"
    )
    for source in read_sources([path], reading):
        key = named_column(column, source, FLAG) if column else first_of(CLASS_COLUMNS, source)
        if not key:
            raise no_column("land-use column that is known by name", source, FLAG)
        tally.note(f"classes from the column '{spelling_of(key, source)}'")
        ids = texts(source.rows["osmid"]) if "osmid" in source.rows else ""
        frames.append(source.rows[["geometry"]].assign(use=_uses(source, key, path, reading), osm_id=ids))
    rows = pd.concat(frames, ignore_index=True)
    rows = tally.drop(rows, rows["use"] == "", "no known class")
    rows = polygons_or_points(rows, tally)
    if rows.empty:
        raise InputError(f"{path} holds no polygons or points with a land use. Is {FLAG} right?")
    check_limit(path, rows["use"].nunique(), MOST_LAND_USES, "classes", f"Is {FLAG} right?")
    return rows


def _uses(source: Source, key: str, path: Path, reading: Reading) -> pd.Series:
    uses = texts(source.rows[key])
    if key == "fclass" and "osmid" in source.rows:
        return uses.map(USE_OF_TAG).fillna("")
    codes = numbers(uses)
    if in_china(shapely.bounds(source.rows.geometry.iloc[0])[:2]):
        # Small numbers could be anybody's codes, so the column or the file must be EULUC's too.
        is_named = "euluc" in f"{path.name}{source.label}".lower()
        for names, is_likely in (
            (EULUC_LEVEL_2, True),
            (EULUC_LEVEL_1, key == "level1"),
            (EULUC_2, key == "class" and (is_named or list(source.header) == ["Class"])),
        ):
            if is_likely and codes[uses != ""].isin(list(names)).all():
                reading.tally.note("the classes are EULUC-China's")
                return codes.map(names).fillna("")
    return uses
