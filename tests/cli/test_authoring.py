"""From `new` to a rank among the published results, and the ways in for outside code and vectors."""

import json
import os
import shutil

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bench
from bench.report.published import SHIPPED, published_boards
from tests.support import GOOD, command, write_method

CITY = "demo-1500"


@pytest.mark.parametrize("role", ["poi", "region", "annotator"])
def test_a_new_method_is_short_passes_the_checks_and_learns(tmp_path, role):
    path = bench.new(tmp_path / "my-idea", role)
    assert len(path.read_text().splitlines()) < 30
    assert bench.check(path)["passed"].all()
    task = "annotation" if role == "annotator" else "population"
    table = bench.run(task, CITY, [path, "constant"], seeds=1, jobs=1, out=tmp_path)
    assert list(table["method"]) == ["my-idea", "constant"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("a b", "a letter, then"), ("maskpoi", "built in"), ("numpy", "hide"), ("old", "exists")],
)
def test_new_refuses_a_name_that_would_do_harm(tmp_path, name, message):
    (tmp_path / "old.py").write_text("mine")
    with pytest.raises(bench.InputError, match=message):
        bench.new(tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.py", "mine")]


@pytest.mark.parametrize(
    ("line", "check", "problem"),
    [
        ("return city.xy[1:]", "right shape", "expected 500 rows"),
        ("return city.xy * np.nan", "finite", "NaN"),
        ("return np.random.default_rng().random((len(city), 2))", "same seed", "differ"),
        ("return city.xy + city.xy[5]", "one POI", "IndexError"),
        ("return np.hstak(city.xy)", "right shape", "hstak"),
        ("return np.eye(len(city.categories))[city.categories.codes]", "right shape", "line 13"),
        (f"from bench.city.store import open_city; {GOOD}", "imports no labels", "bench.city.store"),
        ("return globals().setdefault(len(city), city.categories.codes[:, None])", "leaks", "gives away"),
        ("pass\nraise ImportError('no luck')", "loads", "no luck"),
    ],
)
def test_check_explains_each_kind_of_failure(tmp_path, line, check, problem):
    found = bench.check(write_method(tmp_path, line=line))
    failure = found[~found["passed"] & found["check"].str.contains(check)].iloc[0]
    assert problem in failure["problem"]
    assert failure["advice"]
    assert check != "right shape" or (~found["passed"]).sum() == 1


def test_check_exits_1_on_a_failure_and_keeps_prints_out_of_json(tmp_path):
    done = command("check", write_method(tmp_path, line="return city.xy + city.xy[5]"), "--json")
    assert done.returncode == 1
    assert {row["passed"] for row in json.loads(done.stdout)} == {True, False}


def test_an_installed_package_registers_a_method_without_being_imported(tmp_path):
    (package := tmp_path / "site/lab").mkdir(parents=True)
    (package / "__init__.py").write_text("open('imported', 'w')")
    (package / "power.py").write_text("POWER = 1")
    write_method(package, "idea", "from lab.power import POWER; return city.xy ** POWER")
    (info := tmp_path / "site/lab-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: lab\nVersion: 1")
    (info / "entry_points.txt").write_text(
        "[poibench.methods]\nlab_idea = lab.idea\nbroken = no.such\ngae = lab.idea"
    )
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(package.parent)}}

    listed = command("list", "methods", **options)
    assert "lab-idea" in listed.stdout
    assert listed.stderr.count("is left out") == 2
    assert not (tmp_path / "imported").exists()
    line = ["run", "--task=population", f"--city={CITY}", "--method=lab-idea", "--seeds=1"]
    assert command(*line, **options).returncode == 0
    (package / "power.py").write_text("POWER = 2")
    assert "0 runs are done" in command(*line, "--dry-run", **options).stdout


def test_embedded_vectors_score_as_their_method_does_in_any_order(tmp_path):
    for name in ("random", "context"):
        table = bench.embed(CITY, tmp_path / f"{name}.parquet", name)
        assert list(pd.read_parquet(tmp_path / f"{name}.parquet")) == ["id", "vector"]
        table.sample(frac=1, random_state=0).to_parquet(tmp_path / f"{name}.parquet")
    methods = ["random", "context", *tmp_path.glob("*.parquet")]
    found = bench.run(["population", "annotation"], CITY, methods, seeds=1, out=tmp_path).set_index(
        ["task", "method"]
    )
    for name in ("random", "context"):
        assert found["r2"]["population", f"{name}.parquet"] == pytest.approx(found["r2"]["population", name])
        assert found["status"]["annotation", f"{name}.parquet"] == "skipped"


def with_vector(table, vector):
    return table.assign(vector=[vector, *table["vector"][1:]])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table: table[3:], "3 of the city's 1,500 POIs are missing"),
        (lambda table: pd.concat([table, table[:2]]), "2 ids are repeated"),
        (lambda table: table.assign(id=["x", *table["id"][1:]]), "1 ids are not the city's"),
        (lambda table: with_vector(table, [np.nan, 1]), "1 vectors hold NaN"),
        (lambda table: with_vector(table, [1.0]), "1 vectors are not 2 long"),
        (lambda table: with_vector(table, None), "1 vectors are empty"),
        (lambda table: table.assign(vector="1,2"), "a list of numbers"),
        (lambda table: table.rename(columns={"id": "key"}), "needs the columns id and vector"),
        (lambda table: table[:0], "1,500 POIs are missing|a list of numbers"),
    ],
)
def test_vectors_that_do_not_fit_are_refused_with_counts(tmp_path, spoil, message):
    table = pd.DataFrame({"id": np.arange(1500).astype(str), "vector": [[1.0, 2.0]] * 1500})
    spoil(table).to_parquet(tmp_path / "v.parquet")
    with pytest.raises(bench.InputError, match=message):
        bench.run("population", CITY, tmp_path / "v.parquet", out=tmp_path / "runs")
    assert not (tmp_path / "runs").exists()


def test_an_export_has_no_labels_and_its_ids_come_back_as_numbers_too(tmp_path):
    files = bench.export(CITY, tmp_path / "city")
    assert {path.stem for path in files} == {"pois", "roads", "barriers", "cells", "about"}
    pois = gpd.read_parquet(files[0])
    assert np.allclose(pois.to_crs(4326).geometry.x, pois["lon"])
    pd.DataFrame({"ID": pois["id"].astype(int), "Vector": list(pois[["x", "y"]].to_numpy())}).to_parquet(
        tmp_path / "v.parquet"
    )
    assert bench.run("population", CITY, tmp_path / "v.parquet", seeds=1, out=tmp_path)["status"][0] == "ok"
    with pytest.raises(bench.InputError, match="in use"):
        bench.export(CITY, tmp_path / "city")


def test_compare_is_the_corrected_t_test_on_published_folds_and_runs_nothing(beijing, tmp_path, monkeypatch):
    monkeypatch.setattr("bench.api.running.is_edited", lambda path: False)
    row = bench.compare("context", "maskpoi", "population", "beijing", out=tmp_path).iloc[0]
    entries = {entry.method: entry for entry in published_boards(SHIPPED, "beijing", "population")[0].entries}
    folds = [
        np.mean(
            [[fold.metrics["r2"] for fold in record.scores.folds] for record in entries[name].records], axis=0
        )
        for name in ("context", "maskpoi")
    ]
    gaps = folds[0] - folds[1]
    spread = stats.t(9, gaps.mean(), np.sqrt(gaps.var(ddof=1) * (1 / 10 + 1 / 9)))
    assert (row["low"], row["high"], row["p"]) == pytest.approx((*spread.interval(0.95), 2 * spread.cdf(0)))
    assert row["verdict"] == "better"
    assert not list(tmp_path.iterdir())

    monkeypatch.setattr("bench.api.running.is_edited", lambda path: path.stem == "counts")
    row = bench.compare("counts", "maskpoi", "population", "beijing", seeds=1, out=tmp_path).iloc[0]
    assert (row["first_published"], row["second_published"]) == (False, True)


@pytest.mark.parametrize(
    "about", ['ABOUT = A(home=("population"))', 'ABOUT: A = A(cost="5")', "ABOUT = A(paper=3)"]
)
def test_a_slip_in_about_is_named_at_once(tmp_path, about):
    (tmp_path / "mine.py").write_text(about)
    with pytest.raises(bench.InputError, match="of the right type"):
        bench.check(tmp_path / "mine.py")


def test_a_method_is_ranked_among_the_published_then_submitted_and_verified(beijing, tmp_path):
    shutil.copytree(
        SHIPPED / "results/beijing/population", tmp_path / "leaderboards/results/beijing/population"
    )
    published = sorted(bench.results("population", "beijing")["r2"], reverse=True)
    bench.new(tmp_path / "mine", "region")
    line = ["--task=population", "--city=beijing", "--method=mine.py"]
    [row] = json.loads(command("run", *line, "--json", cwd=tmp_path).stdout)
    assert row["published"]["rank"] == 1 + sum(score > row["metrics"]["r2"]["mean"] for score in published)
    assert row["published"]["entries"] == len(published) + 1
    assert all(name in command("run", *line, cwd=tmp_path).stdout for name in ("mine ◂", "maskpoi"))

    assert "Name its file" in command("submit", cwd=tmp_path).stderr
    assert "methods/mine.py" in command("submit", *line, cwd=tmp_path).stdout
    assert command("leaderboard", "--check", cwd=tmp_path).returncode == 0
    assert command("verify", *line, "--seeds=1", cwd=tmp_path).returncode == 0
    (tmp_path / "mine.py").write_text((tmp_path / "mine.py").read_text().replace("= 1000", "= 100"))
    assert "mine.py has changed" in command("leaderboard", "--out=runs", cwd=tmp_path).stdout
    changed = command("verify", *line, "--seeds=1", cwd=tmp_path)
    assert (changed.returncode, "is published" in changed.stdout) == (1, True)
    assert "not installed" in bench.verify(method="mine", boards=tmp_path / "leaderboards")["reason"][0]


def test_published_entries_are_reproduced(beijing):
    found = bench.verify(
        ["population", "annotation"], "beijing", ["context", "ngram"], seeds=1, tolerance=0.005
    )
    assert list(found["passed"]) == [True] * 4
