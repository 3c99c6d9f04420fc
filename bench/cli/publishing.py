"""`submit`, `verify` and `leaderboard`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from bench import registry
from bench.about import SEEDS, TOLERANCE, Format
from bench.cli import options as o

Boards = Annotated[Path, Option(metavar="DIR", help="The folder of published results and tables.")]


def submit(
    task: o.Tasks = [],
    city: o.Cities = [],
    method: o.Methods = [],
    out: o.Out = Path("runs"),
    boards: Boards = Path("leaderboards"),
) -> None:
    """Publish finished results, and regenerate the tables."""
    from bench.api import publishing
    from bench.report.pages import generated_files

    written = publishing.submit(task, city, method, out=out, boards=boards)
    o.print_files(written)
    print("Put in the pull request:\n  these files")
    print(f"  the regenerated tables: {', '.join(map(str, generated_files(boards, [])))}")
    for file in (registry.find_method(name) for name in method if name.lower() != "all"):
        if file.name in {path.stem for path in written} and (file.package or not file.module):
            print(f"  the code, with its ABOUT, as methods/{file.name.replace('-', '_')}.py")
    print("  in its text: the cities whose scores you saw while you chose the method's settings")
    print("A reviewer will run: poibench verify", *sorted({f"--method {path.stem}" for path in written}))


def verify(
    task: o.Tasks = [],
    city: o.Cities = [],
    method: o.Methods = [],
    sample: Annotated[int | None, Option(metavar="N", help="Only so many entries, drawn at random.")] = None,
    seeds: Annotated[int, Option(metavar="N", help="Only the first N seeds of each.")] = SEEDS,
    tolerance: Annotated[
        float, Option(metavar="T", help="How far a metric's mean may move; a share of it, if it is above 1.")
    ] = TOLERANCE,
    device: o.Devices = "auto",
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    timeout: o.Timeout = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Keep and reuse the runs here. [default: an empty store]")
    ] = None,
    boards: Boards = Path("leaderboards"),
    as_json: o.Json = False,
) -> None:
    """Rerun published entries, and fail if a score has moved."""
    arguments = {key: value for key, value in locals().items() if key != "as_json"}
    from bench.api import verifying
    from bench.report.terminal import print_rows

    found = verifying.verify(**arguments)
    rows = json.loads(found.to_json(orient="records"))
    if as_json:
        o.print_json(rows)
    else:
        print_rows(rows)
        print(f"{found['passed'].sum()} of {len(found)} entries are reproduced within {tolerance:g}.")
    if not found["passed"].all():
        raise typer.Exit(1)


def leaderboard(
    task: o.Tasks = [],
    city: o.Cities = [],
    format: Annotated[Format | None, Option(help="[default: as --to ends, or markdown]")] = None,
    to: Annotated[
        Path | None, Option(metavar="FILE|DIR", help="Where to write. [default: stdout; for html, site/]")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Rank this result store's runs among the published ones.")
    ] = None,
    all_settings: Annotated[
        bool, Option("--all-settings", help="With --out: also the runs of sweeps and --set.")
    ] = False,
    boards: Boards = Path("leaderboards"),
    check: Annotated[bool, Option("--check", help="Write nothing, and fail if a table is stale.")] = False,
) -> None:
    """Show the published boards. In a clone, regenerate their tables too."""
    arguments = dict(locals())
    from bench.api import publishing

    text = publishing.leaderboard(**arguments)
    if check:
        print("The leaderboards are up to date.")
    elif format == "html" or to:
        print(f"Wrote {text if format == 'html' else to}")
    else:
        print(text, end="")
