"""Small source files, and a quick way to import them."""

import geopandas as gpd
import numpy as np
import pandas as pd
import rasterio
import shapely
from pyproj import Transformer

from bench.city.own.build import build_city
from bench.city.own.recipe import Recipe

# A 4 km square in Lyon, on the corners of whole cells.
UTM, WEST, SOUTH, SIDE = "EPSG:32631", 640_000, 5_066_000, 4000
KINDS = [("餐饮服务", "中餐厅", "火锅店"), ("餐饮服务", "咖啡厅", "咖啡厅"), ("购物服务", "超级市场", "超市")]


def build(**flags):
    return build_city("town", Recipe.of(flags))


def city_of(**flags):
    return build(**flags)[0]


def table(count=60, crs=UTM, west=WEST, south=SOUTH):
    """POIs all over the square, the first four in its corners."""
    offsets = np.random.default_rng(1).uniform(10, SIDE - 10, (count, 2))
    offsets[:4] = [(10, 10), (10, SIDE - 10), (SIDE - 10, 10), (SIDE - 10, SIDE - 10)]
    return table_at(offsets + np.array([west, south]), crs)


def table_at(xy, crs):
    lon, lat = Transformer.from_crs(crs, 4326, always_xy=True).transform(*xy.T)
    return pd.DataFrame(
        {
            "name": [f"南京老店{index}号" for index in range(len(xy))],
            "type": [";".join(KINDS[index % 3]) for index in range(len(xy))],
            "lng": lon.round(7),
            "lat": lat.round(7),
        }
    )


def as_points(rows):
    return gpd.GeoDataFrame(
        rows.drop(columns=["lng", "lat"]), geometry=gpd.points_from_xy(rows["lng"], rows["lat"]), crs=4326
    )


def csv(path, rows, **options):
    rows.to_csv(path, **{"index": False, **options})
    return path


def layer(path, shapes, crs=UTM, **columns):
    gpd.GeoDataFrame(columns, geometry=list(shapes), crs=crs).to_file(path)
    return path


def box(left, bottom, right, top):
    """In metres from the square's south-west corner."""
    return shapely.box(WEST + left, SOUTH + bottom, WEST + right, SOUTH + top)


def squares(side):
    return [box(x, y, x + side, y + side) for x in range(0, SIDE, side) for y in range(0, SIDE, side)]


def raster(path, people, west, north, pixel, crs=UTM, nodata=None):
    height, width = people.shape
    grid = rasterio.Affine(pixel, 0, west, 0, -pixel, north)
    with rasterio.open(path, "w", "GTiff", width, height, 1, crs, grid, people.dtype, nodata) as file:
        file.write(people, 1)
    return path


def paths_of(city):
    return set(city.view.categories.paths)
