"""Vectors that were made elsewhere, as a method: a Parquet file with the columns `id` and `vector`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import PrivateAttr

from bench.city.model import City
from bench.errors import InputError, NotApplicableError
from bench.method import Array, CityView, Method, PoiEmbedder, RegionEmbedder, Regions, Run
from bench.spatial.overlay import area_shares

CELL = "cell-"
WIDEST = 8192


def cell_ids(city: City) -> list[str]:
    return [f"{CELL}{number}" for number in range(len(city.view.grid))]


def vectors_table(ids: list[str], vectors: Array) -> pa.Table:
    offsets = np.arange(len(vectors) + 1, dtype=np.int64) * vectors.shape[1]
    lists = pa.LargeListArray.from_arrays(offsets, vectors.ravel())
    return pa.table({"id": pa.array(ids, pa.string()), "vector": lists})


class Stored(Method):
    _vectors: Array = PrivateAttr()
    _known: int = PrivateAttr()

    def vectors_for(self, city: CityView) -> Array:
        if city.categories.known.sum() < self._known:
            raise NotApplicableError("vectors from a file have seen the categories that this task hides")
        return self._vectors


class PoiVectors(Stored, PoiEmbedder):
    def embed_pois(self, city: CityView, run: Run) -> Array:
        return self.vectors_for(city)


class CellVectors(Stored, RegionEmbedder):
    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        """The mean of the cells' vectors, weighted by the area that each shares with the region."""
        return np.asarray(area_shares(regions, city.grid.regions()) @ self.vectors_for(city))


def read_vectors(path: Path, city: City) -> Stored:
    """Joined by id to the city's POIs, or to its cells."""
    ids, lists = _columns(path)
    of_cells = len(ids) > 0 and ids.str.startswith(CELL, na=False).all()
    wanted, each = (cell_ids(city), "cells") if of_cells else (city.pois["id"], "POIs")
    wanted, lengths = pd.Index(wanted), pc.list_value_length(lists).fill_null(0).to_numpy()
    width = int(np.bincount(lengths, minlength=1).argmax())
    if width > WIDEST:
        raise InputError(f"The vectors of {path.name} have {width:,} numbers, and the limit is {WIDEST:,}.")
    values = lists.flatten().to_numpy(zero_copy_only=False)
    broken = np.unique(np.searchsorted(lengths.cumsum(), np.flatnonzero(~np.isfinite(values)), "right"))
    faults = {
        f"of the city's {len(wanted):,} {each} are missing": (~wanted.isin(ids)).sum(),
        "ids are not the city's": (~ids.isin(wanted)).sum(),
        "ids are repeated": ids.duplicated().sum(),
        "vectors are empty": (lengths == 0).sum(),
        f"vectors are not {width} long like the others": ((lengths != width) & (lengths > 0)).sum(),
        "vectors hold NaN or infinity": len(broken),
    }
    if found := [f"{count:,} {fault}" for fault, count in faults.items() if count]:
        raise InputError(
            f"{path.name} does not fit {city.info.name}: {'; '.join(found)}. "
            f"`poibench export --city {city.info.name} --to DIR` writes the ids."
        )
    method = CellVectors() if of_cells else PoiVectors()
    method._vectors = values.reshape(-1, width)[ids.get_indexer(wanted)]
    method._known = int(city.view.categories.known.sum())
    return method


def _columns(path: Path) -> tuple[pd.Index, pa.Array]:
    try:
        names = {name.strip().lower(): name for name in pq.read_schema(path).names}
        if not {"id", "vector"} <= names.keys():
            raise InputError(
                f"{path.name} needs the columns id and vector, and has: {', '.join(names)[:200]}."
            )
        ids, lists = pq.read_table(path, columns=[names["id"], names["vector"]]).columns
        single = getattr(lists.type, "value_type", None) in (pa.float16(), pa.float32())
        lists = lists.cast(pa.large_list(pa.float32() if single else pa.float64())).combine_chunks()
        return pd.Index(ids.cast(pa.string()).to_pandas(), dtype="str"), lists
    except pa.ArrowException as error:
        raise InputError(
            f"{path.name} must be Parquet, with a list of numbers in `vector` ({error})."
        ) from error
