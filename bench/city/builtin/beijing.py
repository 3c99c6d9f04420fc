"""Reads Beijing's sources. docs/cities.md describes them."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from bench.city.builtin.graphhopper import read_roads
from bench.city.catalog import Manifest
from bench.city.info import CityInfo
from bench.city.model import City, assemble

# An object that is in several files takes its category from the first.
POI_FILES = ("amenity", "shop", "tourism", "office", "healthcare", "historic", "public_transport")
LAND_USES = {
    "residential": ("residential",),
    "commercial": ("commercial", "retail"),
    "industrial": ("industrial",),
    "transport": ("railway",),
    "public": ("military", "governmental", "civic_admin"),
    "green": ("park", "forest", "grass"),
    "water": ("water",),
    "farm": ("farmland", "orchard", "farmyard"),
    "undeveloped": ("construction", "brownfield"),
}
BARRIERS = ("rail", "river", "canal")
MAIN_ROAD_KMH = 65
PIXELS_PER_DEGREE = 120


def build(manifest: Manifest, sources: Path) -> City:
    def shapes(*names: str) -> gpd.GeoDataFrame:
        frames = [gpd.read_file(sources / f"{name}.shp", columns=["type"]) for name in names]
        return pd.concat(frames, ignore_index=True).to_crs(manifest.crs)

    roads = read_roads(sources).to_crs(manifest.crs)
    barriers, land = shapes("railways", "waterways"), shapes("landuse", "natural")
    land["use"] = land["type"].map({kind: use for use, kinds in LAND_USES.items() for kind in kinds})
    return assemble(
        CityInfo(name=manifest.name, crs=manifest.crs, bounds=manifest.bounds),
        _pois(sources, manifest.crs),
        roads=roads.assign(main=roads["speed"] >= MAIN_ROAD_KMH)[["geometry", "main"]],
        barriers=barriers.loc[barriers["type"].isin(BARRIERS), ["geometry"]],
        land_use=land[["geometry", "use"]].dropna(),
        population=_population(sources, manifest),
    )


def _pois(sources: Path, crs: str) -> pd.DataFrame:
    columns = ["element_type", "osmid", "name", "category", "geometry"]
    frames = [gpd.read_parquet(sources / f"{top}.parquet", columns).assign(top=top) for top in POI_FILES]
    found = pd.concat(frames, ignore_index=True).drop_duplicates(["element_type", "osmid"]).to_crs(crs)
    places = found.representative_point()
    return pd.DataFrame(
        {
            "id": found["element_type"] + "/" + found["osmid"].astype(str),
            "x": places.x,
            "y": places.y,
            "name": found["name"],
            "category_1": found["top"],
            "category_2": found["category"],
            # A platform and its stop share a name, so these are context and never asked for.
            "target": found["top"] != "public_transport",
        }
    )


def _population(sources: Path, manifest: Manifest) -> pd.DataFrame:
    """WorldPop's own pixels. Each row of the file samples one, and gives the whole pixel's people."""
    samples = pd.read_csv(sources / "population.csv")
    lat, lon = (
        samples["WGS84 coordinate"].str.strip("()").str.split(",", expand=True).astype(float).T.to_numpy()
    )
    column = np.floor(lon * PIXELS_PER_DEGREE + 0.1).astype(int)
    row = np.floor(lat * PIXELS_PER_DEGREE + 0.05).astype(int)
    everywhere = pd.MultiIndex.from_product([range(axis.min(), axis.max() + 1) for axis in (column, row)])
    people = samples["population (unit)"].groupby([column, row]).median().reindex(everywhere)
    corners = everywhere.to_frame().to_numpy().T - np.array([[0.1], [0.05]])
    boxes = shapely.box(*corners / PIXELS_PER_DEGREE, *(corners + 1) / PIXELS_PER_DEGREE)
    pixels = gpd.GeoDataFrame({"people": people.to_numpy()}, geometry=boxes, crs=4326).to_crs(manifest.crs)
    return pd.DataFrame(pixels[pixels.within(shapely.box(*manifest.bounds))]).reset_index(drop=True)
