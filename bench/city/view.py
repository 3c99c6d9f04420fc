"""The part of a city that a method may see. It holds no land use and no population."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from bench.arrays import Array
from bench.spatial.grid import Bounds, Grid
from bench.spatial.parcels import cut_parcels
from bench.spatial.regions import Regions

CategoryPath = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Categories:
    """Each POI's category, as a code into a sorted list of paths such as ("shop", "bakery")."""

    paths: tuple[CategoryPath, ...]
    codes: Array
    """`len(paths)` marks a POI whose category is hidden or unknown."""

    @classmethod
    def of(cls, paths: Iterable[CategoryPath | None]) -> "Categories":
        paths = list(paths)
        distinct = sorted({path for path in paths if path is not None})
        code = {path: index for index, path in enumerate([*distinct, None])}
        return cls(tuple(distinct), np.array([code[path] for path in paths], dtype=np.int64))

    def __len__(self) -> int:
        return len(self.paths)

    @property
    def depth(self) -> int:
        return max(map(len, self.paths), default=1)

    @property
    def known(self) -> Array:
        return self.codes < len(self)

    @property
    def labels(self) -> list[str]:
        return [" > ".join(path) for path in self.paths]

    def at_level(self, level: int) -> "Categories":
        """The same POIs with paths cut to `level` names; 1 is the coarsest."""
        parents = Categories.of([*(path[:level] for path in self.paths), None])
        return Categories(parents.paths, parents.codes[self.codes])

    def hide(self, rows: Array) -> "Categories":
        """Forget these POIs' categories, and any path that only they had."""
        codes = self.codes.copy()
        codes[rows] = len(self)
        kept = np.unique(codes[codes < len(self)])
        return Categories(tuple(self.paths[code] for code in kept), np.searchsorted(kept, codes))

    def one_hot(self) -> sparse.csr_array:
        """One row a POI and one column a path. A hidden POI's row is zero."""
        rows = np.flatnonzero(self.known)
        return sparse.csr_array((np.ones(len(rows)), (rows, self.codes[rows])), (len(self.codes), len(self)))


@dataclass(frozen=True, eq=False)
class CityView:
    """Places are in metres. POIs are ordered by place, so their order says nothing else."""

    bounds: Bounds
    xy: Array
    names: Array
    """Strings; empty for an unnamed POI."""
    categories: Categories
    roads: Array
    """Shapely lines."""
    main_road: Array
    """For each road, whether it is a main one."""
    barriers: Array
    """Railways and rivers, as shapely lines."""
    synthetic: bool = False
    """A generated city's words are invented, so pretrained text models are no use on it."""

    def __len__(self) -> int:
        return len(self.xy)

    @property
    def grid(self) -> Grid:
        """The city's 500 m cells."""
        return Grid(self.bounds)

    def parcels(self) -> Regions:
        """The land between roads, railways and rivers."""
        return cut_parcels(np.concatenate([self.roads, self.barriers]), self.bounds)

    def copy(self) -> "CityView":
        """One whose arrays can be changed without changing this."""
        arrays: dict[str, Any] = {
            name: value.copy() for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(
            self, categories=replace(self.categories, codes=self.categories.codes.copy()), **arrays
        )

    def hide(self, rows: Array) -> "CityView":
        return replace(self, categories=self.categories.hide(rows))
