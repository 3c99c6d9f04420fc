"""Real files: the samples, Singapore and New York."""

import numpy as np
import pyogrio
import pytest
import rasterio
import shapely

from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.errors import InputError
from tests.city.importing import build, csv, table
from tests.support import evaluate, task


@pytest.fixture(scope="module")
def samples(mirror):
    if not (mirror.parent / "samples").is_dir():
        pytest.skip("needs the folder `samples` beside POIBENCH_MIRROR")
    return mirror.parent / "samples"


@pytest.fixture(scope="module")
def extract(samples):
    return samples / "las-palmas" / "las-palmas.osm.pbf"


@pytest.fixture(scope="module")
def las_palmas(extract):
    return build(osm=extract)


def test_an_amap_workbook_needs_only_its_datum(samples):
    city, tallies = build(pois=samples / "nanjing" / "医疗_5700+.xlsx", datum="gcj02")
    assert tallies["pois"].read == 5734 == len(city.pois) + tallies["pois"].dropped.total()
    assert ("医疗保健服务", "诊所", "诊所") in city.view.categories.paths


def test_one_extract_gives_four_layers_and_accounts_for_every_row(las_palmas):
    city, tallies = las_palmas
    for name in ("pois", "roads", "barriers", "land_use"):
        assert 0 < len(getattr(city, name)) == tallies[name].read - tallies[name].dropped.total()
    assert 0.02 < city.roads["main"].mean() < 0.2
    assert np.isfinite(evaluate("functional-zone", city, "counts").scores.pooled["kl"])


@pytest.mark.filterwarnings("ignore")
def test_an_extract_is_read_as_gdal_reads_it_and_no_label_is_a_poi(las_palmas, extract):
    city = las_palmas[0]
    nodes = pyogrio.read_dataframe(
        extract, layer="points", where="""other_tags LIKE '%"amenity"=>"pharmacy"%'"""
    )
    ours = city.pois[(city.pois["category_1"] == "amenity") & (city.pois["category_2"] == "pharmacy")]
    places = shapely.multipoints(ours[["x", "y"]].to_numpy())
    assert len(nodes) > 50
    assert nodes.to_crs(city.info.crs).distance(places).max() < 2

    both = "landuse IN ('cemetery', 'religious', 'retail', 'industrial') OR leisure = 'park'"
    tagged = "(amenity IS NOT NULL OR shop IS NOT NULL OR tourism IS NOT NULL OR historic IS NOT NULL)"
    labels = pyogrio.read_dataframe(
        extract, layer="multipolygons", where=f"({both}) AND {tagged}", on_invalid="ignore"
    )
    assert len(labels) > 2
    assert (
        labels.representative_point().to_crs(city.info.crs).distance(shapely.multipoints(city.view.xy)).min()
        > 0.1
    )


def test_an_extract_lends_its_other_layers_to_pois_from_a_file(extract, tmp_path):
    pois = csv(tmp_path / "a.csv", table(crs="EPSG:32628", west=455_000, south=3_107_000))
    city, _ = build(pois=pois, osm=extract)
    assert len(city.pois) == 60
    assert min(len(city.roads), len(city.land_use)) > 100


def test_a_cut_extract_is_refused(extract, tmp_path):
    (tmp_path / "a.osm.pbf").write_bytes(extract.read_bytes()[:1_000_000])
    with pytest.raises(InputError, match=r"not a whole \.osm\.pbf"):
        build(osm=tmp_path / "a.osm.pbf")


@pytest.mark.parametrize(("name", "cells", "classes"), [("singapore", 3122, 64), ("new-york", 3520, 63)])
def test_a_built_in_city_holds_its_sources_people_and_classes(name, cells, classes, mirror):
    city = open_city(prepare(name))
    with rasterio.open(mirror / name / "population.tif") as file:
        assert city.population["people"].sum() == pytest.approx(np.nansum(file.read(1)), rel=1e-3)
    assert len(task("population").units(city).labelled) == cells
    asked = city.pois[city.pois["target"] & (city.pois["name"] != "")]
    assert (asked.value_counts(["category_1", "category_2"]) >= 50).sum() == classes
    assert city.pois["id"].is_unique
    roads = shapely.STRtree(city.view.roads)
    assert np.median(roads.query_nearest(shapely.points(city.view.xy[::40]), return_distance=True)[1]) < 60


def test_singapore_keeps_its_label_and_malaysia_out_of_its_pois(mirror):
    city = open_city(prepare("singapore"))
    assert "LANDUSE" not in set(city.pois["category_1"])
    assert set(city.pois["category_2"][~city.pois["target"]]) == {"BUSSTOP"}
    assert not city.pois["name"].str.contains("JB Sentral").any()
    zones = task("functional-zone").units(city)
    assert np.array_equal(zones.labelled, task("population").units(city).labelled)
    assert len(zones.classes) == 12


def test_new_york_names_its_codes(mirror):
    pois = open_city(prepare("new-york")).pois.set_index("id")
    assert pois.loc["567", ["name", "category_1", "category_2"]].tolist() == [
        "HOLLAND",
        "Transportation Facility",
        "Tunnel",
    ]
    precincts = pois[pois["category_2"] == "NYPD Precinct"]
    assert precincts["name"].str.contains("PRECINCT|PCT").mean() > 0.9
