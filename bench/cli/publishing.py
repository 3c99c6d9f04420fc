"""`submit` and `leaderboard`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from bench.cli.options import Cities, Methods, Out, Tasks

Boards = Annotated[Path, Option(metavar="DIR", help="The folder of published results and tables.")]


def submit(
    task: Tasks = [],
    city: Cities = [],
    method: Methods = [],
    out: Out = Path("runs"),
    boards: Boards = Path("leaderboards"),
) -> None:
    """Publish finished results, and regenerate the tables."""
    from bench.api import publishing

    for path in publishing.submit(task, city, method, out=out, boards=boards):
        print(f"Wrote {path}")
    print(f"Commit these files and {boards / 'README.md'}.")


def leaderboard(
    check: Annotated[bool, Option("--check", help="Write nothing, and fail if a table is stale.")] = False,
    format: Annotated[Literal["markdown"], Option()] = "markdown",
    boards: Boards = Path("leaderboards"),
) -> None:
    """Show the published boards. In a clone, regenerate them too."""
    from bench.api import publishing

    text = publishing.leaderboard(boards=boards, check=check)
    print("The leaderboards are up to date." if check else text)
