"""Measures a process's peak memory over a stretch of work."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil

SAMPLE_SECONDS = 0.05


@contextmanager
def peak_memory() -> Iterator[Callable[[], float]]:
    """Yield a function that gives the highest resident size so far, in MB."""
    process, finished, peak = psutil.Process(), threading.Event(), 0.0

    def sample() -> float:
        nonlocal peak
        peak = max(peak, process.memory_info().rss / 1e6)
        return peak

    def watch() -> None:
        while not finished.wait(SAMPLE_SECONDS):
            sample()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield sample
    finally:
        finished.set()
