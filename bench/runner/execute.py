"""Fills a plan's slots: from the store where it can, and otherwise by running them."""

import tempfile

from bench.runner.plan import Request
from bench.runner.result import Result
from bench.runner.slot import Slot


def execute(slots: list[Slot], request: Request) -> list[Result]:
    """One result a slot."""
    distinct = {slot.record_file: slot for slot in slots}
    results = {key: result for key, slot in distinct.items() if (result := without_running(slot))}
    if waiting := [slot for key, slot in distinct.items() if key not in results]:
        from bench.runner.dispatch import dispatch

        for folder in {slot.out for slot in waiting}:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()  # refuse an unwritable store before any training
        for slot, result in dispatch(waiting, request, settled=len(results)):
            results[slot.record_file] = result
    return [results[slot.record_file] for slot in slots]


def without_running(slot: Slot) -> Result | None:
    if missing := [layer for layer in slot.task.file.about.needs if layer not in slot.city.layers]:
        return Result("skipped", f"{slot.city.name} has no {missing[0].replace('_', ' ')} layer")
    record = slot.stored()
    return Result("ok", record=record) if record else None
