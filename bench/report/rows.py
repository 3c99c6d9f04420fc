"""Boards as data: the rows of `--json`, of CSV and of the Python API."""

import csv
import io
from typing import Any

from bench.report.board import Board, Entry
from bench.report.overall import Overall
from bench.report.statistics import Comparison
from bench.report.table import settings_of
from bench.text import spreadsheet_cell

Row = dict[str, Any]


def rows_of(board: Board, joined: Board | None = None) -> list[Row]:
    """One row a method, best first. `joined` is the same board among the published entries."""
    rows = []
    for entry in [*board.ranked, *(entry for entry in board.entries if not entry.records)]:
        row = {
            "city": board.city,
            "task": board.task,
            "method": entry.method,
            "protocol": board.protocol,
            "status": entry.status,
            "reason": entry.reason or None,
            "seeds": len(entry.records),
            "seconds": round(entry.seconds, 2) if entry.records else None,
            "metrics": metrics_of(board, entry),
            "probe": board.probe,
            "settings": entry.changed,
            "synthetic": board.synthetic,
            "peak_memory_mb": entry.memory_mb if entry.records else None,
            **_place(board, entry),
        }
        if joined:
            twins = (other for other in joined.ranked if other.yours and other.records is entry.records)
            twin = next(twins, None)
            row["published"] = twin and _place(joined, twin) | {"entries": len(joined.ranked)}
        rows.append(row)
    return rows


def metrics_of(board: Board, entry: Entry) -> Row:
    return {
        metric: dict(zip(("mean", "sd"), entry.summary(metric), strict=True))
        for metric in (board.about.metrics if entry.records else ())
    }


def comparison_columns(found: Comparison | None) -> Row:
    return {name: found and getattr(found, name) for name in ("difference", "low", "high", "p")}


def _place(board: Board, entry: Entry) -> Row:
    """P-values carry Holm's correction, and the interval does not."""
    to_best, to_control = board.to_best.get(entry), board.to_control.get(entry)
    return {
        "rank": board.ranked.index(entry) + 1 if entry.records else None,
        "tied_with_best": entry in board.leaders,
        "vs_best": to_best and to_best.difference,
        "vs_best_low": to_best and to_best.low,
        "vs_best_high": to_best and to_best.high,
        "p_vs_best": to_best and to_best.p,
        "vs_control": to_control and to_control.difference,
        "p_vs_control": to_control and to_control.p,
    }


def overall_rows(overall: Overall) -> list[Row]:
    return [
        {
            "city": "all",
            "task": "overall",
            "method": standing.entry.method,
            "settings": standing.entry.changed,
            "rank": overall.place(standing),
            "mean_rank": standing.mean_rank,
        }
        for standing in overall.standings
    ]


def flat(rows: list[Row]) -> list[Row]:
    """With one column for each metric's mean and one for its s.d., and every column in every row."""
    names = ("city", "task", "method", "status")
    flattened = []
    for row in map(dict, rows):
        cells = {key: row.pop(key) for key in names if key in row}
        for metric, summary in row.pop("metrics", {}).items():
            cells |= {metric: summary["mean"], f"{metric}_sd": summary["sd"]}
        placed = {f"published_{key}": value for key, value in (row.pop("published", None) or {}).items()}
        flattened.append(cells | row | placed)
    columns = dict.fromkeys(key for row in flattened for key in row)
    return [columns | row for row in flattened]


def to_csv(rows: list[Row]) -> str:
    def cell(value: object) -> object:
        value = settings_of(value).strip() if isinstance(value, dict) else value
        return f"{value:.6g}" if isinstance(value, float) else spreadsheet_cell(value)

    text, rows = io.StringIO(), flat(rows)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([*map(list, rows[:1]), *(map(cell, row.values()) for row in rows)])
    return text.getvalue()
