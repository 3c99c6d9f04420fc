"""`embed` and `export`: the way out to other frameworks."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import pandas as pd
import pyarrow.parquet as pq

from bench.about import Device
from bench.api.applying import Chosen, output_file
from bench.city.catalog import Manifest, find_city
from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.errors import InputError, unknown
from bench.files import atomic, write_text
from bench.method import Annotator, PoiEmbedder
from bench.pooling import region_vectors
from bench.vectors_file import cell_ids, vectors_table


def embed(
    city: str,
    to: str | Path | None = None,
    method: str | Path | None = None,
    *,
    unit: Literal["poi", "cell"] | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    device: Device = "auto",
    threads: int = 1,
) -> pd.DataFrame:
    """A method's vectors, as `id` and `vector`; also written to `to`, a Parquet file that `run` can score.

    They are the POIs' unless `unit` is "cell", or the method embeds only regions.
    """
    if unit not in (None, "poi", "cell"):
        raise unknown("unit", str(unit), ("poi", "cell"))
    to = to and output_file(to, [".parquet"])
    chosen = Chosen.of(method, "embed", seed=seed, settings=settings, device=device, threads=threads)
    opened = open_city(prepare(city))
    with chosen.at_work(opened) as entrant:
        has_pois = isinstance(entrant.method, PoiEmbedder | Annotator)
        if unit == "poi" and not has_pois:
            raise InputError(f"{chosen.name} embeds regions and not POIs. Give --unit cell.")
        if has_pois and unit != "cell":
            table = vectors_table(opened.pois["id"].tolist(), entrant.embed_pois(opened.view))
        else:
            vectors = region_vectors(entrant, opened.view, opened.view.grid.regions(), with_count=False)
            table = vectors_table(cell_ids(opened), vectors)
    if to:
        with atomic(Path(to)) as scratch:
            pq.write_table(table, scratch, use_dictionary=False)
    return table.to_pandas()


def export(city: str, to: str | Path) -> list[Path]:
    """Write what a method may see of a city into an empty folder, as GeoParquet. No labels are in it."""
    import geopandas as gpd

    to, source = Path(to).expanduser(), find_city(city)
    if to.exists() and (not to.is_dir() or any(to.iterdir())):
        raise InputError(f"{to} is in use. Give --to a new or empty folder.")
    opened = open_city(prepare(city))
    pois = opened.pois.drop(columns="target")
    xy = pois[["x", "y"]].to_numpy()
    lon, lat = opened.lon_lat(xy).T
    layers = {
        "pois": pois.assign(lon=lon, lat=lat, geometry=gpd.points_from_xy(*xy.T)),
        "roads": opened.roads[["main", "geometry"]],
        "barriers": opened.barriers[["geometry"]],
        "cells": pd.DataFrame({"id": cell_ids(opened), "geometry": opened.view.grid.regions().shapes}),
    }
    written = [to / f"{name}.parquet" for name in layers]
    for path, layer in zip(written, layers.values(), strict=True):
        with atomic(path) as scratch:
            gpd.GeoDataFrame(layer, geometry="geometry", crs=opened.info.crs).to_parquet(scratch, index=False)
    about = opened.info.model_dump(include={"name", "version", "crs", "bounds", "synthetic"})
    credit = source.credit if isinstance(source, Manifest) else ""
    write_text(to / "about.json", json.dumps(about | {"credit": credit}, indent=1, ensure_ascii=False))
    return [*written, to / "about.json"]
