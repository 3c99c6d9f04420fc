"""Worker processes. Each has an executor of its own, so that a death is charged to the run that caused it."""

import os
import signal
import threading
import time
import warnings
from concurrent.futures import BrokenExecutor, Future
from pathlib import Path

import loky
import psutil

from bench.runner.result import Result
from bench.runner.slot import Slot

WORKER_BYTES = 1.5e9
BYTES_PER_POI = 8e3
DIED = Result("failed", "its process died: it crashed, or was killed for lack of memory")

# Between runs, loky renews a worker that has grown. Loading a model does that, and it is no leak.
warnings.filterwarnings("ignore", "A worker was restarted", module="loky")


def default_jobs(threads: int, pois: int) -> int:
    """As many workers as the cores and the free memory allow."""
    by_memory = psutil.virtual_memory().available / (WORKER_BYTES + BYTES_PER_POI * pois)
    return max(1, int(min(loky.cpu_count() / threads, by_memory)))


class Worker:
    def __init__(self, progress_file: Path) -> None:
        self._progress_file = progress_file
        self._executor: loky.ProcessPoolExecutor | None = None

    def start(self, slot: Slot) -> Future[tuple[Result, bytes]]:
        if self._executor is None:
            environment = _environment(slot.threads)
            self._executor = loky.ProcessPoolExecutor(
                1, initializer=_detach, initargs=(os.getpid(),), env=environment
            )
        self._progress_file.write_bytes(b"")
        future: Future[tuple[Result, bytes]] = self._executor.submit(_work, slot, self._progress_file)
        return future

    def finish(self, future: Future[tuple[Result, bytes]]) -> tuple[Result, bytes]:
        try:
            return future.result()
        except BrokenExecutor:
            self.stop()
            return DIED, b""

    def progress(self) -> float:
        return int.from_bytes(self._progress_file.read_bytes()) / 255

    def stop(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
        self._executor = None


def _environment(threads: int) -> dict[str, str]:
    pools = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
    return {
        **dict.fromkeys(pools, str(threads)),
        # Keep freed tensors' memory: faulting it in again would take a tenth of a training step.
        "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
        "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
        "PYTHONHASHSEED": "0",
        "CUBLAS_WORKSPACE_CONFIG": ":4096:8",
    }


def _detach(parent: int) -> None:
    """Keep a method's prints out of `--json`, leave Ctrl-C to the parent, and never outlive it."""
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()


def _work(slot: Slot, progress_file: Path) -> tuple[Result, bytes]:
    from bench.runner.worker import carry_out

    with progress_file.open("r+b", buffering=0) as file:

        def progress(fraction: float) -> None:
            file.seek(0)
            file.write(bytes([int(255 * min(1, max(0, fraction)))]))

        return carry_out(slot, progress)
