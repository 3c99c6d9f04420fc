"""The options that several commands take."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from bench.errors import InputError

Tasks = Annotated[list[str], Option("--task", metavar="NAME", help="A task, or 'all'. Repeats.")]
Cities = Annotated[list[str], Option("--city", metavar="NAME", help="A city, or 'all'. Repeats.")]
Methods = Annotated[
    list[str], Option("--method", metavar="NAME", help="A method, a .py file, or 'all'. Repeats.")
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
    settings = {}
    for assignment in assignments:
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise InputError(f"--set takes KEY=VALUE, not '{assignment}'.")
        try:
            settings[key] = json.loads(value) if value.startswith("[") else value
        except json.JSONDecodeError as error:
            raise InputError(f"--set {assignment}: write a list as [1, 2].") from error
    return settings


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1, ensure_ascii=False))
