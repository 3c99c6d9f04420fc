"""A population raster, of which only the window over the city is read."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import rasterio
import shapely
from exactextract import exact_extract
from exactextract.raster import NumPyRasterSource
from pyproj import CRS, Transformer
from rasterio.errors import RasterioError
from rasterio.windows import Window

from bench.arrays import Array
from bench.city.limits import MOST_PIXELS, check_limit
from bench.errors import InputError
from bench.spatial.grid import Bounds

SUFFIXES = (".tif", ".tiff")
# Undeclared no-data is negative, or the largest float.
MOST_PEOPLE_A_PIXEL = 1e9


@dataclass(frozen=True)
class Raster:
    people: Array
    """In each pixel, north first; NaN for no data."""
    bounds: Bounds
    crs: CRS

    def outline(self, crs: str) -> shapely.Polygon:
        return self._in(crs, np.array([shapely.box(*self.bounds)]), 32)[0]

    def pixel_area(self, crs: str) -> float:
        row, column = np.array(self.people.shape)[:, None] // 2
        return float(self._in(crs, self._boxes(row, column))[0].area)

    def pixels(self, crs: str) -> Array:
        """The shape of each of `people.ravel()`."""
        return self._in(crs, self._boxes(*np.indices(self.people.shape).reshape(2, -1)))

    def data_centres(self, crs: str) -> Array:
        """The centres of the pixels that have data."""
        west, south, east, north = self.bounds
        down, across = ((np.argwhere(np.isfinite(self.people)) + 0.5) / self.people.shape).T
        project = Transformer.from_crs(self.crs, crs, always_xy=True).transform
        return np.column_stack(project(west + across * (east - west), north - down * (north - south)))

    def people_in(self, shapes: Array, crs: str) -> Array:
        """Pixels are shared out by area. A shape with no data at all gets NaN."""
        zones = gpd.GeoDataFrame(geometry=shapes, crs=crs).to_crs(self.crs)
        source = NumPyRasterSource(self.people, *self.bounds, srs_wkt=self.crs.to_wkt())
        found = exact_extract(source, zones, ["sum", "count"], output="pandas")
        return np.asarray(found["sum"].where(found["count"] > 1e-6))

    def _boxes(self, row: Array, column: Array) -> Array:
        west, south, east, north = self.bounds
        x = np.linspace(west, east, self.people.shape[1] + 1)
        y = np.linspace(north, south, self.people.shape[0] + 1)
        return np.asarray(shapely.box(x[column], y[row + 1], x[column + 1], y[row]))

    def _in(self, crs: str, shapes: Array, pieces: int = 1) -> Array:
        """With `pieces`, long edges bend as they should."""
        shapes = shapely.segmentize(shapes, shapely.length(shapes) / pieces)
        return np.asarray(gpd.GeoSeries(shapes, crs=self.crs).to_crs(crs).to_numpy())


def read_raster(path: Path, window: Bounds | None, crs: str | None = None) -> Raster | None:
    """The part under `window`, which is in degrees; None if it has no data there."""
    try:
        with warnings.catch_warnings(action="ignore"), rasterio.open(path) as file:
            return _read(file, path, window, crs)
    except RasterioError as error:
        raise InputError(f"{path} is not a whole GeoTIFF: {error}") from error


def _read(file: rasterio.DatasetReader, path: Path, window: Bounds | None, crs: str | None) -> Raster | None:
    grid = file.transform
    if file.count != 1:
        raise InputError(f"{path} has {file.count} bands. Give a raster with one: the people in each pixel.")
    if grid.is_identity or not grid.is_rectilinear or grid.a <= 0:
        raise InputError(f"{path} is rotated, or has no place on the earth. Put it north-up with gdalwarp.")
    if not (file.crs or crs):
        raise InputError(f"{path} states no coordinate system. Name it with --crs, such as --crs EPSG:4326.")
    own = CRS(file.crs.to_wkt() if file.crs else crs)
    size = np.array([file.width, file.height])
    start, stop = np.zeros(2, dtype=int), size
    if window:
        west, south, east, north = Transformer.from_crs(4326, own, always_xy=True).transform_bounds(*window)
        corners = np.array([~grid * (west, south), ~grid * (east, north)])
        if not np.isfinite(corners).all():
            return None
        start = np.floor(corners.min(axis=0)).clip(0, size).astype(int)
        stop = np.ceil(corners.max(axis=0)).clip(0, size).astype(int)
    check_limit(f"Over the city, {path}", int((stop - start).prod()), MOST_PIXELS, "pixels", "Give --bbox.")
    if (stop <= start).any():
        return None
    stored = file.read(1, window=Window(*start, *(stop - start)), masked=True, out_dtype="float64")
    people = stored.filled(np.nan) * file.scales[0] + file.offsets[0]
    people[(people < 0) | (people > MOST_PEOPLE_A_PIXEL)] = np.nan
    if np.isnan(people).all():
        return None
    (left, top), (right, bottom) = grid * tuple(start), grid * tuple(stop)
    north_first = np.ascontiguousarray(people if top > bottom else people[::-1])
    return Raster(north_first, (left, min(top, bottom), right, max(top, bottom)), own)
