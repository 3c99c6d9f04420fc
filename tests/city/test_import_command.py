"""`add-city` as a whole: its summary, map and manifest, its limits, and what a failure leaves."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.image import imread
from typer.testing import CliRunner

import bench
from bench.city.catalog import find_manifest
from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.cli import app
from bench.errors import InputError
from bench.runner.execute import execute
from bench.runner.plan import Request, plan
from tests.city.importing import SIDE, SOUTH, WEST, build, csv, layer, raster, squares, table
from tests.support import evaluate


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("POIBENCH_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def pois(tmp_path):
    (tmp_path / "data").mkdir()
    return csv(tmp_path / "data" / "pois.csv", table())


@pytest.fixture
def no_map(monkeypatch):
    monkeypatch.setattr("bench.api.adding.draw_city", lambda city: b"")


def contents(folder):
    return {
        path: path.is_file() and path.read_bytes() for path in folder.rglob("*") if path.suffix != ".lock"
    }


def test_one_command_makes_a_city_that_is_listed_drawn_and_scored(pois, own_home, monkeypatch):
    monkeypatch.chdir(pois.parent)
    csv(pois, table().iloc[[*range(60), 7]])
    raster("p.tif", np.arange(1600, dtype="float32").reshape(40, 40), WEST, SOUTH + SIDE, 100)
    layer("l.gpkg", squares(2000), use=["$x_$", "居住", "\x1b[2Jwater", "green"])
    flags = ["--pois", "pois.csv", "--population", "p.tif", "--land-use", "l.gpkg"]
    done = CliRunner().invoke(app, ["add-city", "Lyon", *flags], catch_exceptions=False)
    for fact in (
        "POIs: 61 read, 60 kept\n  1 dropped: a duplicate",
        "categories by level: 2 > 3 > 3",
        "1,279,200 people in 64 cells",
        "functional-zone, population",
        "$x_$",
    ):
        assert fact in done.stdout
    assert "\x1b" not in done.stdout
    picture = imread(own_home / "cities/lyon/map.png")
    assert (np.abs(picture[..., :3] * 255 - (178, 24, 43)).max(axis=2) < 2).sum() > 60
    assert "lyon" in [city["name"] for city in bench.list_cities()]
    assert evaluate("population", open_city(prepare("LYON")), "coordinates").scores.pooled["r2"] > 0.5


@pytest.mark.usefixtures("no_map")
def test_a_task_without_its_layer_is_skipped_with_the_reason(pois, tmp_path):
    added = bench.add_city("lyon", pois=pois)
    assert "population" not in added.tasks
    assert "population needs --population" in str(added)
    request = Request(tasks=["population"], cities=["lyon"], methods=["counts"], seeds=1, out=tmp_path)
    assert [(run.status, run.reason) for run in execute(plan(request), request)] == [
        ("skipped", "lyon has no population layer")
    ]
    with pytest.raises(InputError, match="Unknown city 'lyon'"):
        find_manifest("lyon")


@pytest.mark.usefixtures("no_map")
def test_a_prepared_city_opens_without_the_readers(pois):
    bench.add_city("lyon", pois=pois)
    script = (
        "import json, sys; from bench.city.prepare import prepare; from bench.city.store import open_city;"
        "print(json.dumps([len(open_city(prepare('lyon')).view), *sys.modules]))"
    )
    count, *loaded = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert count == 60
    assert not {"geopandas", "pyogrio", "rasterio", "pyrosm", "python_calamine", "matplotlib"} & set(loaded)


@pytest.mark.usefixtures("no_map")
def test_a_manifest_can_be_edited_and_built_again(pois):
    first = bench.add_city("lyon", pois=pois)
    edited = first.manifest.read_text("utf-8") + "# the centre\nbbox = [4.81, 45.74, 4.84, 45.76]\n"
    first.manifest.write_text(edited, "utf-8")
    with pytest.raises(InputError, match="has changed since"):
        prepare("lyon")
    second = bench.add_city(first.manifest)
    assert 0 < len(open_city(prepare("lyon")).pois) < 60
    assert second.info.version != first.info.version
    assert second.manifest.read_text("utf-8") == edited

    first.manifest.write_text(edited + "poi = 'a.csv'\n", "utf-8")
    with pytest.raises(InputError, match=r"lyon\.toml: poi = 'a\.csv': no such key"):
        bench.add_city(first.manifest)


@pytest.mark.usefixtures("no_map")
def test_a_shared_manifest_builds_the_same_city_beside_its_files(pois, tmp_path):
    first = bench.add_city("lyon", pois=pois, category_column="type", bbox=(4.81, 45.74, 4.84, 45.76))
    elsewhere = pois.parent.rename(tmp_path / "elsewhere")
    second = bench.add_city(shutil.copy(first.manifest, elsewhere / "里昂.toml"))
    assert (second.info.name, second.info.version) == ("里昂", first.info.version)


@pytest.mark.usefixtures("no_map")
@pytest.mark.parametrize("name", ["lyon", "new"])
def test_a_failed_import_leaves_nothing_and_damages_nothing(name, pois, own_home, monkeypatch):
    bench.add_city("lyon", pois=pois)
    before = contents(own_home)
    with pytest.raises(InputError, match="holds no lines"):
        bench.add_city(name, pois=pois, roads=pois)
    assert contents(own_home) == before

    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("bench.city.store.write_text", full_disk)
    with pytest.raises(OSError, match="No space"):
        bench.add_city(name, pois=pois, bbox="4.81,45.74,4.84,45.76")
    assert contents(own_home) == before


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("beijing", {}, "built in"),
        ("demo-500", {}, "built in"),
        ("all", {}, "built in"),
        ("../up", {}, "letters, digits"),
        ("missing.toml", {}, "Cannot read"),
        ("a", {"pois": ()}, "needs POIs"),
        ("a", {"roads": "nowhere.shp"}, "There is no"),
        ("a", {"bbox": "1,2,3"}, "four numbers"),
        ("a", {"bbox": "31,118,32,119"}, "longitude comes first"),
        ("a", {"bbox": "0,40,9,49"}, "limit is 300 km"),
        ("a", {"crs": "mars"}, "--crs"),
        ("a", {"encoding": "klingon"}, "--encoding"),
        ("a", {"datum": "nad27"}, "--datum"),
        ("a", {"category_column": list("abcd")}, "at most 3"),
        ("a", {"land_use_column": "use"}, "--land-use, and there are none"),
    ],
)
def test_bad_usage_is_refused_with_the_cause(name, flags, cause, pois, own_home):
    with pytest.raises(InputError, match=cause):
        bench.add_city(name, **{"pois": pois, **flags})
    assert not own_home.exists()


def test_too_many_rows_are_refused_before_any_is_parsed(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"type,x,y\n" + b'"\n' * 5_000_001)
    with pytest.raises(InputError, match="5,000,001 rows, and the limit is 5,000,000"):
        build(pois=tmp_path / "a.csv")


def test_a_column_of_ids_is_no_category(tmp_path):
    with pytest.raises(InputError, match=r"10,001 categories.*--category-column"):
        build(pois=csv(tmp_path / "a.csv", table(10_001)), category_column="name")
