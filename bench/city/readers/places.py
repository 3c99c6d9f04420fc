"""Finds the columns that say where a table's rows are, and turns them into shapes in degrees."""

import re
from collections.abc import Collection, Sequence
from itertools import product

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from bench.arrays import Array
from bench.city.readers.cells import key_of, member, numbers, texts, wanted_columns
from bench.city.readers.source import Reading, Source
from bench.city.tally import Tally
from bench.errors import InputError

LONGITUDES, LATITUDES = ("longitude", "lng", "lon", "long", "经度"), ("latitude", "lat", "纬度")
PAIRS = (
    *product(LONGITUDES, LATITUDES),
    *((f"{stem}x", f"{stem}y") for stem in ("", "location", "point")),
)
SHAPES = ("geometry", "geom", "thegeom", "wkt")
SINGLES = (*SHAPES, "location", "经纬度", "坐标")
DATUM_MARKS = {"wgs84": "wgs84|wgs|84", "gcj02": "gcj02|gcj|火星|高德", "bd09": "bd09|bd|百度"}
EXPECTED = "columns such as lon and lat, 经度 and 纬度, x and y, location ('lon,lat') or geometry (WKT)"
SWAPPED = "longitude and latitude swapped"


def place_columns(keys: Collection[str], reading: Reading) -> tuple[tuple[str, ...], str | None]:
    """The columns of the place, if any, and the datum in their names (`lng_gcj02`), if any."""
    datum, first = reading.datum, SHAPES if reading.needs_shapes else ()
    for marked in (datum, None, *DATUM_MARKS) if datum else (*DATUM_MARKS, None):
        mark = DATUM_MARKS[marked] if marked else ""
        found = {re.sub(mark, "", key): key for key in keys if re.search(mark, key)}
        for layout in (*zip(first), *PAIRS, *zip(SINGLES)):
            if all(part in found for part in layout):
                return tuple(found[part] for part in layout), marked
    # Last, the only pair that differs in just these words, such as `stop_lon` and `stop_lat`.
    pairs = {
        (key, key.replace(lon, lat))
        for key, lon, lat in product(keys, LONGITUDES, LATITUDES)
        if lon in key and key.replace(lon, lat) in keys
    }
    return pairs.pop() if len(pairs) == 1 else (), None


def needed_columns(label: str, header: Sequence[str], reading: Reading) -> dict[str, int]:
    """The key and position of each column of a table that is wanted, or gives the place."""
    keys = [key_of(name) for name in header]
    places = place_columns(keys, reading)[0]
    if not places:
        raise InputError(f"{label} has no coordinates. It needs {EXPECTED}, and has: {', '.join(header)}.")
    needed = wanted_columns(label, header, lambda key: key in places or reading.wanted(key))
    return {key: keys.index(key) for key in needed}


def locate_table(label: str, header: Sequence[str], table: pd.DataFrame, reading: Reading) -> Source:
    columns, datum = place_columns(list(table), reading)
    shapes = _points(*(table[key] for key in columns)) if len(columns) == 2 else _shapes(table[columns[0]])
    if len(table) and shapely.is_missing(shapes).all():
        example = ", ".join(repr(str(table[key].iloc[0])[:40]) for key in columns)
        raise InputError(
            f"No row of {label} has readable coordinates in {' and '.join(columns)}; the first has {example}."
        )
    rows = gpd.GeoDataFrame(table.drop(columns=list(columns)), geometry=shapes)
    return in_degrees(Source(label, header, rows, datum), reading)


def _points(x: pd.Series, y: pd.Series) -> Array:
    xy = np.column_stack([numbers(x), numbers(y)])
    return np.where(np.isnan(xy).any(axis=1), np.array(None), shapely.points(xy))


def _shapes(cells: pd.Series) -> Array:
    example = next((cell for cell in cells.dropna() if cell not in ("", "[]")), "")
    if isinstance(example, bytes):
        return np.asarray(shapely.from_wkb(cells.to_numpy(object, na_value=None), on_invalid="ignore"))
    if isinstance(example, dict) or "lng" in str(example):
        return _points(member(cells, "lng"), member(cells, "lat"))
    cells = texts(cells).str.normalize("NFKC")
    if cells.str.match(r"[A-Za-z ]+\(").any():
        return np.asarray(shapely.from_wkt(cells.to_numpy(object), on_invalid="ignore"))
    pair = cells.str.strip("()[] ").str.extract(r"^([^,; ]+)[,; ]+([^,; ]+)$")
    return _points(pair[0], pair[1])


def in_degrees(source: Source, reading: Reading) -> Source:
    """Settle the coordinate system, and drop the rows that are nowhere."""
    tally, rows, datum = reading.tally, source.rows, source.datum
    tally.read += len(rows)
    rows = tally.drop(rows, ~np.isfinite(_corners(rows)).all(axis=1), "no readable coordinates")
    rows = tally.drop(rows, ~_corners(rows).any(axis=1), "at (0, 0)")
    if rows.empty:
        return Source(source.label, source.header, rows.set_crs(4326, allow_override=True), datum)

    x, y = np.median(np.abs(_corners(rows)), axis=0)
    given = CRS(reading.crs) if reading.crs else None
    if max(x, y) <= 360:
        crs = next((crs for crs in (rows.crs, given) if crs and crs.is_geographic), None)
        if rows.crs and not crs:
            raise InputError(
                f"{source.label} claims the projection {rows.crs.name}, but its values look like degrees. "
                "If they are, give --crs EPSG:4326."
            )
    # GeoJSON claims degrees whatever it holds.
    elif not (crs := rows.crs if rows.crs and not rows.crs.is_geographic else given) or crs.is_geographic:
        raise InputError(
            f"The coordinates of {source.label}, about ({x:.0f}, {y:.0f}), are not degrees. "
            "Name their projection with --crs, such as --crs EPSG:32650."
        )
    rows = rows.set_crs(crs or 4326, allow_override=True).to_crs(4326)

    lon, lat = _corners(rows).T
    # No city lies this near a pole, and most of Asia and America would if the two were swapped.
    swapped = ((lat > 84) | (lat < -60)) & (np.abs(lat) <= 180) & (np.abs(lon) <= 90)
    if swapped.mean() > 0.5:
        raise InputError(
            f"{source.label} has {SWAPPED}: its latitudes are about {np.median(lat):.1f}. "
            "Swap the two columns' names, or write each pair as longitude, latitude."
        )
    nowhere = ~((np.abs(lon) <= 180) & (np.abs(lat) <= 90))[~swapped]
    rows = tally.drop(tally.drop(rows, swapped, SWAPPED), nowhere, "coordinates out of range")
    return Source(source.label, source.header, rows, datum)


def _corners(rows: gpd.GeoDataFrame) -> Array:
    return np.asarray(shapely.bounds(rows.geometry.to_numpy())[:, :2])


def polygons_or_points(rows: gpd.GeoDataFrame, tally: Tally) -> gpd.GeoDataFrame:
    if (areal := shapely.get_dimensions(rows.geometry.to_numpy()) == 2).any():
        return tally.drop(rows, ~areal, "not a polygon")
    return tally.drop(rows, rows.geom_type != "Point", "not a polygon or a point")
