"""`run` and `compare`."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bench.about import SEEDS, Device, Probe, Protocol
from bench.api import Names, as_list
from bench.errors import InputError
from bench.registry import find_method
from bench.report.board import Board, boards_of
from bench.report.published import SHIPPED, among_published, published_boards, real_cities
from bench.report.rows import Row, comparison_columns, flat, rows_of
from bench.report.statistics import FEWEST_FOLDS
from bench.runner.execute import execute, without_running
from bench.runner.fingerprint import is_edited
from bench.runner.plan import Request, plan
from bench.runner.result import Result
from bench.runner.slot import Slot

if TYPE_CHECKING:
    import pandas as pd


def run(
    task: Names,
    city: Names,
    method: Names = (),
    *,
    seeds: int = SEEDS,
    settings: Mapping[str, Any] | None = None,
    protocol: Protocol = "standard",
    probe: Probe = "linear",
    device: Device = "auto",
    jobs: int | None = None,
    threads: int = 1,
    scheduler: str | None = None,
    timeout: float | None = None,
    out: str | Path = "runs",
    dry_run: bool = False,
) -> "pd.DataFrame":
    """Score methods, reusing finished runs. One row for each (city, task, method), best first.

    Each metric has a column of its mean over seeds, such as `r2`, and one of its s.d., `r2_sd`. A method of
    your own also gets its `published_rank`. With `dry_run`, the rows count the seeds `done` and `left`.
    """
    request = request_of(locals())
    import pandas as pd

    return pd.DataFrame(outlook(request) if dry_run else flat(placed_rows(run_boards(request))))


def compare(
    first: str | Path,
    second: str | Path,
    task: Names,
    city: Names,
    *,
    seeds: int = SEEDS,
    settings: Mapping[str, Any] | None = None,
    protocol: Protocol = "standard",
    probe: Probe = "linear",
    device: Device = "auto",
    jobs: int | None = None,
    threads: int = 1,
    scheduler: str | None = None,
    timeout: float | None = None,
    out: str | Path = "runs",
) -> "pd.DataFrame":
    """`first` minus `second` on each board: the paired `difference`, its interval, and an uncorrected `p`.

    A built-in method's published result is used where there is one. Whatever else is missing is run.
    """
    request = request_of(locals() | {"method": [first, second]})
    import pandas as pd

    return pd.DataFrame(comparisons(request))


def request_of(arguments: Mapping[str, Any]) -> Request:
    """From the arguments of a command, or of its function."""
    names = {"task": "tasks", "city": "cities", "method": "methods"}
    fields = {name: value for name, value in arguments.items() if name in Request.__dataclass_fields__}
    fields |= {plural: as_list(arguments[name]) for name, plural in names.items()}
    fields.update(settings=fields.get("settings") or {}, out=Path(fields["out"]))
    return Request(**fields)


def run_boards(request: Request) -> list[Board]:
    slots = plan(request)
    return boards_of(slots, execute(slots, request))


def placed_rows(boards: list[Board]) -> list[Row]:
    return [row for board in boards for row in rows_of(board, among_published(board))]


def outlook(request: Request) -> list[Row]:
    """What a run would find done, and have left to do."""
    counts: dict[tuple[str, str, str], Counter[str]] = {}
    for slot in plan(request):
        result = without_running(slot)
        state = "left" if not result else "done" if result.record else "skipped"
        counts.setdefault((slot.city.name, slot.task.name, slot.method.name), Counter())[state] += 1
    return [
        {"city": city, "task": task, "method": method}
        | {key: found[key] for key in ("done", "left", "skipped")}
        for (city, task, method), found in counts.items()
    ]


def comparisons(request: Request) -> list[Row]:
    first, second = (find_method(name).name for name in request.methods)
    if first == second:
        raise InputError(f"Both methods are {first}. To compare one method's settings, use `sweep`.")
    slots = plan(request)
    known = _published_results(slots)
    published = {
        (slot.city.name, slot.task.name, slot.method.name) for slot in slots if slot.record_file in known
    }
    missing = [slot for slot in slots if slot.record_file not in known]
    known |= {
        slot.record_file: result for slot, result in zip(missing, execute(missing, request), strict=True)
    }
    rows = []
    for board in boards_of(slots, [known[slot.record_file] for slot in slots]):
        ours, theirs = (
            next(entry for entry in board.entries if entry.method == name) for name in (first, second)
        )
        unfinished = next((entry for entry in (ours, theirs) if not entry.records), None)
        found, metric = None if unfinished else board.compare(ours, theirs), board.about.main_metric
        rows.append(
            {
                "city": board.city,
                "task": board.task,
                "metric": metric,
                "first": first,
                "second": second,
                "first_score": ours.summary(metric)[0],
                "second_score": theirs.summary(metric)[0],
                "first_published": (board.city, board.task, first) in published,
                "second_published": (board.city, board.task, second) in published,
                **comparison_columns(found),
                "status": unfinished.status if unfinished else "ok",
                "verdict": f"{unfinished.method} {unfinished.status}: {unfinished.reason}"
                if unfinished
                else board.standing(found) or f"not tested: that takes {FEWEST_FOLDS} seeds here",
            }
        )
    return rows


def _published_results(slots: list[Slot]) -> dict[Path, Result]:
    """For the runs that are published, unless the store has them or their code is being edited."""
    groups: dict[tuple[str, str, str], list[Slot]] = {}
    for slot in slots:
        plain = slot.method.file.module and not (slot.method.changed or slot.task.changed)
        if (
            plain
            and (slot.protocol, slot.probe) == ("standard", "linear")
            and slot.city.name in real_cities()
        ):
            groups.setdefault((slot.city.name, slot.task.name, slot.method.name), []).append(slot)
    found: dict[Path, Result] = {}
    for (city, task, method), seeds in groups.items():
        entries = (entry for board in published_boards(SHIPPED, city, task) for entry in board.ranked)
        entry = next((entry for entry in entries if entry.method == method), None)
        if (
            entry
            and len(seeds) <= SEEDS
            and not all(slot.stored() for slot in seeds)
            and not is_edited(seeds[0].method.file.path)
        ):
            found |= {slot.record_file: Result("ok", record=entry.records[slot.seed]) for slot in seeds}
    return found
