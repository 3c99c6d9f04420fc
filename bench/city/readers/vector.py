"""GeoJSON, GeoPackage and shapefiles."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import geopandas as gpd
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj import Transformer

from bench.city.limits import MOST_ROWS, check_limit
from bench.city.readers.cells import wanted_columns
from bench.city.readers.places import in_degrees
from bench.city.readers.source import EXACTLY, Reading, Source
from bench.errors import InputError

WHOLE_UP_TO = 100_000


def read_vector(path: Path, label: str, reading: Reading) -> Iterator[Source]:
    encoding = _shapefile_encoding(path, label, reading) if path.suffix.lower() == ".shp" else None
    try:
        with warnings.catch_warnings(action="ignore"):
            every = [name for name, shape in pyogrio.list_layers(path) if shape]
            layers = reading.layers_among(every)
            if len(every) > 1:
                reading.tally.note(f"from {label}, the layers {', '.join(layers)}")
            labels = [f"{label}, layer '{name}'" if len(layers) > 1 else label for name in layers]
            found = [_layer(path, *layer, encoding, reading) for layer in zip(layers, labels, strict=True)]
    except UnicodeError as error:
        raise InputError(
            f"The text of {label} is not {encoding}, and no .cpg file says what it is. "
            "Name it, such as --encoding gbk."
            if encoding
            else f"The text of {label} is not in the encoding that it states. "
            "If it has a .cpg file, delete that and give the true one, such as --encoding gbk."
        ) from error
    except (DataLayerError, DataSourceError) as error:
        raise InputError(f"Cannot read {label}: {str(error).replace(str(path), path.name)}") from error
    if not found:
        raise InputError(f"{label} has no layer with shapes.")
    yield from found


def _shapefile_encoding(path: Path, label: str, reading: Reading) -> str | None:
    parts = {part.suffix.lower() for part in path.parent.iterdir() if part.stem == path.stem}
    if missing := {".shx", ".dbf"} - parts:
        raise InputError(f"{label} lacks its {min(missing)} file. Keep a shapefile's parts together.")
    # Without a .cpg, GDAL would take any bytes for Latin-1. UTF-8 fails on those that are not its own.
    return None if ".cpg" in parts else reading.encoding or "UTF-8"


def _layer(path: Path, layer: str, label: str, encoding: str | None, reading: Reading) -> Source:
    info = pyogrio.read_info(path, layer=layer, encoding=encoding)
    if not (crs := info["crs"] or reading.crs):
        raise InputError(
            f"{label} states no coordinate system (a shapefile's is in its .prj file). "
            "Name it with --crs, such as --crs EPSG:4326 for longitude and latitude."
        )
    window = None
    # A city's own file is read whole, so that a wrong coordinate system is seen for what it is.
    if reading.window and reading.whole is None and info["features"] > WHOLE_UP_TO:
        window = Transformer.from_crs(4326, crs, always_xy=True).transform_bounds(*reading.window)
        reading.tally.note(f"{label} has {info['features']:,} rows; those far from the city were not read")
    else:
        check_limit(label, info["features"], MOST_ROWS, "rows", "Cut it to one city, or give --bbox.")
    if reading.whole is not None:
        reading.whole[label] = pyogrio.read_dataframe(
            path, layer, encoding, use_arrow=True, on_invalid="fix", arrow_to_pandas_kwargs=EXACTLY
        ).set_crs(crs, allow_override=True)
    names = wanted_columns(label, list(info["fields"]), reading.wanted)
    rows = pyogrio.read_dataframe(
        path, layer, encoding, list(names.values()), bbox=window, max_features=MOST_ROWS + 1, on_invalid="fix"
    )
    rows = gpd.GeoDataFrame({key: rows[name] for key, name in names.items()}, geometry=rows.geometry.values)
    return in_degrees(Source(label, list(info["fields"]), rows), reading)
