import json
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

import bench
from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.entrant import Entrant
from bench.method import Run
from bench.spatial.grid import Grid
from tests.support import command, evaluate, method, task

CITY = "demo-1500"


def test_the_score_beside_the_map_is_the_benchmarks(tmp_path):
    done = command("predict", "--city", CITY, "--to", tmp_path / "people.gpkg")
    assert done.returncode == 0, done.stderr
    city, cells = open_city(prepare(CITY)), gpd.read_file(tmp_path / "people.gpkg")
    expected = evaluate("population", city, "strata").scores.pooled["r2"]
    stored = json.loads((tmp_path / "people-score.json").read_text())
    assert (stored["method"], stored["pooled"]["r2"], cells["cv_r2"][0]) == pytest.approx(
        ("strata", expected, expected), abs=1e-3
    )
    np.testing.assert_allclose(cells["truth"], city.population["people"] * 4)
    assert r2_score(cells["truth"], cells["prediction"]) == pytest.approx(cells["cv_r2"][0])
    assert cells["people"].sum() == pytest.approx(city.population["people"].sum(), rel=0.05)
    assert (tmp_path / "people-map.png").read_bytes()[1:4] == b"PNG"


def test_shares_sum_to_one_in_every_cell(tmp_path):
    found = bench.predict(CITY, tmp_path / "use.csv", "context", task="functional-zone")
    table = pd.read_csv(found.files[0])
    shares = table.filter(like="share_")
    assert len(table) == len(open_city(prepare(CITY)).view.grid)
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-6)
    assert (shares.idxmax(axis=1) == "share_" + table["prediction"]).all()
    assert (table["prediction"] == table["truth"]).mean() > 0.8


@pytest.mark.parametrize("side", [500, 1000])
def test_cells_without_a_label_are_predicted_also_from_coarser_units(demo, side):
    units, people = Grid(demo.info.bounds, side), demo.population["people"].to_numpy()
    unit = units.cell_of(demo.view.grid.regions().centres)
    known = np.where(np.arange(len(units)) % 3, np.bincount(unit, people), np.nan)
    city = replace(demo, population=pd.DataFrame({"geometry": units.regions().shapes, "people": known}))
    forecast = task("population").predict(city, Entrant(method("strata"), Run()), "linear")
    blank = forecast.unit_of_cell < 0
    assert (blank == np.isnan(known[unit])).all()
    assert np.corrcoef(forecast.of_cells[blank], people[blank])[0, 1] > 0.8
    assert forecast.of_cells[blank].mean() == pytest.approx(4 * people[blank].mean(), rel=0.15)


def test_a_task_that_cannot_be_mapped_is_refused():
    with pytest.raises(bench.InputError, match="functional-zone, population"):
        bench.predict(CITY, task="clustering")
