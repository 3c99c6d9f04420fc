"""Boards in Markdown."""

import re

from bench.report.table import Table


def escape(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(text.split()))


def to_markdown(table: Table) -> str:
    lines = [f"## {escape(table.title)}", "", _row([escape(cell) for cell in table.header])]
    lines.append(_row(["---"] * 2 + ["---:"] * (len(table.header) - 2)))
    for row, leading in zip(table.rows, table.leading, strict=True):
        cells = [escape(cell) for cell in row]
        if leading:
            cells[1:3] = [f"**{cell}**" for cell in cells[1:3]]
        lines.append(_row(cells))
    return "\n".join(lines) + "".join(f"\n\n{escape(note)}" for note in table.notes) + "\n"


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
