from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest

import bench
from bench.city.model import City
from bench.entrant import Entrant
from bench.method import Run
from bench.zoning.finding import find_zones
from bench.zoning.profile import zone_profile
from tests.support import command, method


def test_frequency_density_category_factor_and_names():
    counts = np.array([[90, 9, 1], [100, 300, 0], [0, 0, 0]])
    table = zone_profile(counts, np.array([2, 10, 1]), ["shop > fast_food", "home", "rare"])
    assert table["frequency_density"].tolist() == [45, 4.5, 0.5, 10, 30, 0, 0, 0, 0]
    assert table["category_factor"][:3].tolist() == pytest.approx([0.9 / 0.38, 0.09 / 0.618, 0.01 / 0.002])
    assert table["name"][::3].tolist() == ["fast food", "mixed", "No POIs"]


def test_the_command_writes_zones_and_keeps_a_geopackages_other_layers(tmp_path):
    to = tmp_path / "plan.gpkg"
    gpd.GeoDataFrame(geometry=gpd.points_from_xy([1], [2]), crs=4326).to_file(to, layer="mine")
    done = command("zones", "--city", "demo-3000", "--to", to)
    assert done.returncode == 0, done.stderr
    assert {path.name for path in tmp_path.iterdir()} == {
        "plan.gpkg",
        "plan-categories.csv",
        "plan-map.png",
        "plan-curves.png",
    }
    assert set(gpd.list_layers(to)["name"]) == {"mine", "zones"}
    layer = gpd.read_file(to, layer="zones")
    assert (layer["zone"].nunique(), layer["name"].nunique(), layer.crs.to_epsg()) == (5, 5, 32650)
    assert layer.area.sum() == pytest.approx(64e6, rel=0.01)
    assert all(name in done.stdout for name in layer["name"])


def test_a_city_with_nothing_but_oddly_named_pois(town, tmp_path, monkeypatch):
    odd = town.pois["category_1"].map({"food": "=1+1", "homes": r"$\bad$"}).fillna("餐饮")
    bare = City(town.info, town.pois.drop(columns=["category_2", "category_3"]).assign(category_1=odd))
    monkeypatch.setattr("bench.api.zoning.open_city", lambda folder: replace(bare))
    found = bench.zones("demo-300", tmp_path / "z.geojson", "tfidf", k=3)
    layer = gpd.read_file(found.files[0])
    assert (layer.crs.to_epsg(), layer["zone"].nunique()) == (4326, 3)
    assert set(pd.read_csv(found.files[1])["category"]) == {"'=1+1", r"$\bad$", "餐饮"}


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("z.shp", {}, ".gpkg or .geojson"),
        ("z.gpkg", {"k": 1}, "--k"),
        ("z.gpkg", {"method": "constant"}, "not a GeoPackage"),
    ],
)
def test_bad_input_loses_nothing(tmp_path, name, options, message):
    (tmp_path / name).write_text("notes")
    with pytest.raises(bench.InputError, match=message):
        bench.zones("demo-600", tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["notes"]


def test_the_sea_is_no_zone_and_its_islands_are(demo):
    west, south, east, north = demo.view.bounds
    coastal = replace(demo.view, bounds=(west, south, east + 20_000, north), xy=demo.view.xy.copy())
    coastal.xy[0] = east + 10_250, south + 250
    units = find_zones(coastal, Entrant(method("tfidf"), Run()), 3).units
    assert units.areas.sum() == pytest.approx(64e6, rel=0.05)
    assert units.areas[units.locate(coastal.xy[:1])] == 250_000
