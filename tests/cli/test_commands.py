import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import bench
from bench import registry
from tests.support import command

RUN = ["run", "--task", "population", "--city", "demo-600"]


@pytest.mark.parametrize(
    ("kind", "name"), [("tasks", "population"), ("methods", "maskpoi"), ("cities", "beijing")]
)
def test_list(kind, name):
    assert name in [row["name"] for row in json.loads(command("list", kind, "--json").stdout)]
    assert name in command("list", kind).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "maskpio"}, "Did you mean 'maskpoi'"),
        ({"method": "absent.py"}, "no method file"),
        ({"task": "people"}, "Unknown task 'people'"),
        ({"city": "../beijing"}, "Unknown city"),
        ({"seeds": 0}, "--seeds takes 1 to"),
        ({"probe": "forest"}, "Unknown probe"),
        ({"method": "maskpoi", "settings": {"epoch": 3}}, "Did you mean 'epochs'"),
        ({"method": "maskpoi", "settings": {"edge_mask": "1.5"}}, "edge_mask=1.5 for maskpoi"),
        ({"method": "maskpoi", "settings": {"learning_rate": "inf"}}, "finite"),
        ({"method": "maskpoi", "settings": {"edge_mask": 0, "feature_mask": 0}}, "cannot both be 0"),
        ({"method": "counts", "settings": {"gae.epochs": 3}}, "Unknown method or task 'gae'"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, arguments, message):
    with pytest.raises(bench.InputError, match=message):
        bench.run(**{"task": "population", "city": "demo-600", "out": tmp_path} | arguments)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["--set", "epochs"], "KEY=VALUE"),
        (["--method", "counts", "--out", "file"], "file"),
        (["--method", "broken.py"], "broken.py, line 1"),
        pytest.param(
            ["--device", "cuda"], "GPU", marks=pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU")
        ),
    ],
)
def test_bad_usage_exits_2_without_a_traceback(tmp_path, extra, message):
    (tmp_path / "file").touch()
    (tmp_path / "broken.py").write_text("def (")
    done = command(*RUN, *extra, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_the_main_job_runs_from_a_wheel_beside_the_users_own_tasks_and_methods(tmp_path):
    root, site, work = Path(__file__).parents[2], tmp_path / "site", tmp_path / "work"
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, root], check=True
    )
    wheel = next(tmp_path.glob("*.whl"))
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, wheel], check=True
    )
    assert {path.name for path in site.iterdir() if "." not in path.name} == {"bench", "bin"}
    (work / "methods").mkdir(parents=True)
    for name in ("tasks.py", "methods/__init__.py", "methods/maskpoi.py", "baselines.py"):
        (work / name).write_text("raise SystemExit('the user\\'s file was run')")
    options = {"cwd": work, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = subprocess.check_output(
        [sys.executable, "-c", "import bench; print(bench.__file__)"], text=True, **options
    )
    assert where.startswith(str(site))

    line = [*RUN, "--seeds=1", "--set=epochs=1", "--jobs=1"]
    table = command(*line, **options)
    assert table.returncode == 0, table.stderr
    assert "demo-600 (synthetic)" in table.stdout
    assert "left)" in table.stderr
    rows = json.loads(command(*line, "--json", **options).stdout)
    about = {name: file.about for name, file in registry.methods().items()}
    assert {row["method"] for row in rows} == {
        name for name, it in about.items() if it.control or "population" in it.home
    }
    assert set(rows[0]) >= {
        "city",
        "task",
        "method",
        "protocol",
        "status",
        "reason",
        "seeds",
        "seconds",
        "metrics",
    }
    assert list(rows[0]["metrics"]) == ["r2", "rmse", "mae"]
    assert "population in beijing" in command("leaderboard", **options).stdout
