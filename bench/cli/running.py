"""`run`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from bench.about import Device, Probe, Protocol
from bench.cli.options import Assignments, Cities, Json, Methods, Out, Tasks, parse_settings, print_json


def run(
    task: Tasks,
    city: Cities,
    method: Methods = [],
    seeds: Annotated[int, Option(metavar="N", help="Train and score with seeds 0 to N-1.")] = 5,
    settings: Assignments = [],
    protocol: Annotated[Protocol, Option(help="Block folds, or each paper's own split.")] = "standard",
    probe: Annotated[Probe, Option(help="What learns the truth from the vectors.")] = "linear",
    device: Annotated[Device, Option(help="Where torch trains.")] = "auto",
    jobs: Annotated[
        int | None, Option(metavar="N", help="Runs at once. [default: what cores and memory allow]")
    ] = None,
    threads: Annotated[int, Option(metavar="N", help="Threads for each run.")] = 1,
    out: Out = Path("runs"),
    as_json: Json = False,
) -> None:
    """Score methods on a task in a city, and rank them.

    With no --method, the controls and the methods made for the task run, cheapest first.
    """
    from bench.api.running import run_boards
    from bench.report.rows import rows_of
    from bench.report.terminal import print_board
    from bench.runner.plan import Request

    request = Request(
        tasks=task,
        cities=city,
        methods=method,
        seeds=seeds,
        settings=parse_settings(settings),
        protocol=protocol,
        probe=probe,
        device=device,
        jobs=jobs,
        threads=threads,
        out=out,
    )
    boards = run_boards(request)
    if as_json:
        print_json([row for board in boards for row in rows_of(board)])
    else:
        for board in boards:
            print_board(board)
    if any(entry.status == "failed" for board in boards for entry in board.entries):
        raise typer.Exit(1)
