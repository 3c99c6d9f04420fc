"""Boards as one text, and the files in a clone that are generated from the published results."""

import re
from pathlib import Path
from typing import Literal

from bench.report.board import Board
from bench.report.latex import to_latex
from bench.report.markdown import to_markdown
from bench.report.overall import Overall
from bench.report.rows import overall_rows, rows_of, to_csv
from bench.report.table import table_of

TextFormat = Literal["markdown", "latex", "csv"]
FILES: dict[TextFormat, str] = {"markdown": "README.md", "latex": "boards.tex", "csv": "boards.csv"}
PREFACE = """# Leaderboards

Generated from `results/` by `python -m bench leaderboard`, as are [boards.tex](boards.tex) and
[boards.csv](boards.csv). The [protocol](../docs/protocol.md) explains the scores and the tests, and
[cities](../docs/cities.md) credits the data. Time and memory are for one seed on one thread.

"""
FRONT_PAGE_BOARD = re.compile(r"(?<=<!-- overall -->\n).*(?=<!-- /overall -->)", re.DOTALL)


def render(boards: list[Board], format: TextFormat) -> str:
    overall = Overall.of(boards)
    several = len(overall.boards) > 1
    if format == "csv":
        rows = [row for board in boards for row in rows_of(board)]
        return to_csv(rows + (overall_rows(overall) if several else []))
    tables = [*([overall.table()] if several else []), *map(table_of, boards)]
    return to_latex(tables) if format == "latex" else "\n".join(map(to_markdown, tables))


def generated_files(folder: Path, boards: list[Board]) -> dict[Path, str]:
    """The tables in `folder`, and the project's front page if it has a place for the overall board."""
    files = {folder / name: render(boards, format) for format, name in FILES.items()}
    files[folder / FILES["markdown"]] = PREFACE + files[folder / FILES["markdown"]]
    front = folder.parent / "README.md"
    if (
        folder.name == "leaderboards"
        and front.is_file()
        and FRONT_PAGE_BOARD.search(text := front.read_text("utf-8"))
    ):
        table = to_markdown(Overall.of(boards).table()).partition("\n\n")[2]
        files[front] = FRONT_PAGE_BOARD.sub(lambda _: table, text)
    return files
