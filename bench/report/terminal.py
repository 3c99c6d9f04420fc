"""Boards in a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table as RichTable

from bench.report.board import Board
from bench.report.table import Table, table_of

UNLIMITED = 1000


def plain_console() -> Console:
    """One that prints users' text as it is, and never wraps a table that goes to a file."""
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = UNLIMITED
    return console


def print_board(board: Board) -> None:
    console, table = plain_console(), table_of(board)
    console.print(f"\n{table.title}", style="bold")
    columns = list(range(len(table.header)))
    # A narrow terminal loses the lesser metrics, last first, and then the time.
    spare = [columns[-1], *columns[3 : 2 + len(board.about.metrics)]]
    roomy = console.options.update_width(UNLIMITED)
    while spare and console.measure(_laid_out(table, columns), options=roomy).maximum > console.width:
        columns.remove(spare.pop())
    if table.rows:
        console.print(_laid_out(table, columns))
    for note in table.notes:
        console.print(note)


def _laid_out(table: Table, columns: list[int]) -> RichTable:
    laid_out = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        laid_out.add_column(table.header[column], justify="left" if column < 2 else "right", overflow="fold")
    for row, leading in zip(table.rows, table.leading, strict=True):
        laid_out.add_row(*(row[column] for column in columns), style="bold" if leading else None)
    return laid_out
