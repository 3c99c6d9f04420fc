"""A process that carries out runs, one at a time, for a dask worker.

A run cannot have a thread of the worker itself: it seeds global generators, needs its own thread counts,
and must be killable when it overruns. This is also the process's main module.
"""

import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from bench.runner.result import Answer, Result
from bench.runner.slot import Slot

PROGRESS_SECONDS, LOOK_SECONDS = 0.25, 1
# Ctrl-C is for the parent to act on.
PROGRAM = "import signal as s; s.signal(s.SIGINT, s.SIG_IGN); from bench.runner.process import serve; serve()"


class RunProcess:
    def __init__(self, threads: int, gpu: str | None, folders: list[Path]) -> None:
        """`folders` are searched for imports after the worker's own."""
        pools = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
        variables = {
            **dict.fromkeys(pools, str(threads)),
            # Keep freed tensors' memory: faulting it in again would take a tenth of a training step.
            "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
            "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
            # Huge pages take up to a tenth off a step that gathers rows from all over memory.
            "GLIBC_TUNABLES": os.environ.get("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"),
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": os.pathsep.join(
                str(folder.absolute()) for folder in [*map(Path, sys.path), *folders]
            ),
            **({"CUDA_VISIBLE_DEVICES": gpu} if gpu else {}),
        }
        pipe = subprocess.PIPE
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", PROGRAM], stdin=pipe, stdout=pipe, env=os.environ | variables
        )
        self._family: list[psutil.Process] = []
        self._inbox: queue.SimpleQueue[Answer | float | None] = queue.SimpleQueue()
        threading.Thread(target=_receive, args=(self._child.stdout, self._inbox), daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def run(
        self, slot: Slot, vectors_file: Path, timeout: float | None, progress: Callable[[float], None]
    ) -> Answer | None:
        """None if the process died. The time allowed counts from the run's first word of progress."""
        with suppress(OSError, ValueError):  # a dead process is noticed below
            _send(self._child.stdin, (slot, vectors_file))
        deadline, looked = math.inf, time.monotonic()
        while (now := time.monotonic()) < deadline:
            if now - looked > LOOK_SECONDS:
                looked, self._family = now, _children(self._child.pid) or self._family
            try:
                message = self._inbox.get(timeout=min(LOOK_SECONDS, deadline - now))
            except queue.Empty:
                # A process that the method forked can hold the pipe open after this one has died.
                if self.alive:
                    continue
                message = None
            if message is None:
                self.kill()
            if not isinstance(message, float):
                return message
            deadline = min(deadline, time.monotonic() + (timeout or math.inf))
            progress(message)
        self.kill()
        return Answer(Result("failed", f"it passed the --timeout of {timeout:g} s"))

    def kill(self) -> None:
        _kill([*self._family, *(_children(self._child.pid) if self.alive else ())])
        self._child.kill()
        self._child.wait()
        with suppress(OSError):
            assert self._child.stdin
            self._child.stdin.close()


def serve() -> None:
    """Answer the parent's requests, and end the moment that it does."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A method's prints and prompts must not reach the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    sending, last_word = threading.Lock(), 0.0

    def follow() -> None:
        _receive(requests, inbox)
        _kill(_children(os.getpid()))
        os._exit(1)

    def tell(message: Answer | float) -> None:
        with sending, suppress(OSError):
            _send(answers, message)

    def progress(fraction: float) -> None:
        nonlocal last_word
        if not fraction or time.monotonic() - last_word > PROGRESS_SECONDS:
            last_word = time.monotonic()
            tell(float(min(1, max(0, fraction))))

    threading.Thread(target=follow, daemon=True).start()
    from bench.runner.worker import carry_out

    for slot, vectors_file in iter(inbox.get, None):
        answer = carry_out(slot, vectors_file, progress)
        sys.stdout.flush()
        tell(answer)


def _send(pipe: IO[bytes] | None, message: object) -> None:
    assert pipe
    pickle.dump(message, pipe)
    pipe.flush()


def _receive(pipe: IO[bytes], inbox: "queue.SimpleQueue[Any]") -> None:
    """Pass on each message, and then None."""
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(pipe))
    inbox.put(None)


def _children(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return list(psutil.Process(pid).children(recursive=True))
    return []


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
