"""Reads New York's sources. docs/cities.md describes them."""

from pathlib import Path

import geopandas as gpd
import pandas as pd

from bench.city.builtin.worldpop import people_in_cells
from bench.city.catalog import Manifest
from bench.city.info import CityInfo
from bench.city.model import City, assemble

# `FACILITY_T` counts these from 1, and `FACI_DOM` the kinds of each. The names are the city's own:
# https://github.com/CityOfNewYork/nyc-geo-metadata/blob/main/Metadata/Metadata_PointsOfInterest.md
FACILITIES = {
    "Residential": "Gated Development; Private Development; Public Housing Development; Constituent; Other",
    "Education Facility": (
        "Public Elementary School; Public Junior High-Intermediate-Middle; Public High School; "
        "Private/Parochial Elementary School; Private/Parochial Junior/Middle School; "
        "Private/Parochial High School; Post Secondary Degree Granting Institution; Other; "
        "Public Early Childhood; Public K-8; Public K-12 all grades; Public Secondary School; "
        "Public School Building; Public School Annex; Private/Parochial Early Childhood; "
        "Private/Parochial K-8; Private/Parochial K-12 all grades; Private/Parochial Secondary School"
    ),
    "Cultural Facility": "Center; Library; Theater/Concert Hall; Museum; Other",
    "Recreational Facility": (
        "Park; Amusement Park; Golf Course; Beach; Botanical Garden; Zoo; Recreational Center; Sports; "
        "Playground; Other; Pool; Garden"
    ),
    "Social Services": (
        "Residential Child Care; Day Care Center; Adult Day Care; Nursing Home/Assisted Living Facility; "
        "Homeless shelter; Other"
    ),
    "Transportation Facility": (
        "Bus Terminal; Ferry landing/terminal; Transit/Maintenance Yard; Airport; Heliport; Marina; Pier; "
        "Bridge; Tunnel; Exit/Entrance; Water Navigation; Other"
    ),
    "Commercial": "Center; Business; Market; Hotel/Motel; Restaurant; Other",
    "Government Facility": (
        "Government Office; Court of law; Post Office; Consulate; Embassy; Military; Other"
    ),
    "Religious Institution": "Church; Synagogue; Temple; Convent/Monastery; Mosque; Other",
    "Health Services": "Hospital; Inpatient care center; Outpatient care center/Clinic; Other",
    "Public Safety": (
        "NYPD Precinct; NYPD Checkpoint; FDNY Ladder Company; FDNY Battalion; Correctional Facility; "
        "FDNY Engine Company; FDNY Special Unit; FDNY Division; FDNY Squad; NYPD Other; Other; FDNY Other"
    ),
    "Water": "Island; River; Lake; Stream; Other; Pond",
    "Miscellaneous": "Official Landmark; Point of Interest; Cemetery/Morgue; Other",
}


def build(manifest: Manifest, sources: Path) -> City:
    roads = gpd.read_file(sources / "roads.shp", columns=[]).to_crs(manifest.crs)
    cells = people_in_cells(sources / "population.tif", manifest)
    return assemble(
        CityInfo(name=manifest.name, crs=manifest.crs, bounds=manifest.bounds),
        _pois(sources, manifest.crs),
        roads=roads.assign(main=False),
        population=cells[["geometry"]].assign(people=cells["people"].where(cells["built"])),
    )


def _pois(sources: Path, crs: str) -> pd.DataFrame:
    rows = pd.read_csv(sources / "pois.csv", dtype=str, keep_default_na=False)
    places = gpd.GeoSeries.from_wkt(rows["the_geom"], crs=4326).to_crs(crs)
    facility = rows["FACILITY_T"].map({str(code): name for code, name in enumerate(FACILITIES, 1)})
    kinds = {
        (name, str(code)): kind
        for name, listed in FACILITIES.items()
        for code, kind in enumerate(listed.split("; "), 1)
    }
    return pd.DataFrame(
        {
            "id": rows["PLACEID"],
            "x": places.x,
            "y": places.y,
            "name": rows["NAME"],
            "category_1": facility,
            # The list uses one code that its metadata does not name.
            "category_2": [
                kinds.get(pair, f"Code {pair[1]}") for pair in zip(facility, rows["FACI_DOM"], strict=True)
            ],
            "target": True,
        }
    )
