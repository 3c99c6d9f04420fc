"""Boards in a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table as RichTable

from bench.report.table import Table
from bench.text import printable

UNLIMITED = 1000


def plain_console() -> Console:
    """One that prints users' text as it is, and never wraps a table that goes to a file."""
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = UNLIMITED
    return console


def print_table(table: Table) -> None:
    console = plain_console()
    console.print(f"\n{table.title}", style="bold")
    columns = list(range(len(table.header)))
    # A narrow terminal loses the lesser metrics, last first, and then the costs.
    spare = [*(at for at in columns if table.header[at] in ("s/seed", "GB")), *table.lesser]
    roomy = console.options.update_width(UNLIMITED)
    while spare and console.measure(_laid_out(table, columns), options=roomy).maximum > console.width:
        columns.remove(spare.pop())
    if table.rows:
        console.print(_laid_out(table, columns))
    for note in table.notes:
        console.print(note)


def print_rows(rows: list[dict[str, object]]) -> None:
    def text(cell: object) -> str:
        return f"{cell:.4f}" if isinstance(cell, float) else printable("" if cell is None else str(cell))

    table = Table("", list(rows[0]), [list(map(text, row.values())) for row in rows], [False] * len(rows), [])
    plain_console().print(_laid_out(table, list(range(len(table.header))), names=3))


def _laid_out(table: Table, columns: list[int], names: int = 2) -> RichTable:
    laid_out = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        laid_out.add_column(
            table.header[column], justify="left" if column < names else "right", overflow="fold"
        )
    for row, leading in zip(table.rows, table.leading, strict=True):
        laid_out.add_row(*(row[column] for column in columns), style="bold" if leading else None)
    return laid_out
