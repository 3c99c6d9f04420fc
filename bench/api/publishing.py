"""`submit`, `leaderboard` and `results`."""

import logging
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bench import registry
from bench.about import Format
from bench.api import Names, as_list
from bench.errors import InputError, check_choice, unknown
from bench.files import write_text
from bench.report.board import Board
from bench.report.local import local_boards
from bench.report.pages import generated_files, render
from bench.report.published import SHIPPED, among_published, fold_sizes, published_boards
from bench.report.rows import flat, rows_of
from bench.report.submit import gather

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)
BOARDS = Path("leaderboards")
ENDINGS: dict[str, Format] = {".tex": "latex", ".csv": "csv"}


class Markdown(str):
    """Text that a notebook shows as tables."""

    def _repr_markdown_(self) -> str:
        return self


def submit(
    task: Names = (),
    city: Names = (),
    method: Names = (),
    *,
    out: str | Path = "runs",
    boards: str | Path = BOARDS,
) -> list[Path]:
    """Publish the complete, standard results under `out` and regenerate the tables. Returns the new files."""
    boards = Path(boards).expanduser()
    if not (boards / "results").is_dir():
        raise InputError(
            f"There is no {boards / 'results'} folder. Submit from a clone of poibench, "
            "or give --boards the clone's leaderboards folder."
        )
    submissions, left_out = gather(Path(out).expanduser(), as_list(task), as_list(city), as_list(method))
    for reason in left_out:
        log.warning("Left out: %s", reason)
    if not submissions:
        raise InputError(
            f"Nothing in {out} is ready to submit. An entry needs five finished seeds on a built-in city."
        )
    folds = {
        (board.city, board.task): fold_sizes(entry.records)
        for board in published_boards(boards)
        for entry in board.ranked
    }
    for submission in submissions:
        first, sizes = submission.records[0], fold_sizes(submission.records)
        if folds.setdefault((first.city, first.task), sizes) != sizes:
            raise InputError(
                f"{first.method} on {first.task} in {first.city} is refused: its folds differ from the "
                "board's. Prepare the city with the releases in constraints.txt, and run it again."
            )
    for submission in submissions:
        write_text(submission.path(boards), submission.model_dump_json() + "\n")
    leaderboard(boards=boards)
    return [submission.path(boards) for submission in submissions]


def leaderboard(
    task: Names = (),
    city: Names = (),
    *,
    format: Format | None = None,
    to: str | Path | None = None,
    out: str | Path | None = None,
    all_settings: bool = False,
    boards: str | Path = BOARDS,
    check: bool = False,
) -> str:
    """The published boards as text, with the local results under `out` among them if that is given.

    `to` is a file for the text or, for "html", the site's folder, whose first page's path is returned.
    In a clone, a call with none of these also regenerates the tables or, with `check`, refuses stale ones.
    """
    format = format or ENDINGS.get(Path(to or "").suffix.lower(), "markdown")
    check_choice("format", format, Format)
    folder, whole = results_folder(boards), not (task or city or out or to or format == "html")
    if check and not whole:
        raise InputError("--check is about all the published tables. Give it no option but --boards.")
    found = _boards(task, city, out, folder, all_settings)
    if format == "html":
        from bench.report.site import write_site

        return str(write_site(found, Path(to or "site").expanduser()))
    if check or (whole and folder is not SHIPPED):
        for path, text in generated_files(folder, found).items():
            if path.exists() and path.read_text("utf-8") == text:
                continue
            if check:
                raise InputError(f"{path} is stale. Run `python -m bench leaderboard`, and commit it.")
            write_text(path, text)
    text = render(found, format)
    if to:
        write_text(Path(to).expanduser(), text)
    return Markdown(text) if format == "markdown" else text


def results(
    task: Names = (),
    city: Names = (),
    *,
    out: str | Path | None = None,
    all_settings: bool = False,
    boards: str | Path = BOARDS,
) -> "pd.DataFrame":
    """The rows of `leaderboard`, with the columns of `run`."""
    import pandas as pd

    found = _boards(task, city, out, results_folder(boards), all_settings)
    return pd.DataFrame(flat([row for board in found for row in rows_of(board)]))


def results_folder(boards: str | Path) -> Path:
    """A clone's published results or, elsewhere, those that ship with poibench."""
    boards = Path(boards).expanduser()
    if (boards / "results").is_dir():
        return boards
    if boards != BOARDS:
        raise InputError(f"There is no {boards / 'results'} folder.")
    return SHIPPED


def _boards(
    task: Names, city: Names, out: str | Path | None, folder: Path, all_settings: bool
) -> list[Board]:
    found = published_boards(folder)
    # A board says which of the published methods it lacks.
    every = {entry.method for board in found for entry in board.entries}
    found = [
        replace(board, lacking=sorted(every - {entry.method for entry in board.entries})) for board in found
    ]
    if out:
        stored = local_boards(Path(out).expanduser(), all_settings=all_settings)
        if not stored:
            raise InputError(f"{out} holds no results. --out names the folder that `run` wrote to.")
        local = [among_published(board, folder, always=True) for board in stored]
        joined = {(board.city, board.task) for board in local if any(entry.yours for entry in board.entries)}
        found = [*local, *(board for board in found if (board.city, board.task) not in joined)]
        found.sort(key=lambda board: board.synthetic)
    return narrowed(found, task, city)


def narrowed(boards: list[Board], task: Names, city: Names) -> list[Board]:
    tasks, cities = (
        among("task", task, registry.tasks()),
        among("city", city, {board.city for board in boards}),
    )
    found = [board for board in boards if board.task in tasks and board.city in cities]
    if not found and (task or city):
        raise InputError("There is no board for that task in that city.")
    return found


def among(kind: str, names: Names, known: Collection[str]) -> Collection[str]:
    """The chosen ones. No name, like `all`, chooses every one."""
    wanted = {name.lower() for name in as_list(names)}
    if strangers := wanted - {"all", *known}:
        raise unknown(kind, min(strangers), known)
    return known if not wanted or "all" in wanted else wanted
