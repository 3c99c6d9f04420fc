"""The square cells that cover a city."""

from dataclasses import dataclass

import numpy as np
import shapely

from bench.arrays import Array
from bench.spatial.regions import Regions

Bounds = tuple[float, float, float, float]
CELL_METRES = 500.0


@dataclass(frozen=True)
class Grid:
    """Cells are numbered row by row from the south-west corner of `bounds`."""

    bounds: Bounds
    size: float = CELL_METRES

    @property
    def origin(self) -> Array:
        return np.array(self.bounds[:2])

    @property
    def shape(self) -> Array:
        """The number of columns and of rows."""
        return np.asarray(np.ceil((self.bounds[2:] - self.origin) / self.size).clip(min=1), dtype=np.int64)

    def __len__(self) -> int:
        return int(self.shape.prod())

    def cell_of(self, xy: Array) -> Array:
        """The cell of each point; the nearest one for a point on the far edge or outside."""
        column, row = np.clip((xy - self.origin) // self.size, 0, self.shape - 1).astype(np.int64).T
        return np.asarray(row * self.shape[0] + column)

    def corner_of(self, cells: Array) -> Array:
        row, column = np.divmod(cells, self.shape[0])
        return np.asarray(self.origin + np.column_stack([column, row]) * self.size)

    def regions(self) -> Regions:
        corners = self.corner_of(np.arange(len(self)))
        return Regions(shapely.box(*corners.T, *(corners + self.size).T))
