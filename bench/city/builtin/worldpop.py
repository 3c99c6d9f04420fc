"""Sums a city's WorldPop raster into its cells."""

from pathlib import Path

import numpy as np
import pandas as pd

from bench.city.catalog import Manifest
from bench.city.readers.raster import read_raster
from bench.spatial.grid import Grid


def people_in_cells(path: Path, manifest: Manifest) -> pd.DataFrame:
    """With `built`: whether a valid pixel has its centre in the cell."""
    raster = read_raster(path, window=None)
    assert raster, "the checksum pins a file that has data"
    grid = Grid(manifest.bounds)
    cells = grid.regions().shapes
    built = np.bincount(grid.cell_of(raster.data_centres(manifest.crs)), minlength=len(grid)) > 0
    people = np.nan_to_num(raster.people_in(cells, manifest.crs))
    return pd.DataFrame({"geometry": cells, "people": people, "built": built})
