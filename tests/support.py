"""Small builders that many tests use."""

import subprocess
import sys
import time
from pathlib import Path

from bench import registry
from bench.entrant import Entrant
from bench.method import Method, Run
from bench.task import Task

METHOD = """
import os, signal, sys, time
import numpy as np
from bench.method import PoiEmbedder

class Mine(PoiEmbedder):
    width: int = 2

    def embed_pois(self, city, run):
        with open({log!r}, "a") as log:
            log.write(f"{{run.seed}} {{os.getpid()}}\\n")
        print("chatter")
        {line}
"""
GOOD = "return np.random.rand(len(city), self.width)"


def write_method(folder, name="mine", line=GOOD):
    """A user's file, which notes each training in a log beside it."""
    path = folder / f"{name}.py"
    path.write_text(METHOD.format(log=f"{path}.log", line=line))
    return path


def trainings(path):
    """The seed and the process of each."""
    log = Path(f"{path}.log")
    return [tuple(map(int, line.split())) for line in log.read_text().splitlines()] if log.exists() else []


def start(*arguments, **options):
    line = [sys.executable, "-m", "bench", *map(str, arguments)]
    return subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def wait_for(condition, process=None):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        assert process is None or process.poll() is None, process.communicate()
        time.sleep(0.05)


def method(name, **settings):
    return registry.find_method(name).load(Method)(**settings)


def task(name, **settings):
    return registry.find_task(name).load(Task)(**settings)


def evaluate(task_name, city, chosen, *, seed=0, protocol="standard", probe="linear", **task_settings):
    chosen = method(chosen) if isinstance(chosen, str) else chosen
    return task(task_name, **task_settings).evaluate(city, Entrant(chosen, Run(seed)), protocol, probe)


def command(*arguments, python=sys.executable, **options):
    line = [python, "-m", "bench", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, encoding="utf-8", check=False, **options)


def brief(name):
    """The method, trained for a moment."""
    return method(name, **({"epochs": 2} if "epochs" in type(method(name)).model_fields else {}))
