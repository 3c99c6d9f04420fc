"""Writes zones as a GIS layer, with their table and pictures beside it."""

import shutil
import tempfile
from pathlib import Path

import geopandas as gpd
import pandas as pd
from matplotlib.figure import Figure
from pyogrio.errors import DataLayerError, DataSourceError

from bench.errors import InputError
from bench.files import atomic

FORMATS = (".gpkg", ".geojson")


def write_zones(
    to: Path, layer: gpd.GeoDataFrame, table: pd.DataFrame, pictures: dict[str, Figure]
) -> list[Path]:
    """Returns the files, `to` first. An existing GeoPackage keeps its other layers."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, f"zones{to.suffix.lower()}")
        if draft.suffix == ".gpkg" and to.exists():
            shutil.copyfile(to, draft)
            _check_is_geopackage(draft, to)
        (layer.to_crs(4326) if draft.suffix == ".geojson" else layer).to_file(draft, layer="zones")
        with atomic(to) as scratch:
            shutil.copyfile(draft, scratch)

    written = [to, to.with_name(f"{to.stem}-categories.csv")]
    # A spreadsheet would run a name such as =1+1, and needs the BOM to read UTF-8.
    texts = {
        name: table[name].str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True) for name in ("name", "category")
    }
    with atomic(written[-1]) as scratch:
        table.assign(**texts).round(3).to_csv(scratch, index=False, encoding="utf-8-sig")
    for name, figure in pictures.items():
        written.append(to.with_name(f"{to.stem}-{name}.png"))
        with atomic(written[-1]) as scratch:
            figure.savefig(scratch, format="png")
    return written


def _check_is_geopackage(copy: Path, original: Path) -> None:
    try:
        gpd.list_layers(copy)
    except (DataSourceError, DataLayerError) as error:
        raise InputError(f"{original} exists and is not a GeoPackage. It was left as it is.") from error
