"""Every command, from the command line and from Python, each in a fresh process and an empty folder."""

import subprocess
import sys
import time

import pytest

from bench.city.prepare import prepare
from tests.support import command

pytestmark = pytest.mark.benchmark(timer=time.perf_counter)
WITHOUT_A_CITY = {
    "list methods": "list_methods()",
    "new mine": "new('mine')",
    "check counts": "check('counts')",
    "leaderboard": "leaderboard()",
    "leaderboard --format=html": "leaderboard(format='html')",
}
WITH_A_CITY = {
    "run --task=population --method=counts": "run('population', CITY, 'counts')",
    "compare counts constant --task=population": "compare('counts', 'constant', 'population', CITY)",
    "sweep coordinates --task=population --set=reach=2000,4000": (
        "sweep('coordinates', 'population', CITY, grid={'reach': [2000, 4000]})"
    ),
    "export --to=city": "export(CITY, 'city')",
    "embed --to=v.parquet": "embed(CITY, 'v.parquet')",
    "zones --to=z.gpkg": "zones(CITY, 'z.gpkg')",
    "predict --to=p.gpkg": "predict(CITY, 'p.gpkg')",
    "annotate --to=a.csv": "annotate(CITY, 'a.csv')",
}
CASES = [(line, None) for line in WITHOUT_A_CITY] + [
    (line, city) for line in WITH_A_CITY for city in ("demo", "beijing")
]


@pytest.mark.parametrize("interface", ["cli", "python"])
@pytest.mark.parametrize(("line", "city"), CASES)
def test_command(benchmark, request, tmp_path, line, city, interface):
    if city == "beijing":
        request.getfixturevalue("mirror")
    if city:
        prepare(city)
    if interface == "cli":
        done = benchmark.pedantic(command, line.split() + [f"--city={city}"] * bool(city), {"cwd": tmp_path})
    else:
        program = f"import bench; CITY = {city!r}; bench.{(WITHOUT_A_CITY | WITH_A_CITY)[line]}"
        done = benchmark.pedantic(subprocess.run, [[sys.executable, "-c", program]], {"cwd": tmp_path})
    assert done.returncode == 0
