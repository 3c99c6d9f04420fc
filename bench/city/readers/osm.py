"""POIs, roads, barriers and land use from one OpenStreetMap extract."""

import warnings
from collections.abc import Mapping
from functools import reduce
from pathlib import Path

import geopandas as gpd
import pandas as pd

from bench.city.limits import MOST_ROWS, MOST_TABLE_BYTES, check_limit
from bench.city.readers.cells import texts
from bench.city.readers.roads import classed_roads
from bench.city.tally import Tally
from bench.errors import InputError
from bench.spatial.grid import Bounds

# An object with several of these takes its category from the first, as in Beijing.
POI_KEYS = ("amenity", "shop", "tourism", "office", "healthcare", "historic", "public_transport")
LAND_KEYS = ("landuse", "leisure", "natural")
LAND_USES = {
    "residential": ("residential",),
    "commercial": ("commercial", "retail"),
    "industrial": ("industrial", "port", "quarry"),
    "transport": ("railway",),
    "public": ("military", "governmental", "civic_admin", "education", "religious"),
    "green": (
        *("park", "garden", "golf_course", "recreation_ground", "village_green", "cemetery"),
        *("forest", "wood", "grass", "grassland", "scrub", "heath"),
    ),
    "water": ("water", "reservoir", "basin", "river", "riverbank"),
    "farm": (
        *("farmland", "farmyard", "orchard", "vineyard", "meadow", "allotments"),
        "greenhouse_horticulture",
    ),
    "undeveloped": ("construction", "brownfield", "greenfield"),
}
USE_OF_TAG = {tag: use for use, tags in LAND_USES.items() for tag in tags}
BARRIERS = {"railway": ["rail"], "waterway": ["river", "canal"]}
TAGS = [*POI_KEYS, *LAND_KEYS, *BARRIERS, "highway", "name"]
LABEL = "a land-use label"


def read_osm(path: Path, window: Bounds | None, tallies: Mapping[str, Tally]) -> dict[str, gpd.GeoDataFrame]:
    """The layers that have a tally. An object that is a land-use label is in no other layer."""
    objects = _objects(path, window)
    tags = pd.DataFrame({key: texts(objects[key]) if key in objects else "" for key in TAGS}, objects.index)
    tags = tags.mask(tags == "no", "").assign(name=tags["name"])
    is_area, is_line = (objects.geom_type.str.endswith(kind) for kind in ("Polygon", "LineString"))
    use = reduce(pd.Series.fillna, (tags[key].map(USE_OF_TAG).astype("str") for key in LAND_KEYS))
    is_label = use.notna() & is_area & ("land_use" in tallies)

    top = (tags[list(POI_KEYS)] != "").idxmax(axis=1)
    value = pd.Series(tags.to_numpy()[range(len(tags)), tags.columns.get_indexer(top)], tags.index)
    ids = objects["id"].astype(str)
    shapes = objects[["geometry"]]
    pois = shapes.assign(
        name=tags["name"],
        category_1=top,
        category_2=value.str.split(";").str[0].str.strip(),
        category_3="",
        source=str(path),
        datum="wgs84",
        osm_id=ids,
    )
    layers = {
        "pois": pois[value != ""],
        "roads": shapes.assign(kind=tags["highway"])[(tags["highway"] != "") & is_line],
        "barriers": shapes[tags[list(BARRIERS)].isin(BARRIERS).any(axis=1) & is_line],
        "land_use": shapes.assign(use=use, osm_id=ids)[is_label],
    }
    for name, tally in tallies.items():
        tally.read += len(layers[name])
        check_limit(path, len(layers[name]), MOST_ROWS, name.replace("_", " "), "Give --bbox.")
        if name != "land_use":
            layers[name] = tally.drop(layers[name], is_label[layers[name].index], LABEL)
    if "roads" in tallies:
        layers["roads"] = classed_roads(layers["roads"], tallies["roads"])
    return {name: layers[name] for name in tallies if len(layers[name])}


def _objects(path: Path, window: Bounds | None) -> gpd.GeoDataFrame:
    from pyrosm import OSM

    check_limit(path, path.stat().st_size, MOST_TABLE_BYTES, "bytes", "Take a smaller extract.")
    wanted = {
        **dict.fromkeys([*POI_KEYS, "highway"], True),
        **{key: list(USE_OF_TAG) for key in LAND_KEYS},
        **BARRIERS,
    }
    try:
        with warnings.catch_warnings(action="ignore"):
            extract = OSM(
                str(path),
                window and list(window),
                keep_metadata=False,
                complete_relations=True,
                progress=False,
            )
            objects = extract.get_data_by_custom_criteria(wanted, tags_as_columns=TAGS, keep_other_tags=False)
    except MemoryError:
        raise
    # A damaged file fails in protobuf, zlib or pyrosm itself, with errors that share no base.
    except Exception as error:
        raise InputError(f"{path} is not a whole .osm.pbf file: {error}") from error
    finally:
        OSM.clear_cache(path)
    if objects is None or objects.empty:
        raise InputError(f"{path} holds nothing{' around the POIs or in --bbox' if window else ''}.")
    return objects[~(objects.geometry.isna() | objects.is_empty)].reset_index(drop=True)
