"""Fills a plan's slots: from the store where it can, and otherwise by running them."""

import os
import tempfile
from contextlib import suppress

from bench.runner.plan import Request
from bench.runner.result import Result
from bench.runner.slot import Slot


def execute(slots: list[Slot], request: Request) -> list[Result]:
    """One result a slot."""
    distinct = {slot.record_file: slot for slot in slots}
    results = {key: result for key, slot in distinct.items() if (result := without_running(slot))}
    for path in (path for path, result in results.items() if result.record):
        with suppress(OSError):
            os.utime(path)  # a method that was changed back is the one last run, for `leaderboard --out`
    if waiting := [slot for key, slot in distinct.items() if key not in results]:
        from bench.runner.dispatch import dispatch

        for folder in {slot.out for slot in waiting}:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()  # refuse an unwritable store before any training
        for slot, result in dispatch(waiting, request, settled=len(results)):
            results[slot.record_file] = result
    return [results[slot.record_file] for slot in slots]


def without_running(slot: Slot) -> Result | None:
    if missing := slot.task.file.about.lacking(slot.city.layers):
        return Result("skipped", f"{slot.city.name} has no {missing[0].replace('_', ' ')} layer")
    record = slot.stored()
    return Result("ok", record=record) if record else None
