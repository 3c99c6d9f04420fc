"""Reads Singapore's sources. docs/cities.md describes them."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import polyline
import shapely
from scipy.spatial import KDTree

from bench.arrays import Array
from bench.city.builtin.worldpop import people_in_cells
from bench.city.catalog import Manifest
from bench.city.info import CityInfo
from bench.city.model import City, assemble
from bench.spatial.grid import CELL_METRES, Grid

POI_LAYER = "poi_osm_sg-2023-01-24/poi_osm_sg-2023-01-24.shp"
# The POIs reach far into Malaysia, and the land-use points end at the border.
REACH_METRES = 300
# A cell wholly on land has about this many points, so 16 or more make it over half known.
POINTS_A_CELL = 31


def build(manifest: Manifest, sources: Path) -> City:
    samples = pd.read_parquet(sources / "landuse.parquet")
    points = gpd.points_from_xy(samples["x"], samples["y"], crs=4326).to_crs(manifest.crs).to_numpy()
    xy, grid = shapely.get_coordinates(points), Grid(manifest.bounds)
    studied = np.bincount(grid.cell_of(xy), minlength=len(grid)) > POINTS_A_CELL / 2
    cells = people_in_cells(sources / "population.tif", manifest)
    return assemble(
        CityInfo(name=manifest.name, crs=manifest.crs, bounds=manifest.bounds),
        _pois(sources, manifest.crs, xy),
        roads=_roads(sources).to_crs(manifest.crs).assign(main=False),
        land_use=pd.DataFrame(
            {"geometry": points, "use": samples["label"], "area": CELL_METRES**2 / POINTS_A_CELL}
        ),
        # The raster has no data for unbuilt land as well as for the sea.
        population=cells[["geometry"]].assign(people=cells["people"].where(studied)),
    )


def _pois(sources: Path, crs: str, land: Array) -> pd.DataFrame:
    found = gpd.read_file(f"/vsizip/{(sources / 'pois.zip').as_posix()}/{POI_LAYER}").to_crs(crs)
    near = KDTree(land).query(found.get_coordinates())[0] <= REACH_METRES
    found = found[near & (found["category"] != "LANDUSE")].drop_duplicates("osm_id")
    return pd.DataFrame(
        {
            "id": found["osm_id"],
            "x": found.geometry.x,
            "y": found.geometry.y,
            "name": found["name"],
            "category_1": found["category"],
            "category_2": found["detail"],
            # Bus stops are named after what stands beside them, so they are context and never asked for.
            "target": found["detail"] != "BUSSTOP",
        }
    )


def _roads(sources: Path) -> gpd.GeoDataFrame:
    rows = pd.read_csv(sources / "roads.csv")
    encoded = rows.loc[rows["osm_source"] == "highway_name", "polyline"].dropna()
    lines = [points for line in encoded if len(points := polyline.decode(line, 5, geojson=True)) > 1]
    owner = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    return gpd.GeoDataFrame(geometry=shapely.linestrings(np.concatenate(lines), indices=owner), crs=4326)
