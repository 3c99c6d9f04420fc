"""`embed`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import pandas as pd
import pyarrow.parquet as pq

from bench.about import Device
from bench.api.applying import Chosen, output_file
from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.errors import InputError, unknown
from bench.files import atomic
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
