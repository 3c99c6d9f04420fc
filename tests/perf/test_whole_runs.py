"""Commands from start to end, each in a process of its own."""

import json
import time

import pytest

from bench.city.prepare import prepare
from tests.reference.dense_graph import TWINS
from tests.support import command

pytestmark = pytest.mark.benchmark(timer=time.perf_counter)


@pytest.mark.parametrize("line", ["--help", "leaderboard --check"])
def test_quick_commands(benchmark, line):
    benchmark.group = "quick commands"
    assert benchmark.pedantic(command, line.split(), rounds=5).returncode == 0


@pytest.mark.parametrize("name", [*TWINS, "semantic", "deepwalk", "node2vec", "stpa", "geodfnet"])
def test_memory_at_206000_pois(benchmark, tmp_path, name):
    """One epoch, since later ones allocate nothing more."""
    benchmark.group = "one epoch at 206,000 POIs, with set-up and scoring"
    prepare("demo-206000")
    task = "annotation" if name in ("stpa", "geodfnet") else "population"
    line = f"run --task {task} --city demo-206000 --method {name} --seeds 1 --set epochs=1".split()
    assert benchmark.pedantic(command, line, {"cwd": tmp_path}).returncode == 0
    record = json.loads(next(tmp_path.rglob("*.json")).read_text())
    print(f"\n{name}: peak {record['peak_memory_mb']:.0f} MB")
