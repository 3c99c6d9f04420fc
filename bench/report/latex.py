"""Boards in LaTeX, with booktabs."""

import re

from bench.report.table import Table

SPECIAL = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "`": r"\textasciigrave{}"},
    **{"±": r"$\pm$", "↑": r"$\uparrow$", "↓": r"$\downarrow$", "†": r"$^\dagger$", "‡": r"$^\ddagger$"},
    "◂": r"$\triangleleft$",
}
# Once a document has its class, \documentclass is an error macro.
OPENING = r"""% Compile this file as it is, or \input it into a document that uses booktabs.
\expandafter\ifx\csname @twoclasseserror\endcsname\documentclass \def\poibenchend{}\else
\documentclass{article}\usepackage{booktabs}\begin{document}\def\poibenchend{\end{document}}\fi
"""


def escape(text: str) -> str:
    plain = "".join(SPECIAL.get(character, character) for character in " ".join(text.split()))
    return re.sub(r"^-(?=[0-9])", "$-$", re.sub(r"(?<!\S)'(?=\w)", "`", plain))


def to_latex(tables: list[Table]) -> str:
    return "\n".join([OPENING, *map(_table, tables), "\\poibenchend\n"])


def _table(table: Table) -> str:
    """A page is narrow, so it keeps two of the lesser metrics, without their spread."""
    columns = [column for column in range(len(table.header)) if column not in table.lesser[2:]]
    rows = []
    for row, leading in zip(table.rows, table.leading, strict=True):
        cells = [escape(row[at].partition(" ±")[0] if at in table.lesser else row[at]) for at in columns]
        if leading:
            cells[1:3] = [f"\\textbf{{{cell}}}" for cell in cells[1:3]]
        rows.append(_row(cells))
    lines = [
        r"\begin{table*}[tp]",
        r"\centering",
        f"\\caption{{{escape(table.title[:1].upper() + table.title[1:])}.}}",
        f"\\label{{tab:{re.sub('[^a-z0-9]+', '-', table.title.partition(':')[0])}}}",
        r"\scriptsize\setlength{\tabcolsep}{1.5pt}",
        r"\smallskip\begin{tabular*}{\linewidth}{@{\extracolsep{\fill}}ll"
        + "r" * (len(columns) - 2)
        + "@{}}",
        r"\toprule",
        _row([escape(table.header[column].replace("vs best control", "vs control")) for column in columns]),
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular*}",
        f"\\par\\smallskip\\parbox{{\\linewidth}}{{{escape(' '.join(table.notes))}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"
