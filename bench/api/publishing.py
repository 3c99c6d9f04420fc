"""`submit` and `leaderboard`."""

import logging
from pathlib import Path

from bench.api import Names, as_list
from bench.errors import InputError
from bench.files import write_text
from bench.report.published import leaderboard_text
from bench.report.submit import gather
from bench.shipped import ROOT

log = logging.getLogger(__name__)
BOARDS = Path("leaderboards")


def submit(
    task: Names = (),
    city: Names = (),
    method: Names = (),
    *,
    out: str | Path = "runs",
    boards: str | Path = BOARDS,
) -> list[Path]:
    """Publish the complete, standard results under `out` and regenerate the tables. Returns the new files."""
    boards = Path(boards)
    if not (boards / "results").is_dir():
        raise InputError(
            f"There is no {boards / 'results'} folder. Submit from a clone of poibench, or give --boards."
        )
    submissions, left_out = gather(Path(out).expanduser(), as_list(task), as_list(city), as_list(method))
    for reason in left_out:
        log.warning("Left out: %s", reason)
    if not submissions:
        raise InputError(
            f"Nothing in {out} is ready to submit. An entry needs five finished seeds on a built-in city."
        )
    for submission in submissions:
        write_text(submission.path(boards), submission.model_dump_json() + "\n")
    leaderboard(boards=boards)
    return [submission.path(boards) for submission in submissions]


def leaderboard(*, boards: str | Path = BOARDS, check: bool = False) -> str:
    """The published boards as Markdown. In a clone, also write them or, with `check`, refuse stale ones.

    Elsewhere, the results that ship with poibench are shown and nothing is written.
    """
    boards = Path(boards)
    if not (boards / "results").is_dir():
        if check or boards != BOARDS:
            raise InputError(f"There is no {boards / 'results'} folder.")
        return leaderboard_text(ROOT / BOARDS)
    text, page = leaderboard_text(boards), boards / "README.md"
    if not check:
        write_text(page, text)
    elif not page.exists() or page.read_text("utf-8") != text:
        raise InputError(f"{page} is stale. Run `python -m bench leaderboard`, and commit it.")
    return text
