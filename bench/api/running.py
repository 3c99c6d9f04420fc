"""`run`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bench.about import Device, Probe, Protocol
from bench.api import Names, as_list
from bench.report.board import Board, boards_of
from bench.report.rows import rows_of
from bench.runner.execute import execute
from bench.runner.plan import SEEDS, Request, plan

if TYPE_CHECKING:
    import pandas as pd


def run_boards(request: Request) -> list[Board]:
    slots = plan(request)
    return boards_of(slots, execute(slots, request.jobs))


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
    out: str | Path = "runs",
) -> "pd.DataFrame":
    """Score methods, reusing finished runs. One row for each (city, task, method), best first.

    Each metric has a column of its mean over seeds, such as `r2`, and one of its s.d., `r2_sd`.
    """
    import pandas as pd

    request = Request(
        tasks=as_list(task),
        cities=as_list(city),
        methods=as_list(method),
        seeds=seeds,
        settings=settings or {},
        protocol=protocol,
        probe=probe,
        device=device,
        jobs=jobs,
        threads=threads,
        out=Path(out),
    )
    rows = []
    for row in (row for board in run_boards(request) for row in rows_of(board)):
        flat = {key: row.pop(key) for key in ("city", "task", "method", "status")}
        for metric, summary in row.pop("metrics").items():
            flat |= {metric: summary["mean"], f"{metric}_sd": summary["sd"]}
        rows.append(flat | row)
    return pd.DataFrame(rows)
