"""Small builders that many tests use."""

import subprocess
import sys

import numpy as np

from bench import registry
from bench.city.view import Categories, CityView
from bench.entrant import Entrant
from bench.method import Method, Run
from bench.task import Task


def method(name, **settings):
    return registry.find_method(name).load(Method)(**settings)


def task(name, **settings):
    return registry.find_task(name).load(Task)(**settings)


def evaluate(task_name, city, chosen, *, seed=0, protocol="standard", probe="linear", **task_settings):
    chosen = method(chosen) if isinstance(chosen, str) else chosen
    return task(task_name, **task_settings).evaluate(city, Entrant(chosen, Run(seed)), protocol, probe)


def view_of(xy, roads=(), names=None, paths=None, bounds=(0, 0, 1000, 1000)):
    count = len(xy)
    return CityView(
        bounds=bounds,
        xy=np.array(xy, dtype=float),
        names=np.array(names or [f"place {index % 2}" for index in range(count)], dtype=object),
        categories=Categories.of(paths or [("shop", f"kind {index % 2}") for index in range(count)]),
        roads=np.array(roads, dtype=object),
        main_road=np.zeros(len(roads), dtype=bool),
        barriers=np.array([], dtype=object),
        synthetic=True,
    )


def command(*arguments, python=sys.executable, **options):
    line = [python, "-m", "bench", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, encoding="utf-8", check=False, **options)


def brief(name):
    """The method, trained for a moment."""
    return method(name, **({"epochs": 2} if "epochs" in type(method(name)).model_fields else {}))
