"""Users' text, made safe for where it goes."""

import re

# A sign before digits alone is a number, a place or a telephone, and runs nothing.
FORMULA = re.compile(r"\s*([=@]|[+-](?![\d\s.,;/()+-]*([eE][+-]?\d+)?$))")


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def spreadsheet_cell(cell: object) -> object:
    """A spreadsheet would run a name such as =1+1."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
