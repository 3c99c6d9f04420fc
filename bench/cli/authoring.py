"""`new` and `check`."""

import shlex
import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer
from typer import Argument, Option

from bench.about import Role
from bench.cli import options as o
from bench.text import printable


def new(
    name: Annotated[str, Argument(metavar="NAME")],
    role: Annotated[Role, Option(help="A POI embedder, a region embedder or an annotator.")] = "poi",
) -> None:
    """Write a working method, NAME.py, to edit."""
    from bench.api import authoring

    file, task = (
        shlex.quote(str(authoring.new(name, role))),
        "annotation" if role == "annotator" else "population",
    )
    print(f"Wrote {file}. Edit it, and then:")
    print(f"  poibench check {file}\n  poibench run --task {task} --city beijing --method {file}")


def check(
    file: Annotated[str, Argument(metavar="FILE", help="A .py file, or an installed method.")],
    settings: o.Assignments = [],
    device: o.Devices = "auto",
    as_json: o.Json = False,
) -> None:
    """Test a method against the contract, on small generated cities."""
    from bench.api import authoring

    with redirect_stdout(sys.stderr):
        found = authoring.check(file, settings=o.parse_settings(settings), device=device)
    if as_json:
        o.print_json(found.to_dict("records"))
    else:
        advised = set()
        for row in found.itertuples():
            print(f"{'ok  ' if row.passed else 'FAIL'}  {row.check}")
            if not row.passed:
                print(
                    f"        {printable(row.problem)}"
                    + f"\n        {row.advice}" * (row.advice not in advised)
                )
                advised.add(row.advice)
        print(f"{found['passed'].sum()} of {len(found)} checks passed.")
    if not found["passed"].all():
        raise typer.Exit(1)
