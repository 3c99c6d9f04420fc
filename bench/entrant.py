"""A method as a task sees it: seeded, given copies, its answers checked and its POI vectors shared."""

import os
import random
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from scipy import sparse
from threadpoolctl import threadpool_limits

from bench.files import atomic
from bench.meters import clock, peak_memory
from bench.method import (
    Annotator,
    Array,
    CityView,
    Method,
    PoiEmbedder,
    Question,
    RegionEmbedder,
    Regions,
    Run,
)

WIDEST = 256


class ContractError(Exception):
    """A method returned something that its role does not allow."""


@dataclass
class Entrant:
    method: Method
    run: Run
    vectors_file: Path | None = None
    """Where the POI vectors for the whole city are kept, so that the region tasks train them once."""
    reused_seconds: float = field(default=0, init=False)
    reused_memory_mb: float = field(default=0, init=False)

    def embed_regions(self, city: CityView, regions: Regions) -> Array:
        assert isinstance(self.method, RegionEmbedder)
        self.seed()
        return _checked(
            self.method.embed_regions(city.copy(), Regions(regions.shapes.copy()), self.run),
            len(regions),
            "region",
        )

    def annotate(self, city: CityView, question: Question) -> Array:
        assert isinstance(self.method, Annotator)
        self.seed()
        scores = _checked(
            self.method.annotate(city.copy(), deepcopy(question), self.run).scores,
            len(question.targets),
            "target",
        )
        if scores.shape[1] != len(question.classes):
            raise ContractError(f"it scored {scores.shape[1]} classes, and there are {len(question.classes)}")
        return scores

    def embed_pois(self, city: CityView) -> Array:
        """A POI embedder's vectors, or an annotator's once it has learnt every known category."""
        self.seed()
        if isinstance(self.method, PoiEmbedder):
            return _checked(self.method.embed_pois(city.copy(), self.run), len(city), "POI")
        if not isinstance(self.method, Annotator):
            raise ContractError("it takes no role: subclass PoiEmbedder, RegionEmbedder or Annotator")
        vectors = self.method.annotate(city.copy(), Question.about(city, self.run.seed), self.run).vectors()
        return _checked(_narrowed(vectors, self.run.seed), len(city), "POI")

    def shared_poi_vectors(self, city: CityView) -> Array:
        """`embed_pois` for a city with nothing hidden, from the store if another task trained them."""
        if self.vectors_file and self.vectors_file.exists():
            with np.load(self.vectors_file) as stored:
                self.reused_seconds, self.reused_memory_mb = stored["cost"].tolist()
                return np.asarray(stored["vectors"])
        start = clock()
        with peak_memory() as peak:
            vectors = self.embed_pois(city)
        if self.vectors_file:
            with atomic(self.vectors_file) as scratch, scratch.open("wb") as file:
                np.savez(file, vectors=vectors, cost=[clock() - start, peak()])
        return vectors

    def seed(self) -> None:
        random.seed(self.run.seed)
        np.random.seed(self.run.seed)  # noqa: NPY002 - for methods that use the global generator
        torch.manual_seed(self.run.seed)


@contextmanager
def repeatable(device: str, threads: int) -> Iterator[None]:
    """Sums depend on the thread count and on a GPU's scheduling. The caller's settings come back after."""
    before = torch.get_num_threads(), torch.are_deterministic_algorithms_enabled()
    # One CPU thread is repeatable as it is, and the switch takes a second to import.
    switch = (device != "cpu" or threads > 1) and not before[1]
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # weight decay drives idle weights there, where arithmetic is slow
    if switch:
        torch.use_deterministic_algorithms(True, warn_only=True)
        torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    try:
        with threadpool_limits(threads):
            yield
    finally:
        torch.set_num_threads(before[0])
        torch.set_flush_denormal(False)
        if switch:
            torch.use_deterministic_algorithms(False)


def _narrowed(vectors: Any, seed: int) -> Any:
    """Dense, and reduced by SVD if wide."""
    if min(np.shape(vectors), default=0) <= WIDEST:
        return vectors.toarray() if sparse.issparse(vectors) else vectors
    from sklearn.decomposition import TruncatedSVD

    return TruncatedSVD(WIDEST, random_state=seed).fit_transform(vectors).astype(np.float32)


def _checked(answer: ArrayLike, rows: int, each: str) -> Array:
    values = np.asarray(answer.detach().cpu() if isinstance(answer, torch.Tensor) else answer)
    if values.dtype.kind not in "biuf":
        raise ContractError(f"it returned {type(answer).__name__}, and a dense array of numbers was expected")
    if values.ndim != 2 or len(values) != rows or not values.shape[1]:
        raise ContractError(f"it returned shape {values.shape}; expected {rows} rows, one for each {each}")
    if broken := int((~np.isfinite(values)).any(axis=1).sum()):
        raise ContractError(f"{broken} of its {rows} {each} rows hold NaN or infinity")
    return values.astype(np.result_type(values.dtype, np.float32), copy=False)
