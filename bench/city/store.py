"""A prepared city on disk: one Parquet file a layer, with geometry as WKB, and `city.json`."""

import hashlib
from functools import lru_cache
from pathlib import Path

import pandas as pd
import shapely

from bench.city.info import INFO_FILE, CityInfo, read_info
from bench.city.model import LAYERS, City
from bench.errors import InputError
from bench.files import atomic, write_text


def save_city(city: City, folder: Path) -> CityInfo:
    """Write a city so that a crash leaves the folder's earlier city whole.

    Layers go into a subfolder named by their hash, and `city.json` switches to it last.
    """
    files, rows = {}, {}
    for name in LAYERS:
        layer = pd.DataFrame(getattr(city, name))
        if "geometry" in layer:
            layer["geometry"] = shapely.to_wkb(layer["geometry"].to_numpy())
        if len(layer):
            files[name], rows[name] = layer.to_parquet(index=False), len(layer)
    content = hashlib.sha256(b"".join(files.values())).hexdigest()[:16]
    for name, data in files.items():
        with atomic(folder / content / f"{name}.parquet") as scratch:
            scratch.write_bytes(data)
    info = city.info.model_copy(update={"hash": content, "layers": rows})
    write_text(folder / INFO_FILE, info.model_dump_json(indent=1))
    return info


def open_city(folder: Path, info: CityInfo | None = None) -> City:
    """Open the city in `folder`, or the state of it that `info` names."""
    return _open(folder, (info or read_info(folder)).model_dump_json())


@lru_cache(maxsize=1)
def _open(folder: Path, described: str) -> City:
    info = CityInfo.model_validate_json(described)
    layers = {}
    for name in info.layers:
        path = folder / info.hash / f"{name}.parquet"
        try:
            layer = pd.read_parquet(path)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read {path}. Delete {folder} and prepare the city again.") from error
        if "geometry" in layer:
            layer["geometry"] = shapely.from_wkb(layer["geometry"].to_numpy())
        layers[name] = layer
    return City(info, **layers)
