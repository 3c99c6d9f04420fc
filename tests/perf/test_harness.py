"""What the harness itself costs, and how it scales. Times are wall times, so leave the machine idle."""

import json
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from bench.city.prepare import prepare
from tests.support import command, start

pytestmark = pytest.mark.benchmark(timer=time.perf_counter)
RUN = ["run", "--task=population", "--method=maskpoi"]
BARE = """
from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.entrant import repeatable
from tests.support import evaluate
with repeatable("cpu", 1):
    evaluate("population", open_city(prepare("beijing")), "maskpoi")
"""


@pytest.mark.parametrize("side", ["command", "bare script"])
def test_overhead(benchmark, mirror, tmp_path, side):
    benchmark.group = "one seed of maskpoi in beijing"
    assert command(*RUN, "--city=beijing", "--seeds=1", "--set=epochs=1", cwd=tmp_path).returncode == 0
    through_harness = [
        "-m",
        "bench",
        *RUN,
        "--city=beijing",
        "--seeds=1",
        "--device=cpu",
        f"--out={tmp_path}",
    ]
    line = [sys.executable, *(through_harness if side == "command" else ["-c", BARE])]
    assert benchmark.pedantic(subprocess.run, [line]).returncode == 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_jobs(benchmark, tmp_path, jobs):
    benchmark.group = "four seeds of maskpoi in demo-10000"
    prepare("demo-10000")
    line = [*RUN, "--city=demo-10000", "--seeds=4", f"--jobs={jobs}", "--device=cpu"]
    assert benchmark.pedantic(command, line, {"cwd": tmp_path}).returncode == 0


def test_a_cached_run(benchmark, tmp_path):
    line = ["run", "--task=all", "--city=demo", "--method=counts", "--method=random"]
    assert benchmark.pedantic(command, line, {"cwd": tmp_path}, warmup_rounds=1, rounds=5).returncode == 0


@pytest.mark.parametrize("pois", [200_000, 2_000_000])
def test_scaling(benchmark, tmp_path, pois):
    """Memory is that of the command and its processes together."""
    benchmark.group = "five epochs of maskpoi, with set-up and scoring"
    assert command("fetch", f"demo-{pois}").returncode == 0

    def peak_gigabytes():
        line = [*RUN, f"--city=demo-{pois}", "--seeds=1", "--set=epochs=5", "--device=cpu"]
        process, peak = start(*line, cwd=tmp_path), 0
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.05)
        assert process.returncode == 0, process.communicate()
        return peak / 1e9

    peak = benchmark.pedantic(peak_gigabytes)
    seconds = json.loads(next(tmp_path.rglob("*.json")).read_text())["seconds"]
    print(f"\n{pois:,} POIs: peak {peak:.1f} GB, and {seconds:.0f} s in the run itself")
