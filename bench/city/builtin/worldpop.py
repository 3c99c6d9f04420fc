"""Sums a city's WorldPop raster into its cells."""

from pathlib import Path

import pandas as pd

from bench.city.catalog import Manifest
from bench.city.readers.raster import read_raster
from bench.spatial.grid import Grid


def people_in_cells(path: Path, manifest: Manifest) -> pd.DataFrame:
    """NaN where a cell has no valid pixel. The raster is cut to the city, so its edge hides nobody."""
    raster = read_raster(path, window=None)
    assert raster, "the checksum pins a file that has data"
    cells = Grid(manifest.bounds).regions().shapes
    return pd.DataFrame({"geometry": cells, "people": raster.people_in(cells, manifest.crs)})
