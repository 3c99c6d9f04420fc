"""Writes tables for GIS programs and spreadsheets."""

import shutil
import tempfile
from pathlib import Path

import geopandas as gpd
import pandas as pd
from pyogrio.errors import DataLayerError, DataSourceError

from bench.errors import InputError
from bench.files import atomic
from bench.text import spreadsheet_cell

GIS_FORMATS = (".gpkg", ".geojson")


def write_layer(to: Path, layer: gpd.GeoDataFrame, name: str) -> None:
    """An existing GeoPackage keeps its other layers."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, f"draft{to.suffix.lower()}")
        if draft.suffix == ".gpkg" and to.exists():
            shutil.copyfile(to, draft)
            _check_is_geopackage(draft, to)
        try:
            (layer.to_crs(4326) if draft.suffix == ".geojson" else layer).to_file(draft, layer=name)
        except (DataSourceError, DataLayerError, ValueError) as error:
            raise InputError(f"Cannot write {to}: {error}. Try a .csv file.") from error
        with atomic(to) as scratch:
            shutil.copyfile(draft, scratch)


def write_csv(to: Path, table: pd.DataFrame, separator: str = ",") -> None:
    """With the byte-order mark that a spreadsheet needs to read UTF-8."""
    cells = table.astype(object).map(spreadsheet_cell).rename(columns=spreadsheet_cell)
    with atomic(to) as scratch:
        cells.to_csv(scratch, sep=separator, index=False, encoding="utf-8-sig")


def _check_is_geopackage(copy: Path, original: Path) -> None:
    try:
        gpd.list_layers(copy)
    except (DataSourceError, DataLayerError) as error:
        raise InputError(f"{original} exists and is not a GeoPackage. It was left as it is.") from error
