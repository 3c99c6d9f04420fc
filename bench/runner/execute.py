"""Fills a plan's slots: from the store where it can, and otherwise by running them."""

import tempfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from pathlib import Path

from bench.runner.pool import Worker, default_jobs
from bench.runner.progress import Display
from bench.runner.result import Result
from bench.runner.slot import Slot

POLL_SECONDS = 0.25


def execute(slots: list[Slot], jobs: int | None = None) -> list[Result]:
    results = {slot.record_file: _without_running(slot) for slot in slots}
    if waiting := [slot for slot in slots if results[slot.record_file] is None]:
        for folder in {slot.out for slot in waiting}:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()  # refuse an unwritable store before any training
        for slot, result in _run(waiting, jobs, reused=len(slots) - len(waiting)):
            results[slot.record_file] = result
    return [result for result in results.values() if result]


def _without_running(slot: Slot) -> Result | None:
    if missing := [layer for layer in slot.task.file.about.needs if layer not in slot.city.layers]:
        return Result("skipped", f"{slot.city.name} has no {missing[0].replace('_', ' ')} layer")
    record = slot.stored()
    return Result("ok", record=record) if record else None


def _run(slots: list[Slot], jobs: int | None, reused: int) -> Iterator[tuple[Slot, Result]]:
    # The tasks that share a training go to one worker in turn, so that it is done once.
    sharing: dict[Path, deque[Slot]] = {}
    for slot in slots:
        sharing.setdefault(slot.vectors_file, deque()).append(slot)
    queue = deque(sharing.values())
    jobs = min(
        len(queue), jobs or default_jobs(slots[0].threads, max(slot.city.layers["pois"] for slot in slots))
    )
    busy: dict[Future[tuple[Result, bytes]], tuple[Worker, deque[Slot]]] = {}

    def keep_busy(worker: Worker, group: deque[Slot]) -> None:
        if group or queue:
            group = group or queue.popleft()
            busy[worker.start(group[0])] = worker, group

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        display = stack.enter_context(Display(slots, reused, jobs))
        for number in range(jobs):
            worker = Worker(scratch / str(number))
            stack.callback(worker.stop)
            keep_busy(worker, deque())
        while busy:
            display.running([(group[0], worker.progress()) for worker, group in busy.values()])
            for future in wait(busy, POLL_SECONDS, FIRST_COMPLETED).done:
                worker, group = busy.pop(future)
                slot, (result, predictions) = group.popleft(), worker.finish(future)
                if result.record:
                    slot.store(result.record, predictions)
                keep_busy(worker, group)
                display.finished(slot, result)
                yield slot, result
