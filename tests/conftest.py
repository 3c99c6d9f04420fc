import os
from pathlib import Path

import pytest
import scipy.linalg  # noqa: F401 - its own BLAS must be loaded before threads are limited
import torch
from hypothesis import settings
from threadpoolctl import threadpool_limits

from bench.city.demo import generate_city
from bench.city.prepare import prepare
from bench.city.store import open_city

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")
torch.set_num_threads(1)
threadpool_limits(1)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests never touch the user's cache."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POIBENCH_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def mirror():
    folder = os.environ.get("POIBENCH_MIRROR")
    if not folder or not Path(folder, "beijing").is_dir():
        pytest.skip("needs the cities' source files: set POIBENCH_MIRROR")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def beijing(mirror):
    return open_city(prepare("beijing"))


@pytest.fixture(scope="session")
def demo():
    return generate_city(3000)


@pytest.fixture(scope="session")
def town():
    return generate_city(500)


@pytest.fixture(scope="session")
def named_town():
    """Small, with classes large enough for annotation."""
    return generate_city(800, categories=8)


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=4, help="how often the survival test kills a matrix")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
