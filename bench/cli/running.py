"""`run`, `compare` and `sweep`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from bench.about import SEEDS, Probe, Protocol
from bench.cli import options as o
from bench.text import printable


def run(
    task: o.Tasks,
    city: o.Cities,
    method: o.Methods = [],
    seeds: o.Seeds = SEEDS,
    settings: o.Assignments = [],
    protocol: o.Protocols = "standard",
    probe: o.Probes = "linear",
    device: o.Devices = "auto",
    jobs: o.Jobs = None,
    threads: o.Threads = 1,
    scheduler: o.Scheduler = None,
    timeout: o.Timeout = None,
    out: o.Out = Path("runs"),
    dry_run: Annotated[bool, Option("--dry-run", help="Show what is done and what is left.")] = False,
    format: Annotated[
        Literal["markdown", "latex", "csv"] | None, Option(help="Print the closing tables in this format.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Score methods on a task in a city, and rank them.

    With no --method, the controls and the methods made for the task run, cheapest first. A method of your
    own is ranked among the published results.
    """
    arguments = locals() | {"settings": o.parse_settings(settings)}
    from bench.api.running import outlook, placed_rows, request_of, run_boards
    from bench.report.pages import render
    from bench.report.published import among_published
    from bench.report.table import table_of
    from bench.report.terminal import print_rows, print_table

    request = request_of(arguments)
    if dry_run:
        rows = outlook(request)
        if as_json:
            o.print_json(rows)
        else:
            print_rows(rows)
            done, left = (sum(row[state] for row in rows) for state in ("done", "left"))
            print(f"{done} runs are done, and {left} left.")
        return
    boards = run_boards(request)
    if as_json:
        o.print_json(placed_rows(boards))
    elif format:
        print(render(list(map(among_published, boards)), format), end="")
    else:
        for board in boards:
            print_table(table_of(among_published(board)))
    if any(entry.status == "failed" for board in boards for entry in board.entries):
        raise typer.Exit(1)


def compare(
    first: Annotated[str, Argument(metavar="A", help="A method, a .py file or a .parquet file.")],
    second: Annotated[str, Argument(metavar="B")],
    task: o.Tasks,
    city: o.Cities,
    seeds: o.Seeds = SEEDS,
    settings: o.Assignments = [],
    protocol: o.Protocols = "standard",
    probe: o.Probes = "linear",
    device: o.Devices = "auto",
    jobs: o.Jobs = None,
    threads: o.Threads = 1,
    scheduler: o.Scheduler = None,
    timeout: o.Timeout = None,
    out: o.Out = Path("runs"),
    as_json: o.Json = False,
) -> None:
    """Test A against B: the paired difference, its interval and its p-value.

    Published results are used where there are any, and whatever else is missing is run.
    """
    arguments = locals() | {"settings": o.parse_settings(settings), "method": [first, second]}
    from bench.api.running import comparisons, request_of

    rows = comparisons(request_of(arguments))
    if as_json:
        o.print_json(rows)
    for row in () if as_json else rows:
        board = f"{row['task']} in {row['city']}"
        if row["status"] != "ok":
            print(printable(f"{board}: {row['verdict']}"))
            continue
        scores = (
            f"{row[side]} {row[f'{side}_score']:.3f}" + " (published)" * row[f"{side}_published"]
            for side in ("first", "second")
        )
        print(printable(f"{board}, {row['metric']}: {' against '.join(scores)}"))
        tested = "difference {difference:+.3f}, 95% interval {low:+.3f} to {high:+.3f}, p = {p:.2g}: "
        print(f"  {'' if row['p'] is None else tested.format(**row)}{row['verdict']}")
    if any(row["status"] == "failed" for row in rows):
        raise typer.Exit(1)


def sweep(
    study: Annotated[
        str | None, Argument(metavar="[STUDY]", help="One of `list studies`, a .toml file, or a method.")
    ] = None,
    task: o.Tasks = [],
    city: o.Cities = [],
    method: o.Methods = [],
    grid: Annotated[
        list[str], Option("--set", metavar="KEY=A,B,C", help="A setting's values. One fixes it. Repeats.")
    ] = [],
    seeds: Annotated[int | None, Option(metavar="N", help="[default: the study's, or 3]")] = None,
    protocol: Annotated[Protocol | None, Option(help="[default: the study's, or standard]")] = None,
    probe: Annotated[Probe | None, Option(help="[default: the study's, or linear]")] = None,
    device: o.Devices = "auto",
    jobs: o.Jobs = None,
    threads: o.Threads = 1,
    scheduler: o.Scheduler = None,
    timeout: o.Timeout = None,
    out: o.Out = Path("runs"),
    to: Annotated[
        Path | None, Option(metavar="DIR", help="For the tables and the figure. [default: OUT/sweeps]")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Score a grid of settings, and write a table and a figure. Options override the study."""
    arguments = {key: value for key, value in locals().items() if key != "as_json"}
    arguments.update(grid=o.parse_grid(grid))
    from bench.api import sweeping
    from bench.report.terminal import print_table

    found = sweeping.sweep(**arguments)
    if as_json:
        o.print_json(found.rows)
    else:
        for table in found.tables:
            print_table(table)
        o.print_files(found.files)
    if any(row["status"] == "failed" for row in found.rows):
        raise typer.Exit(1)
