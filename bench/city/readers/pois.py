"""POIs' names and categories, in the layouts of Amap, Baidu, Geofabrik and Overture, or in named columns."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

from bench.city.readers.cells import (
    first_of,
    key_of,
    member,
    named_column,
    no_column,
    numbers,
    parsed,
    spelling_of,
    texts,
)
from bench.city.readers.files import read_sources
from bench.city.readers.source import Reading, Source
from bench.city.tally import Tally

LEVELS = ["category_1", "category_2", "category_3"]
NAMES = ("name", "名称", "poiname", "poi名称", "namesprimary", "primaryname", "名字", "店名", "title")
LEVEL_COLUMNS = (
    *(
        (f"{stem}1", f"{stem}2", f"{stem}3")
        for stem in ("category", "categorylevel", "cat", "type", "level", "class")
    ),
    *((f"一级{stem}", f"二级{stem}", f"三级{stem}") for stem in ("分类", "类别", "类型", "类", "行业分类")),
    *((f"{stem}大类", f"{stem}中类", f"{stem}小类") for stem in ("", "行业")),
    ("bigtype", "midtype", "smalltype"),
    ("category", "subcategory", "subsubcategory"),
    ("maincategory", "subcategory", "subsubcategory"),
)
# Each holds a path, `a;b;c`, or a single level.
CATEGORIES = (
    *("category", "type", "类型", "类别", "分类", "poitype", "poi类型", "poi类别", "poi分类", "大类"),
    *("category1", "tag", "class", "amenity", "typecode"),
)
OSM_TYPES = ("node", "way", "relation", "multipolygon", "site", "boundary", "building", "")
"""In an export of OpenStreetMap, `type` tells how an object is drawn."""
BAIDU = ("classifiedpoitag", "detailinfoclassifiedpoitag", "detailinfotag", "tag")
OVERTURE = ("taxonomyhierarchy", "categoriesprimary", "basiccategory")
RECORDS = {
    "names": ("primary",),
    "taxonomy": ("hierarchy",),
    "categories": ("primary",),
    "detailinfo": ("classified_poi_tag", "tag"),
}
# By the first two digits of Geofabrik's `code`.
GEOFABRIK_GROUPS = {
    **{20: "public", 21: "health", 22: "leisure", 23: "catering", 24: "accommodation", 25: "shopping"},
    **{26: "money", 27: "tourism", 29: "miscellaneous", 52: "traffic", 56: "transport"},
    **dict.fromkeys(range(30, 40), "worship"),
}
KNOWN = {
    *(*NAMES, *CATEGORIES, *BAIDU, *OVERTURE, *RECORDS, "uid", "fclass", "code", "osmid"),
    *(key for keys in LEVEL_COLUMNS for key in keys),
}


def read_pois(
    paths: Sequence[Path], reading: Reading, name_column: str | None, category_columns: Sequence[str]
) -> gpd.GeoDataFrame:
    """`name`, three levels, `geometry`, `source`, the `row` in it, its `datum` if known, and `osm_id`."""
    keys = KNOWN | {key_of(name) for name in [name_column, *category_columns] if name}
    reading = replace(
        reading,
        wanted=keys.__contains__,
        geofabrik=("pois_", "pofw_", "transport_"),
        layer_names="poi|place|兴趣点",
    )
    frames = []
    for source in read_sources(paths, reading):
        rows = source.rows
        for key in RECORDS.keys() & set(rows):
            for name in RECORDS[key]:
                if (values := member(rows[key], name)).notna().any():
                    rows[key + key_of(name)] = values
        name_key = (
            named_column(name_column, source, "--name-column") if name_column else first_of(NAMES, source)
        )
        if not name_key:
            reading.tally.note(f"{source.label} has no known name column, so no names: see --name-column")
        # These publishers use WGS84 everywhere, so nobody need say so.
        is_open = first_of(("fclass", "osmid", *OVERTURE), source) and not reading.datum
        columns = {
            "name": texts(rows[name_key]) if name_key else "",
            **dict(zip(LEVELS, _levels(source, category_columns, reading.tally), strict=True)),
            "source": source.label,
            "row": rows.index,
            "datum": source.datum or ("wgs84" if is_open else ""),
            "osm_id": texts(rows["osmid"]) if "osmid" in rows else "",
        }
        frames.append(gpd.GeoDataFrame(columns, index=rows.index, geometry=rows.geometry))
    return pd.concat(frames, ignore_index=True)


def _levels(source: Source, named: Sequence[str], tally: Tally) -> list[pd.Series]:
    rows = source.rows
    if named:
        columns = [rows[named_column(name, source, "--category-column")] for name in named]
    else:
        columns = _usual_columns(source)
        tally.note(f"categories from {', '.join(repr(spelling_of(c.name, source)) for c in columns)}")
    levels = _split(columns[0]) if len(columns) == 1 else [texts(column) for column in columns]
    return levels + [pd.Series("", rows.index, dtype="str")] * (len(LEVELS) - len(levels))


def _usual_columns(source: Source) -> list[pd.Series]:
    rows = source.rows
    if "fclass" in rows and "code" in rows:
        return [(numbers(rows["code"]) // 100).map(GEOFABRIK_GROUPS).fillna("other"), rows["fclass"]]
    for keys in LEVEL_COLUMNS:
        if keys[0] in rows and keys[1] in rows:
            return [rows[key] for key in keys if key in rows]
    # Amap's `tag` lists dishes, and Baidu's and Overture's `type` is no category.
    baidu = BAIDU if first_of(("uid", *BAIDU[:-1]), source) else ()
    if "amenity" in rows and "type" in rows and texts(rows["type"]).str.lower().isin(OSM_TYPES).all():
        rows = rows.drop(columns="type")
    for key in (*OVERTURE, "fclass", *baidu, *CATEGORIES):
        if key in rows and rows[key].notna().any():
            return [rows[key]]
    raise no_column("category column that is known by name", source, "--category-column")


def _split(column: pd.Series) -> list[pd.Series]:
    """The first three levels of the first path in each cell, if the column holds paths."""
    if isinstance(parsed(next(iter(column.dropna()), None)), list | np.ndarray):
        column = column.astype(object).map(_joined, na_action="ignore")
    codes, distinct = pd.factorize(texts(column))
    paths = pd.Series(distinct, dtype="str")
    # In a column of single categories, an odd `a;b` or `a|b` is part of the name.
    if paths[paths != ""].str.contains("[;；]| > ").mean() < 0.5:
        return [texts(column)]
    levels = paths.str.split("|").str[0].str.split("[;；]| > ", regex=True, expand=True)
    return [
        texts(levels[level]).iloc[codes].set_axis(column.index) for level in levels.columns[: len(LEVELS)]
    ]


def _joined(cell: object) -> object:
    path = parsed(cell)
    return "".join(f"{level};" for level in path) if isinstance(path, list | np.ndarray) else cell
