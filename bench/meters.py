"""Measures the time and the peak memory of a stretch of work."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.05
SCHEDULING = Path("/proc/thread-self/schedstat")


def clock() -> float:
    """Wall seconds. On Linux, less those spent queueing for a core, so other programs do not add to them."""
    queued = int(SCHEDULING.read_text().split()[1]) / 1e9 if SCHEDULING.exists() else 0
    return time.perf_counter() - queued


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
