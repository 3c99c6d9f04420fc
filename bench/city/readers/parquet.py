"""Parquet and GeoParquet."""

import json
from collections.abc import Iterator
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from bench.city.limits import MOST_ROWS, check_limit
from bench.city.readers.cells import wanted_columns
from bench.city.readers.places import in_degrees, locate_table, needed_columns
from bench.city.readers.source import EXACTLY, Reading, Source
from bench.errors import InputError


def read_parquet(path: Path, label: str, reading: Reading) -> Iterator[Source]:
    try:
        check_limit(label, pq.read_metadata(path).num_rows, MOST_ROWS, "rows")
        schema = pq.read_schema(path)
        described = (schema.metadata or {}).get(b"geo")
        if reading.whole is not None:
            reading.whole[label] = (
                gpd.read_parquet(path, to_pandas_kwargs=EXACTLY)
                if described
                else pq.read_table(path).to_pandas(**EXACTLY)
            )
        if described:
            shape = json.loads(described)["primary_column"]
            names = wanted_columns(label, schema.names, reading.wanted)
            rows = gpd.read_parquet(
                path, [*names.values(), shape], to_pandas_kwargs={"ignore_metadata": True}
            )
            rows = gpd.GeoDataFrame(
                {key: rows[name] for key, name in names.items()}, geometry=rows[shape].values
            )
            yield in_degrees(Source(label, schema.names, rows), reading)
        else:
            needed = needed_columns(label, schema.names, reading)
            table = pq.read_table(path, columns=[schema.names[index] for index in needed.values()])
            columns = {key: cells.to_pandas() for key, cells in zip(needed, table.columns, strict=True)}
            yield locate_table(label, schema.names, pd.DataFrame(columns), reading)
    except pa.ArrowException as error:
        raise InputError(f"{label} is not a readable Parquet file: {error}") from error
