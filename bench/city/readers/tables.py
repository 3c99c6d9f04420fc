"""CSV, TSV and workbooks: rows of cells under a header, which need not be the first row."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import chardet
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from bench.city.limits import MOST_ROWS, MOST_TABLE_BYTES, check_limit
from bench.city.readers.cells import as_typed, key_of
from bench.city.readers.places import EXPECTED, locate_table, needed_columns, place_columns
from bench.city.readers.source import Reading, Source
from bench.errors import InputError

HEADER_WITHIN = 50
SEPARATORS = ",\t;|"
Row = Sequence[object]


def read_csv(path: Path, label: str, reading: Reading) -> Iterator[Source]:
    check_limit(label, path.stat().st_size, MOST_TABLE_BYTES, "bytes")
    data = path.read_bytes()
    check_limit(label, data.count(b"\n") - 1, MOST_ROWS, "rows")
    encoding = codecs.lookup(_encoding_of(data, label, reading.encoding)).name
    if not encoding.startswith(("utf", "ascii")):
        reading.tally.note(f"text read as {encoding}")
    # An outline in one cell can pass the module's own limit.
    csv.field_size_limit(2**31 - 1)

    def lines() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")

    try:
        top = list(islice(lines(), HEADER_WITHIN))
        splits = [next(csv.reader([line], delimiter=mark), []) for line in top for mark in SEPARATORS]
        if (header := _header_among(splits)) is None:
            raise _no_header(label, [line.strip() for line in top[:1]])
        above, mark = divmod(header, len(SEPARATORS))
        rest = islice(lines(), above, None)
        rows = csv.reader(rest, delimiter=SEPARATORS[mark], skipinitialspace=True, strict=True)
        yield _table(label, rows, above, reading)
    except UnicodeError as error:
        raise InputError(f"{label} is not {encoding} text. Give its true --encoding.") from error
    except csv.Error as error:
        raise InputError(
            f"{label} has a stray or unclosed quote by line {above + rows.line_num}: {error}."
        ) from error


def _encoding_of(data: bytes, label: str, named: str | None) -> str:
    """A file in Unicode stays so, whatever --encoding says for the sake of the others."""
    found = str(chardet.detect(data, max_bytes=len(data) + 1)["encoding"]).lower()
    if found.startswith("utf"):
        return found
    # Western code pages cannot be told from each other, so a guess at one is not taken.
    if not named and found not in ("ascii", "gb18030"):
        raise InputError(
            f"{label} is not UTF-8 or GBK text. Save it as UTF-8, or name its encoding, such as "
            "--encoding cp1252 for Excel in western Europe and the Americas."
        )
    return named or found


def read_workbook(path: Path, label: str, reading: Reading) -> Iterator[Source]:
    """Every sheet that has coordinates: large exports go on over several."""
    check_limit(label, path.stat().st_size, MOST_TABLE_BYTES, "bytes")
    if not path.stat().st_size:
        raise _no_header(label, [])
    try:
        # From bytes, the format is told by content: many an .xls is an .xlsx.
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        first_rows: list[Row] = []
        found = False
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            header = _header_among(rows[:HEADER_WITHIN])
            sheet = f"{label}, sheet '{name}'" if len(book.sheet_names) > 1 else label
            if header is not None:
                found = True
                yield _table(sheet, rows[header:], header, reading)
            elif rows:
                first_rows.append(rows[0])
                reading.tally.note(f"skipped {sheet} ({len(rows):,} rows): no header with coordinates")
    except CalamineError as error:
        raise InputError(f"{label} is not a readable workbook ({error}). Save it again as .xlsx.") from error
    if not found:
        raise _no_header(label, first_rows[0] if first_rows else [])


def _header_among(rows: Sequence[Row]) -> int | None:
    """The widest row that names coordinates: a title or a row of group names may say `Location` too."""
    keys = [[key for cell in row if (key := key_of(cell))] for row in rows]
    naming = [at for at, row in enumerate(keys) if place_columns(row, Reading())[0]]
    return max(naming, key=lambda at: len(keys[at]), default=None)


def _no_header(label: str, first: Row) -> InputError:
    if not first:
        return InputError(f"{label} is empty.")
    start = ", ".join(map(str, first))[:200]
    return InputError(f"{label} has no header with coordinates. It needs {EXPECTED}, and starts: {start!r}.")


def _table(label: str, rows: Iterable[Row], above: int, reading: Reading) -> Source:
    rows = iter(rows)
    header = [str(cell) for cell in next(rows)]
    needed = needed_columns(label, header, reading)
    columns: dict[int, list[object]] = {index: [] for index in needed.values()}
    whole = []
    for number, row in enumerate(rows, above + 2):
        if len(row) > len(header) and any(str(cell).strip() for cell in row[len(header) :]):
            raise InputError(
                f"Row {number} of {label} has {len(row)} cells under a header of {len(header)}. "
                "Put quotes around values that hold the separator."
            )
        if any(str(cell).strip() for cell in row):
            for index, cells in columns.items():
                cells.append(row[index] if index < len(row) else "")
            if reading.whole is not None:
                whole.append([*map(as_typed, row), *[""] * len(header)][: len(header)])
    if reading.whole is not None:
        reading.whole[label] = pd.DataFrame(whole, columns=header, dtype=object)
    table = pd.DataFrame({key: pd.Series(columns.pop(index)) for key, index in needed.items()})
    return locate_table(label, header, table, reading)
