"""Column names, text and numbers, as people and spreadsheets write them."""

import ast
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from bench.city.readers.source import Source
from bench.errors import InputError


def key_of(name: object) -> str:
    """A column's name without case, spaces, punctuation or a unit: `POI Name ` is `poiname`."""
    text = unicodedata.normalize("NFKC", str(name)).casefold()
    return re.sub(r"\((°|度|deg\w*|m)\)|[\W_]", "", text)


def wanted_columns(label: str, header: Sequence[str], wanted: Callable[[str], bool]) -> dict[str, str]:
    """Each wanted key, and the name of its column."""
    names: dict[str, str] = {}
    for name in header:
        if (key := key_of(name)) in names:
            raise InputError(f"{label} has two columns called '{name}'. Rename or delete one.")
        if wanted(key):
            names[key] = name
    return names


def first_of(keys: Iterable[str], source: Source) -> str | None:
    return next((key for key in keys if key in source.rows), None)


def named_column(name: str, source: Source, flag: str) -> str:
    if key_of(name) not in source.rows:
        raise no_column(f"column '{name}'", source, flag)
    return key_of(name)


def no_column(what: str, source: Source, flag: str) -> InputError:
    columns = ", ".join(name for name in source.header if name.strip())
    return InputError(f"{source.label} has no {what}. Give {flag} one of its columns: {columns}.")


def texts(cells: pd.Series) -> pd.Series:
    """Trimmed text, empty for a missing value or Amap's `[]`. `NA` and `None` are text like any other."""
    if not isinstance(cells.dtype, pd.StringDtype):
        cells = cells.astype(object).map(lambda cell: str(as_typed(cell)), na_action="ignore").astype("str")
    cells = cells.fillna("").str.replace("\0", "").str.strip().str.normalize("NFC")
    return cells.mask(cells == "[]", "")


def as_typed(cell: object) -> object:
    """Workbooks hold every number as a float, and a shop called 7 is not called 7.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def numbers(cells: pd.Series) -> pd.Series:
    """Floats, with a decimal point or comma; NaN for anything else."""
    if not pd.api.types.is_numeric_dtype(cells):
        cells = texts(cells).str.normalize("NFKC").str.replace(",", ".").str.replace("−", "-")
        cells = cells.str.removesuffix("°")
        cells = cells.where(cells.str.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"))
    values = cells.astype(float)
    return values.where(np.isfinite(values))


def member(cells: pd.Series, name: str) -> pd.Series:
    """One member of a column of records, which a text format holds as JSON or as Python prints them."""

    def pick(cell: object) -> object:
        record = parsed(cell)
        return record.get(name) if isinstance(record, dict) else None

    return cells.astype(object).map(pick, na_action="ignore")


def parsed(cell: object) -> object:
    if not (isinstance(cell, str) and cell.startswith(("{", "["))):
        return cell
    try:
        return ast.literal_eval(cell) if cell[1:2] == "'" else json.loads(cell)
    except (ValueError, SyntaxError):
        return cell


def spelling_of(key: str, source: Source) -> str:
    """A column's name as the file has it."""
    return next((name for name in source.header if key_of(name) == key), key)
