"""`zones`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
from threadpoolctl import threadpool_limits

from bench import registry
from bench.about import Device
from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.entrant import Entrant
from bench.errors import InputError
from bench.method import Method, Run
from bench.runner.overrides import distribute
from bench.runner.plan import resolve_device
from bench.runner.result import Result
from bench.zoning.finding import find_zones
from bench.zoning.pictures import COLOURS, draw_curves, draw_map
from bench.zoning.writing import FORMATS, write_zones


@dataclass(frozen=True)
class Zones:
    parcels: gpd.GeoDataFrame
    """Each parcel's `zone` and that zone's `name`."""
    categories: pd.DataFrame
    """For each zone and category: `pois`, `frequency_density` and `category_factor`."""
    files: list[Path]


def zones(
    city: str,
    to: str | Path,
    method: str | Path | None = None,
    *,
    k: int | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    device: Device = "auto",
) -> Zones:
    """Find a city's functional zones without labels, and write them with a table, a map and the curves.

    `to` is a .gpkg or .geojson file. Unless `k` is given, SSE and silhouette choose the number of zones.
    """
    to = Path(to).expanduser()
    if to.suffix.lower() not in FORMATS or to.is_dir():
        raise InputError(f"--to takes a file that ends in {' or '.join(FORMATS)}, not {to}.")
    if k is not None and not 2 <= k <= len(COLOURS):
        raise InputError(f"--k takes 2 to {len(COLOURS)}, not {k}.")
    file = registry.find_method(str(method)) if method else registry.default_method("zones")
    changed, run = distribute(settings or {}, [file]).get(file.name, {}), Run(seed, resolve_device(device))
    opened = open_city(prepare(city))
    try:
        entrant = Entrant(file.load(Method)(**changed), run)
        with threadpool_limits(1):  # sums depend on the thread count, and zones should not
            found = find_zones(opened.view, entrant, k)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{file.name} failed: {Result.of_error(error, file.path).reason}") from error

    columns = {"zone": found.zone, "name": found.names[found.zone].to_numpy()}
    layer = gpd.GeoDataFrame(columns, geometry=found.units.shapes, crs=opened.info.crs)
    title = f"Functional zones of {opened.info.name}{' (synthetic)' * opened.info.synthetic}, by {file.name}"
    pictures = {"map": draw_map(opened.view, found, title), "curves": draw_curves(found)}
    return Zones(layer, found.profile, write_zones(to, layer, found.profile, pictures))
