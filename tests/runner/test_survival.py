"""Interrupts, kills, overruns and lost workers."""

import asyncio
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import psutil
import pytest

import bench
from bench.runner.station import Station
from bench.runner.supplies import Supplies
from tests.support import GOOD, command, start, trainings, wait_for, write_method

CITY = "demo-600"
RUN = ["run", "--task", "population", "--city", CITY]


def scores(output):
    return {(row["task"], row["method"]): row["metrics"] for row in json.loads(output)}


def is_gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def test_ctrl_c_stops_every_process_and_keeps_what_has_finished(tmp_path):
    path = write_method(tmp_path, line=f"run.seed and os.path.exists('stall') and time.sleep(600); {GOOD}")
    (tmp_path / "stall").touch()
    line = [*RUN, f"--method={path}", "--seeds=2", "--jobs=1"]
    process = start(*line, cwd=tmp_path, process_group=0, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL))
    wait_for(lambda: len(trainings(path)) == 2, process)
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    assert {link.laddr.ip for member in family for link in member.net_connections()} <= {"127.0.0.1"}

    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert all(is_gone(member.pid) for member in family)
    (tmp_path / "stall").unlink()
    assert command(*line, cwd=tmp_path).returncode == 0
    assert [seed for seed, _ in trainings(path)] == [0, 1, 1]


def test_an_overrun_fails_and_a_lost_process_is_tried_again(tmp_path):
    slow = write_method(tmp_path, "slow", "time.sleep(600)")
    unlucky = write_method(
        tmp_path, "unlucky", f"len(open(log.name).readlines()) == 1 and os.kill(os.getpid(), 9); {GOOD}"
    )
    table = bench.run("population", CITY, [slow, unlucky], seeds=1, timeout=5, out=tmp_path).set_index(
        "method"
    )
    assert table["status"].to_dict() == {"unlucky": "ok", "slow": "failed"}
    assert "--timeout of 5 s" in table["reason"]["slow"]
    assert (len(trainings(slow)), len(trainings(unlucky))) == (1, 2)
    assert is_gone(trainings(slow)[0][1])


def test_a_death_is_noticed_though_a_forked_child_lives_on(tmp_path):
    path = write_method(tmp_path, line="time.sleep(2.5 if os.fork() else 600); os.kill(os.getpid(), 9)")
    done = command(*RUN, f"--method={path}", "--seeds=1", cwd=tmp_path, timeout=120)
    assert "died twice" in done.stdout


def test_kills_change_no_score_and_repeat_no_finished_run(tmp_path, pytestconfig):
    path, rng, kills = write_method(tmp_path), random.Random(0), pytestconfig.getoption("kills")
    line = [*RUN, "--task=clustering", f"--method={path}", f"--seeds={4 * kills}", "--jobs=1", "--json"]
    written, trained = {}, set()
    for kill in range(kills):
        before, process = len(trainings(path)), start(*line, cwd=tmp_path, process_group=0)
        # Most kills land among the runs, and every fourth while the command starts.
        if kill % 4:
            wait_for(lambda before=before: len(trainings(path)) > before, process)
        time.sleep(rng.uniform(0, 0.3 if kill % 4 else 1.5))
        (os.killpg if kill % 2 else os.kill)(process.pid, signal.SIGKILL)
        process.communicate(timeout=60)  # it returns once the orphans have let go of the pipes too
        assert not trained & {seed for seed, _ in trainings(path)[before:]}
        trained = {int(file.name.split("-seed")[1].split("-")[0]) for file in tmp_path.rglob("vectors/*.npz")}
        written = {file: file.stat().st_ino for file in tmp_path.rglob("*.json")} | written

    resumed = command(*line, cwd=tmp_path)
    assert written
    assert written == {file: file.stat().st_ino for file in written}
    assert scores(resumed.stdout) == scores(command(*line, "--out=undisturbed", cwd=tmp_path).stdout)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, each with a home and a working folder of its own."""
    address_file, processes = tmp_path / "scheduler.json", []

    def launch(name, *arguments):
        (folder := tmp_path / name).mkdir()
        line = [sys.executable, "-m", "dask", *arguments, "--host=127.0.0.1", "--no-dashboard"]
        line += ["--dashboard-address=127.0.0.1:0", f"--scheduler-file={address_file}"]
        variables = os.environ | {"POIBENCH_HOME": str(folder / "home"), "TMPDIR": str(folder)}
        processes.append(subprocess.Popen(line, cwd=folder, env=variables, process_group=0))

    launch("scheduler", "scheduler", "--port=0")
    wait_for(lambda: address_file.exists() and address_file.read_text().rstrip().endswith("}"))
    launch("first", "worker", "--nthreads=1", "--no-nanny")
    launch("second", "worker", "--nthreads=1")
    yield json.loads(address_file.read_text())["address"], processes[1:], launch
    for process in processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_a_cluster_without_a_shared_disk_gives_the_serial_scores_though_a_worker_is_killed(tmp_path, cluster):
    (address, workers, _), work, hold = cluster, tmp_path / "work", tmp_path / "hold"
    work.mkdir()
    (work / "helper.py").write_text("SCALE = 3")
    waits = f"[time.sleep(0.05) for _ in iter(lambda: os.path.exists({str(hold)!r}), False)]"
    path = write_method(tmp_path, line=f"{waits}; import helper; {GOOD} * helper.SCALE")
    shutil.copy(path, work)
    line = [*RUN, "--task=functional-zone", "--method=mine.py", "--seeds=3", "--json"]
    options = {"cwd": work, "env": os.environ | {"POIBENCH_HOME": str(work / "home")}}
    serial = command(*line, "--jobs=1", f"--out={tmp_path / 'serial'}", **options)
    assert len(trainings(path)) == 3

    hold.touch()
    process = start(*line, f"--scheduler={address}", f"--out={tmp_path / 'spread'}", **options)
    wait_for(lambda: len(trainings(path)) == 5, process)
    shutil.rmtree(work / "home")
    (work / "mine.py").rename(work / "mine.gone")
    os.kill(workers[0].pid, signal.SIGKILL)
    hold.unlink()
    output, errors = process.communicate(timeout=180)

    assert process.returncode == 0, errors
    assert scores(output) == scores(serial.stdout)
    assert sorted(Counter(seed for seed, _ in trainings(path)[3:]).values()) == [1, 1, 2]
    assert not list(tmp_path.glob("second/**/poibench-*"))
    assert not list(tmp_path.glob("*/home"))


def test_runs_wait_for_a_new_worker_when_every_worker_is_lost(tmp_path, cluster):
    (address, workers, launch), hold = cluster, tmp_path / "hold"
    path = write_method(tmp_path, line=f"os.path.exists({str(hold)!r}) and time.sleep(600); {GOOD}")
    hold.touch()
    process = start(*RUN, f"--method={path}", f"--scheduler={address}", "--seeds=2", cwd=tmp_path)
    wait_for(lambda: trainings(path), process)
    for worker in workers:
        os.killpg(worker.pid, signal.SIGKILL)
    hold.unlink()
    launch("third", "worker", "--nthreads=1", "--no-nanny")
    errors = process.communicate(timeout=90)[1]
    assert process.returncode == 0, errors
    assert len(list(tmp_path.glob("runs/**/*.json"))) == 2


def test_a_killed_client_leaves_nothing_on_the_workers(tmp_path, cluster):
    path = write_method(tmp_path, line="time.sleep(600)")
    process = start(*RUN, f"--method={path}", f"--scheduler={cluster[0]}", "--seeds=1", cwd=tmp_path)
    wait_for(lambda: trainings(path), process)
    assert list(tmp_path.glob("*/dask*/*/poibench-*"))
    process.kill()
    process.communicate()
    wait_for(lambda: is_gone(trainings(path)[0][1]) and not list(tmp_path.glob("*/dask*/*/poibench-*")))


def test_a_bad_scheduler_address_is_a_clear_error(tmp_path):
    with pytest.raises(bench.InputError, match="No dask scheduler"):
        bench.run("population", CITY, "counts", scheduler="nonsense://127.0.0.1:1", out=tmp_path)


@pytest.mark.parametrize(
    ("device", "jobs", "cards"),
    [("cuda", None, ["2", "5"]), ("cuda", 3, ["2", "5", "2"]), ("cpu", None, [None] * 4)],
)
def test_each_gpu_gets_its_own_process_and_threads_are_divided(tmp_path, monkeypatch, device, jobs, cards):
    monkeypatch.setattr("bench.runner.station.gpus", lambda: ["2", "5"])
    station = Station(Supplies(), 2, device, jobs)
    worker = AsyncMock(local_directory=tmp_path, state=SimpleNamespace(nthreads=8), log_event=Mock())
    asyncio.run(station.setup(worker))
    worker.set_resources.assert_awaited_with(**{station.name: len(cards)})
    assert [seat.gpu for seat in station.seats] == cards
