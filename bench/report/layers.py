"""Writes tables for GIS programs and spreadsheets."""

import shutil
import tempfile
from datetime import date, time
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import geopandas as gpd
import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from pyogrio.errors import DataLayerError, DataSourceError
from xlsxwriter import Workbook

from bench.errors import InputError
from bench.files import atomic
from bench.text import spreadsheet_cell

GIS_FORMATS = (".gpkg", ".geojson")
TABLE_FORMATS = (".csv", ".xlsx", ".parquet")
SHEET_ROWS, CELL_CHARACTERS = 1_048_575, 32_767
AS_TEXT = np.frompyfunc(spreadsheet_cell, 1, 1)


def write_layer(to: Path, layer: gpd.GeoDataFrame, name: str) -> None:
    """An existing GeoPackage keeps its other layers."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, f"draft{to.suffix.lower()}")
        if draft.suffix == ".gpkg" and to.exists():
            shutil.copyfile(to, draft)
            _check_is_geopackage(draft, to)
        layer, geojson = _one_type_a_column(layer), draft.suffix == ".geojson"
        # GeoPackage would take a user's column called fid for its own row numbers.
        options = {} if geojson else {"FID": "fid" + "_" * 3 * ("fid" in layer.columns.str.lower())}
        try:
            (layer.to_crs(4326) if geojson else layer).to_file(draft, layer=name, index=False, **options)
        except (DataSourceError, DataLayerError, ValueError) as error:
            raise InputError(f"Cannot write {to}: {error}. Try a .csv file.") from error
        with atomic(to) as scratch:
            shutil.copyfile(draft, scratch)


def write_table(to: Path, table: pd.DataFrame) -> None:
    with atomic(to) as scratch, scratch.open("wb") as file:
        if to.suffix.lower() == ".parquet":
            _one_type_a_column(table).to_parquet(file, index=False)
            return
        cells = pd.DataFrame(
            table.to_crs(4326).to_wkt(rounding_precision=-1) if isinstance(table, gpd.GeoDataFrame) else table
        )
        if to.suffix.lower() == ".xlsx":
            _write_workbook(file, cells)
        else:
            # A spreadsheet needs the byte-order mark to read UTF-8.
            cells = pd.DataFrame(AS_TEXT(cells.to_numpy(dtype=object)), columns=AS_TEXT(cells.columns))
            cells.to_csv(file, index=False, encoding="utf-8-sig")


def _write_workbook(file: BinaryIO, table: pd.DataFrame) -> None:
    cells = table.to_numpy(dtype=object)
    if len(table) > SHEET_ROWS or any(
        isinstance(cell, str) and len(cell) > CELL_CHARACTERS for cell in cells.flat
    ):
        raise InputError("A workbook cannot hold so many rows, or so long a cell. Give --to a .csv file.")
    options = {"constant_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with Workbook(file, options) as book:
        sheet = book.add_worksheet()
        for row, values in enumerate(chain([table.columns], cells)):
            for column, cell in enumerate(values):
                if (
                    cell is None
                    or cell is pd.NA
                    or cell is pd.NaT
                    or (isinstance(cell, float) and np.isnan(cell))
                ):
                    continue
                # A sheet's numbers have 15 digits, and its plain `write` would take text for formulas.
                if isinstance(cell, date | time) or (isinstance(cell, int | float) and abs(cell) < 1e15):
                    sheet.write(row, column, cell)
                elif text := str(cell):
                    sheet.write_string(row, column, text)


def _one_type_a_column(table: pd.DataFrame) -> pd.DataFrame:
    """A workbook's column may hold numbers among its text."""
    kinds = {name: infer_dtype(column) for name, column in table.items() if column.dtype == object}
    mixed = [
        name
        for name, kind in kinds.items()
        if kind.startswith("mixed") and table[name].map(type).eq(str).any()
    ]
    return table.astype(
        dict.fromkeys(mixed, "str") | {name: "Int64" for name in kinds if kinds[name] == "integer"}
    )


def _check_is_geopackage(copy: Path, original: Path) -> None:
    try:
        gpd.list_layers(copy)
    except (DataSourceError, DataLayerError) as error:
        raise InputError(f"{original} exists and is not a GeoPackage. It was left as it is.") from error
