"""`verify`."""

import math
import random
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bench import registry
from bench.about import SEEDS, TOLERANCE, Device
from bench.api import Names, as_list
from bench.api.publishing import BOARDS, among, narrowed, results_folder
from bench.errors import InputError
from bench.report.board import Board, Entry, entry_of
from bench.report.published import published_boards
from bench.report.rows import Row
from bench.runner.execute import execute
from bench.runner.plan import Request, plan

if TYPE_CHECKING:
    import pandas as pd


def verify(
    task: Names = (),
    city: Names = (),
    method: Names = (),
    *,
    sample: int | None = None,
    seeds: int = SEEDS,
    tolerance: float = TOLERANCE,
    device: Device = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    out: str | Path | None = None,
    boards: str | Path = BOARDS,
) -> "pd.DataFrame":
    """Rerun published entries, or a random `sample` of them, in an empty store unless `out` names one.

    An entry has `passed` if each metric's mean is within `tolerance`, or within that share of a mean above 1.
    """
    import pandas as pd

    if not 1 <= seeds <= SEEDS or not 0 <= tolerance < math.inf or (sample is not None and sample < 1):
        raise InputError(f"--seeds takes 1 to {SEEDS}, --tolerance 0 or more, and --sample 1 or more.")
    files = {registry.find_method(name).name: name for name in as_list(method) if name.endswith(".py")}
    wanted = [*files, *(name for name in as_list(method) if name not in files.values())]
    entries = _chosen(published_boards(results_folder(boards)), task, city, wanted)
    if sample:
        entries = [
            entries[at]
            for at in sorted(random.SystemRandom().sample(range(len(entries)), min(sample, len(entries))))
        ]

    with tempfile.TemporaryDirectory() as scratch:
        common = Request(
            tasks=["all"],
            cities=["all"],
            seeds=seeds,
            device=device,
            jobs=jobs,
            scheduler=scheduler,
            timeout=timeout,
            out=Path(out or scratch),
        )
        plans = {
            entry: plan(common.but(tasks=[board.task], cities=[board.city], methods=[name]))
            for board, entry in entries
            if entry.records
            and (name := files.get(entry.method, entry.method)) in (*registry.methods(), *files.values())
        }
        ended = iter(execute([slot for slots in plans.values() for slot in slots], common))
        again = {entry: entry_of([(slot, next(ended)) for slot in slots]) for entry, slots in plans.items()}
    rows = [
        _row(board, replace(entry, records=entry.records[:seeds]), again.get(entry), tolerance)
        for board, entry in entries
    ]
    return pd.DataFrame(rows)


def _chosen(boards: list[Board], task: Names, city: Names, methods: list[str]) -> list[tuple[Board, Entry]]:
    wanted = among("published method", methods, {entry.method for board in boards for entry in board.entries})
    pairs = [
        (board, entry)
        for board in narrowed(boards, task, city)
        for entry in board.entries
        if entry.method in wanted
    ]
    if not pairs:
        raise InputError("No published entry has that task, city and method.")
    return pairs


def _row(board: Board, published: Entry, again: Entry | None, tolerance: float) -> Row:
    main = board.about.main_metric
    if again is None:
        reason = published.reason or "its code is not installed: give its file with --method"
    elif not again.records:
        reason = f"the rerun {again.status}: {again.reason}"
    else:
        means = {
            metric: (published.summary(metric)[0], again.summary(metric)[0]) for metric in board.about.metrics
        }
        reason = "; ".join(
            f"{metric} is {now or 0:.4g}, and {then or 0:.4g} is published"
            for metric, (then, now) in means.items()
            if abs((now or 0) - (then or 0)) > tolerance * max(1, abs(then or 0))
        )
    return {
        "city": board.city,
        "task": board.task,
        "method": published.method,
        "metric": main,
        "published": published.summary(main)[0],
        "rerun": again and again.summary(main)[0],
        "passed": not reason,
        "reason": reason,
    }
