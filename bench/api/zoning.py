"""`zones`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd

from bench.about import Device
from bench.api.applying import Chosen, output_file
from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.drawing import png_of
from bench.errors import InputError
from bench.files import write_bytes
from bench.report.layers import GIS_FORMATS, write_layer, write_table
from bench.zoning.finding import find_zones
from bench.zoning.pictures import COLOURS, draw_curves, draw_map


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
    threads: int = 1,
) -> Zones:
    """Find a city's functional zones without labels, and write them with a table, a map and the curves.

    `to` is a .gpkg or .geojson file. Unless `k` is given, SSE and silhouette choose the number of zones.
    """
    to = output_file(to, GIS_FORMATS)
    if k is not None and not 2 <= k <= len(COLOURS):
        raise InputError(f"--k takes 2 to {len(COLOURS)}, not {k}.")
    chosen = Chosen.of(method, "zones", seed=seed, settings=settings, device=device, threads=threads)
    opened = open_city(prepare(city))
    with chosen.at_work(opened) as entrant:
        found = find_zones(opened.view, entrant, k)

    columns = {"zone": found.zone, "name": found.names[found.zone].to_numpy()}
    layer = gpd.GeoDataFrame(columns, geometry=found.units.shapes, crs=opened.info.crs)
    title = (
        f"Functional zones of {opened.info.name}{' (synthetic)' * opened.info.synthetic}, by {chosen.name}"
    )
    beside = [to.with_name(f"{to.stem}-{name}") for name in ("categories.csv", "map.png", "curves.png")]
    write_layer(to, layer, "zones")
    write_table(beside[0], found.profile.round(3))
    write_bytes(beside[1], png_of(draw_map(opened.view, found, title)))
    write_bytes(beside[2], png_of(draw_curves(found)))
    return Zones(layer, found.profile, [to, *beside])
