import json

import numpy as np
import pandas as pd
import pytest

import bench
from bench import registry
from bench.cli.options import parse_grid
from bench.runner.overrides import distribute
from bench.runner.study import read_study
from tests.support import command, trainings, write_method

CITY = "demo-600"


@pytest.mark.parametrize("name", registry.studies())
def test_a_shipped_study_is_valid_and_holds_the_defaults(name):
    study = read_study(name)
    files = [*map(registry.find_method, study.method), *map(registry.find_task, study.task)]
    changes = [distribute(point.settings, files) for point in study.points()]
    assert len({json.dumps(change) for change in changes}) == len(changes)
    assert name == "kde-mgae-clusters" or not all(any(change.values()) for change in changes)


def test_a_grid_gives_the_scores_of_plain_runs_and_leaves_the_default_alone(tmp_path):
    path = write_method(tmp_path)
    line = ["--task=population", f"--city={CITY}", "--seeds=2", "--jobs=1", "--json"]
    rows = json.loads(command("sweep", path, "--set=width=1,2,3", *line, cwd=tmp_path).stdout)
    assert [(row["settings"]["width"], row["reference"]) for row in rows] == [
        ("1", False),
        ("2", True),
        ("3", False),
    ]
    [default] = json.loads(command("run", f"--method={path}", *line, cwd=tmp_path).stdout)
    assert (default["metrics"], default["settings"], len(trainings(path))) == (rows[1]["metrics"], {}, 6)
    assert {file.suffix for file in (tmp_path / "runs/sweeps").iterdir()} == {".csv", ".md", ".tex", ".png"}
    shown = [
        len(bench.results(city=CITY, out=tmp_path / "runs", all_settings=every)) for every in (False, True)
    ]
    assert shown == [1, 3]
    table = pd.read_csv(next(tmp_path.rglob("*.csv")))
    assert list(table["r2"]) == pytest.approx([row["metrics"]["r2"]["mean"] for row in rows], rel=1e-5)


def test_a_study_file_crosses_variants_with_a_tasks_settings(tmp_path):
    write_method(tmp_path)
    text = f"Method = 'mine.py'\r\ntask = 'clustering'\r\ncity = '{CITY}'\r\nseeds = 1\r\n"
    text += "[grid]\r\nclustering.k = [2, 6]\r\n[variants]\r\n'$a_b$' = {}\r\nwide = { width = 9 }"
    (tmp_path / "study.toml").write_bytes(text.encode("utf-8-sig"))
    found = bench.sweep(tmp_path / "study.toml", out=tmp_path, jobs=1)
    assert found.table[["clustering.k", "variant"]].values.tolist() == [
        [2, "$a_b$"],
        [2, "wide"],
        [6, "$a_b$"],
        [6, "wide"],
    ]
    assert found.table["kappa"].nunique() == 4
    assert found.files[-1] == tmp_path / "sweeps/study.png"


def test_commas_inside_a_list_do_not_part_values():
    assert parse_grid(["scales=[1, 2],[3]", "a = x, y,"]) == {"scales": [[1, 2], [3]], "a": ["x", "y"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("grid = 3", "grid"),
        ("gird = {}", "gird"),
        ("[grid\n", "not TOML"),
        ("[grid]\ndimension = [8]", "2 to 1000"),
        (f"[grid]\ndimension = {list(range(1, 1002))}", "1,001"),
        ("[grid]\ndimension = [8, 9]\n[variants]\na = { random.dimension = 3 }", "twice"),
        ("[grid]\ndimension = [8, -1]", "dimension=-1"),
    ],
)
def test_a_bad_study_is_refused_before_anything_runs(tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(bench.InputError, match=message):
        bench.sweep(tmp_path / "study.toml", "population", CITY, "random", out=tmp_path / "runs")
    assert not (tmp_path / "runs").exists()


def test_an_option_replaces_the_studys_setting_however_it_is_spelt_and_numpy_will_do(tmp_path):
    path = write_method(tmp_path)
    path.write_text(path.read_text().replace("width", "Full_Width"))
    (tmp_path / "study.toml").write_text("method = 'mine.py'\nseeds = 1\n[grid]\nfull_width = [7, 8, 9]")
    found = bench.sweep(
        tmp_path / "study.toml", "population", CITY, grid={"mine.full-width": np.arange(1, 3)}, out=tmp_path
    )
    assert (list(found.table["mine.full-width"]), found.table["r2"].nunique()) == ([1, 2], 2)
