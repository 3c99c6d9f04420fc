"""The options that several commands take, and the ways that they answer."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from bench.about import Device, Probe, Protocol
from bench.errors import InputError

Tasks = Annotated[list[str], Option("--task", metavar="NAME", help="A task, or 'all'. Repeats.")]
Cities = Annotated[list[str], Option("--city", metavar="NAME", help="A city, or 'all'. Repeats.")]
City = Annotated[str, Option("--city", metavar="NAME")]
Methods = Annotated[
    list[str],
    Option("--method", metavar="NAME", help="A method, a .py file, a .parquet file, or 'all'. Repeats."),
]
Method = Annotated[str | None, Option("--method", metavar="NAME", help="Any method, or a .py file.")]
Seeds = Annotated[int, Option(metavar="N", help="Train and score with seeds 0 to N-1.")]
Seed = Annotated[int, Option(metavar="N")]
Protocols = Annotated[Protocol, Option(help="Block folds, or each paper's own split.")]
Probes = Annotated[Probe, Option(help="What learns the truth from the vectors.")]
Devices = Annotated[Device, Option(help="Where torch trains.")]
Jobs = Annotated[
    int | None, Option(metavar="N", help="Runs at once. [default: what cores, GPUs and memory allow]")
]
Threads = Annotated[int, Option(metavar="N", help="Threads for each run.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this dask scheduler's workers.")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="Fail a run that takes longer.")]
Pois = Annotated[
    list[Path], Option(metavar="FILE|FOLDER", help="Tables, GIS files or zips of them. Repeats.")
]
NameColumn = Annotated[str | None, Option(metavar="COLUMN", help="The POIs' names.")]
CategoryColumns = Annotated[
    list[str], Option(metavar="COLUMN", help="The POIs' categories. Up to three, coarsest first.")
]
Crs = Annotated[
    str | None, Option("--crs", metavar="CRS", help="Of files that state none, such as EPSG:32650.")
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Of files that do not tell, such as gbk or cp1252.")
]
Out = Annotated[Path, Option(metavar="DIR", help="The result store.")]
Json = Annotated[bool, Option("--json", help="Print JSON on stdout.")]
Assignments = Annotated[
    list[str],
    Option(
        "--set", metavar="KEY=VALUE", help="Change a setting, for all that have it or as METHOD.KEY. Repeats."
    ),
]


def parse_settings(assignments: list[str]) -> dict[str, Any]:
    return {key: _value(key, text) for key, text in map(_split, assignments)}


def parse_grid(assignments: list[str]) -> dict[str, list[Any]]:
    """Commas part the values, except inside a list's brackets."""
    grid: dict[str, list[Any]] = {}
    for key, text in map(_split, assignments):
        values = re.split(r"[,，](?![^\[]*\])", text)
        grid.setdefault(key, []).extend(_value(key, value.strip()) for value in values if value.strip())
    return grid


def _split(assignment: str) -> tuple[str, str]:
    key, equals, value = (part.strip() for part in assignment.partition("="))
    if not (key and equals):
        raise InputError(f"--set takes KEY=VALUE, not '{assignment}'.")
    return key, value


def _value(key: str, text: str) -> Any:
    try:
        return json.loads(text) if text.startswith("[") else text
    except json.JSONDecodeError as error:
        raise InputError(f"--set {key}={text}: write a list as [1, 2].") from error


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1, ensure_ascii=False))


def print_files(files: Iterable[Path]) -> None:
    print("Wrote", *files, sep="\n  ")
