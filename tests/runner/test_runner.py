"""The runner and its store, through real worker processes."""

import errno
import json
import subprocess
import sys

import pandas as pd
import pytest

import bench
from bench.runner.plan import Request, plan
from bench.runner.record import Record, read
from bench.runner.result import Answer, Result
from tests.support import command, trainings, write_method

CITY = "demo-600"
RUN = ["run", "--task", "population", "--city", CITY]


def test_runs_are_reused_shared_between_tasks_and_never_stale(tmp_path):
    path = write_method(tmp_path, line="import helper; return city.xy ** helper.POWER")
    (tmp_path / "helper.py").write_text("POWER = 1")

    def run(task="population", seeds=2, **options):
        return bench.run(task, CITY, path, seeds=seeds, jobs=1, out=tmp_path / "runs", **options)

    full = run()
    run("functional-zone"), run(seeds=1), run(settings={"width": 2})
    path.write_text(f'"""A docstring."""\n# and a comment\n{path.read_text()}')
    pd.testing.assert_frame_equal(run(), full)
    assert len(trainings(path)) == 2

    assert run(seeds=1, settings={"width": 3})["settings"][0] == {"width": 3}
    pd.testing.assert_frame_equal(run(), full)
    assert len(trainings(path)) == 3

    (tmp_path / "helper.py").write_text("POWER = 0")
    assert run()["r2"][0] != full["r2"][0]
    assert len(trainings(path)) == 5

    (tmp_path / "helper.py").write_text("POWER = 1")
    pd.testing.assert_frame_equal(run(), full)
    shown = bench.results("population", CITY, out=tmp_path / "runs")
    assert shown["r2"][~shown["settings"].astype(bool)].item() == full["r2"][0]


def test_failing_methods_become_rows_and_the_others_go_on(tmp_path):
    faults = {
        "raises": ("raise ValueError('no [/luck]')", "ValueError: no [/luck] (raises.py, line 13)"),
        "nan": ("return np.full((len(city), 2), np.nan)", "600 of its 600 POI rows hold NaN"),
        "short": ("return np.ones((3, 2))", "shape (3, 2); expected 600 rows"),
        "nothing": ("pass", "returned NoneType"),
        "greedy": ("return np.ones((10**9, 10**9))", "MemoryError"),
        "exits": ("sys.exit(3)", "SystemExit"),
        "killed": ("os.kill(os.getpid(), signal.SIGKILL)", "lack of memory"),
    }
    files = [
        *(write_method(tmp_path, name, line) for name, (line, _) in faults.items()),
        write_method(tmp_path),
    ]
    done = command(
        *RUN, *(f"--method={file}" for file in files), "--seeds=1", "--jobs=1", "--json", cwd=tmp_path
    )
    rows = {row["method"]: row for row in json.loads(done.stdout)}

    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert rows["mine"]["status"] == "ok"
    for name, (_, reason) in faults.items():
        assert rows[name]["status"] == "failed"
        assert reason in rows[name]["reason"]


def test_scores_do_not_depend_on_jobs_hash_seed_or_a_rival_on_the_same_folder(tmp_path, monkeypatch):
    line = [*RUN, "--method=maskpoi", "--method=node2vec", "--set=maskpoi.epochs=3", "--seeds=2", "--json"]
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    rival = subprocess.Popen(
        [sys.executable, "-m", "bench", *line, "--jobs=1"], cwd=tmp_path, stdout=subprocess.PIPE
    )
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    shared = command(*line, "--jobs=1", cwd=tmp_path).stdout
    apart = command(*line, "--jobs=2", "--out=other", cwd=tmp_path).stdout
    first, *others = (
        [row["metrics"] for row in json.loads(text)] for text in (rival.communicate()[0], shared, apart)
    )
    assert others == [first, first]
    assert all(metrics["r2"]["sd"] > 0 for metrics in first)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    out = tmp_path_factory.mktemp("runs")
    bench.run("all", CITY, "counts", seeds=1, out=out)
    return {
        slot.task.name: slot
        for slot in plan(Request(tasks=["all"], cities=[CITY], methods=["counts"], seeds=1, out=out))
    }


def test_a_run_leaves_a_record_and_its_predictions(finished):
    slot = finished["functional-zone"]
    record, table = read(Record, slot.record_file), pd.read_parquet(slot.predictions_file)
    assert slot.record_file.parent == slot.out / CITY / "functional-zone" / "counts"
    assert list(table) == ["id", "lon", "lat", "seed", "fold", "truth", "prediction"]
    assert len(table["truth"][0]) == len(table["prediction"][0]) == len(record.scores.details["classes"])
    assert table["lon"].between(115, 117).all()
    assert table["lat"].between(36, 37).all()
    assert (record.format, record.device, len(record.scores.folds)) == (1, "cpu", 10)
    assert record.peak_memory_mb > 50


def test_a_full_disk_leaves_the_earlier_run_whole(finished, monkeypatch):
    slot = finished["population"]
    before = {path: path.read_bytes() for path in slot.record_file.parent.iterdir()}

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        slot.store(Answer(Result("ok", record=slot.stored()), b"half"))
    assert {path: path.read_bytes() for path in slot.record_file.parent.iterdir()} == before


def test_an_edited_record_is_not_reused(finished):
    slot = finished["population"]
    whole = slot.record_file.read_text()
    edited = json.loads(whole)
    edited["scores"]["pooled"]["mae"] /= 2
    slot.record_file.write_text(json.dumps(edited))
    assert slot.stored() is None
    with pytest.raises(bench.InputError, match="disagrees with its folds"):
        bench.leaderboard(out=slot.out)
    slot.record_file.write_text(whole)


def test_two_methods_each_get_their_own_helper(tmp_path):
    files = []
    for power in (0, 1):
        (folder := tmp_path / str(power)).mkdir()
        (folder / "helper.py").write_text(f"POWER = {power}")
        files.append(write_method(folder, f"power{power}", "import helper; return city.xy ** helper.POWER"))
    assert bench.run("population", CITY, files, seeds=1, jobs=1, out=tmp_path)["r2"].nunique() == 2
    assert [bench.embed(CITY, method=file)["vector"][0][0] > 1 for file in files] == [False, True]


def test_a_dry_run_counts_and_runs_nothing(finished):
    out = finished["population"].out
    before = set(out.rglob("*"))
    rows = json.loads(
        command(*RUN, "--method=counts", "--method=gae", f"--out={out}", "--dry-run", "--json").stdout
    )
    assert [(row["method"], row["done"], row["left"]) for row in rows] == [("counts", 1, 4), ("gae", 0, 5)]
    assert (
        "1 runs are done, and 4 left" in command(*RUN, "--method=counts", f"--out={out}", "--dry-run").stdout
    )
    assert set(out.rglob("*")) == before


def test_a_cut_record_is_not_read(finished):
    slot = finished["population"]
    whole = slot.record_file.read_bytes()
    slot.record_file.write_bytes(whole[:200])
    assert slot.stored() is None
    slot.record_file.write_bytes(whole)
    assert slot.stored() is not None


@pytest.mark.parametrize("asked", ["help", "list", "cached"])
def test_quick_commands_import_no_method_and_nothing_heavy(finished, asked):
    line = {
        "help": ["--help"],
        "list": ["list", "methods"],
        "cached": [*RUN, "--method=counts", "--seeds=1", f"--out={finished['population'].out}"],
    }[asked]
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "bench", *line], capture_output=True, text=True, check=True
    )
    imported = {row.split("|")[-1].strip() for row in done.stderr.splitlines()}
    assert "bench.cli" in imported
    assert not imported & {
        "torch",
        "pandas",
        "distributed",
        "bench.method",
        *(() if asked == "cached" else ("numpy",)),
    }
