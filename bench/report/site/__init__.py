"""The boards as a static site that works offline."""

import json
import re
import shlex
from collections import defaultdict
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bench import registry
from bench.about import SEEDS
from bench.city.catalog import find_manifest
from bench.errors import InputError
from bench.files import digest, write_bytes, write_text
from bench.report.board import Board, Entry
from bench.report.local import file_of
from bench.report.overall import Overall
from bench.report.published import real_cities
from bench.report.site.charts import cost_chart, interval_bars
from bench.report.table import score, table_of, title_of

HERE = Path(__file__).parent
SIGNATURE = b'<meta name="generator" content="poibench">'


def write_site(boards: list[Board], folder: Path) -> Path:
    """Returns the first page."""
    index = folder / "index.html"
    if index.exists() and SIGNATURE not in index.read_bytes():
        raise InputError(
            f"{index} is not a page of poibench. It was left as it is: give --to another folder."
        )
    templates = Environment(
        loader=FileSystemLoader(HERE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {
        "slug": slug,
        "anchor": anchor,
        "score": score,
        "table_of": table_of,
        "title_of": title_of,
        "interval_bars": interval_bars,
        "cost_chart": cost_chart,
        "command_for": command_for,
    }
    overall = Overall.of(boards)
    credits = _credits(boards)
    write_text(
        index, templates.get_template("index.html").render(boards=boards, overall=overall, credits=credits)
    )

    by_method: dict[str, list[tuple[Board, Entry, str | None]]] = defaultdict(list)
    for board in boards:
        for entry in board.ranked:
            picture = f"maps/{anchor(board)}-{slug(entry.method)}-{digest(entry.changed)[:6]}.png"
            if content := _map(board, entry):
                write_bytes(folder / picture, content)
            by_method[entry.method].append((board, entry, picture if content else None))
    for name, results in by_method.items():
        file = file_of(results[0][1].records[0])
        page = templates.get_template("method.html").render(
            name=name, summary=file.summary if file else "", results=results, credits=credits
        )
        write_text(folder / "methods" / f"{slug(name)}.html", page)
    return index


def slug(name: str) -> str:
    plain = re.sub(r"[^a-z0-9-]", "", name)[:60]
    return plain if plain == name else f"{plain}-{digest(name)[:6]}"


def anchor(board: Board) -> str:
    contest = [entry.records[0].contest for entry in board.ranked[:1]]
    return slug(f"{board.city}-{board.task}") + ("" if board.is_standard else f"-{digest(contest)[:6]}")


def command_for(board: Board, entry: Entry) -> str:
    """The one that reproduces an entry."""
    record = entry.records[0]
    words = ["poibench", "run", "--task", board.task, "--city", board.city]
    words += [
        "--method",
        entry.method if entry.method in registry.methods() else record.method_file or entry.method,
    ]
    for owner, changed in ((board.task, record.task_changed), (entry.method, record.changed)):
        for name, value in changed.items():
            words += ["--set", f"{owner}.{name}={value if isinstance(value, str) else json.dumps(value)}"]
    options = {
        "--seeds": (len(entry.records), SEEDS),
        "--protocol": (board.protocol, "standard"),
        "--probe": (board.probe, "linear"),
        "--threads": (record.threads, 1),
    }
    words += [
        word for flag, (value, usual) in options.items() if value != usual for word in (flag, str(value))
    ]
    return shlex.join([*words, "--device", record.device])


def _credits(boards: list[Board]) -> dict[str, str]:
    return {board.city: find_manifest(board.city).credit for board in boards if board.city in real_cities()}


def _map(board: Board, entry: Entry) -> bytes | None:
    """Of a local run. Each unit shows the first seed that held it out."""
    if not (files := [path for path in entry.predictions if path.exists()]):
        return None
    import numpy as np
    import pandas as pd

    from bench.report.maps import draw_answers

    answers = pd.concat(map(pd.read_parquet, files)).drop_duplicates("id", ignore_index=True)
    places = np.column_stack([answers["lon"] * np.cos(np.radians(answers["lat"].mean())), answers["lat"]])
    classes = entry.records[0].scores.details.get("classes", board.about.unit)
    return draw_answers(f"{entry.method}: {title_of(board)}", places, answers, classes)
