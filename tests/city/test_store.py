import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from bench.city.model import LAYERS
from bench.city.prepare import prepare
from bench.city.store import open_city, save_city
from bench.errors import InputError


def test_a_city_comes_back_whole_with_odd_names_as_text(town, tmp_path):
    odd = ["", "x", "NA", "None", "7", "🍜", "长" * 500, "=1+1"]
    town = replace(town, pois=town.pois.assign(name=(odd * 100)[:500]))
    save_city(town, tmp_path)
    for layer in LAYERS:
        pd.testing.assert_frame_equal(getattr(open_city(tmp_path), layer), getattr(town, layer))
    assert open_city(tmp_path).view.names[:8].tolist() == odd


def test_a_city_is_prepared_once():
    stamp = (prepare("demo-300") / "city.json").stat().st_mtime_ns
    assert (prepare("DEMO-300") / "city.json").stat().st_mtime_ns == stamp


def test_a_city_from_a_newer_release_is_refused(town, tmp_path):
    save_city(town, tmp_path)
    info = tmp_path / "city.json"
    info.write_text(info.read_text().replace('"format": 1', '"format": 99'))
    with pytest.raises(InputError, match="newer poibench"):
        open_city(tmp_path)


def test_a_prepared_city_trains_without_the_gis_readers():
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["geopandas", "pyogrio", "rasterio", "pyrosm", "pooch"]))
from pathlib import Path
from bench.city.store import open_city
from tests.support import evaluate
city = open_city(Path({str(prepare("demo-600"))!r}))
print(len(evaluate("functional-zone", city, "untrained-gcn").scores.folds))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "10"
