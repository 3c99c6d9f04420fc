"""A board as plain text cells, for any format to lay out and escape."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from bench.report.board import Board, Entry
from bench.report.statistics import FEWEST_FOLDS, LEVEL, Comparison
from bench.text import printable

TESTS = {
    "corrected-t": "corrected resampled t-test over folds",
    "paired-t": "paired t-test over runs",
    "wilcoxon": "Wilcoxon signed-rank test over runs",
}
MARKS = {
    "*": "a control",
    "†": "a method outside its home task",
    "‡": "a method that was developed on this city, so its score may flatter it",
    "◂": "a local run; the others are published",
}


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    leading: list[bool]
    """For each row, whether it is the best or is not separated from it."""
    notes: list[str]
    lesser: range = range(0)
    """The columns of the metrics that do not rank."""


def table_of(board: Board) -> Table:
    rows = [
        [
            f"{rank}{'=' if entry in board.leaders[1:] else ''}",
            marked(entry, _marks(board, entry)),
            *(score(*entry.summary(metric)) for metric in board.about.metrics),
            "best" if rank == 1 else interval(board.to_best.get(entry)),
            "best control" if entry is board.best_control else board.standing(board.to_control.get(entry)),
            f"{entry.seconds:.1f}",
            f"{entry.memory_mb / 1000:.1f}",
        ]
        for rank, entry in enumerate(board.ranked, start=1)
    ]
    header = ["#", "method", *metric_header(board), "vs best", "vs best control", "s/seed", "GB"]
    leading = [entry in board.leaders for entry in board.ranked]
    return Table(
        title_of(board), header, rows, leading, _notes(board), range(3, 2 + len(board.about.metrics))
    )


def title_of(board: Board) -> str:
    city = board.city + (" (synthetic)" if board.synthetic else "")
    return f"{board.task} in {city}: {board.protocol} protocol, {board.probe} probe"


def metric_header(board: Board) -> list[str]:
    return [
        f"{metric} {'↑' if better == 'higher' else '↓'}" for metric, better in board.about.metrics.items()
    ]


def settings_of(changed: dict[str, Any]) -> str:
    return "".join(f" {name}={value}" for name, value in changed.items())


def marked(entry: Entry, marks: str) -> str:
    return printable(entry.method + settings_of(entry.changed)) + marks + " ◂" * entry.yours


def score(mean: float | None, sd: float | None) -> str:
    if mean is None:
        return "n/a"
    digits = 0 if abs(mean) >= 100 else 3
    return f"{mean:z.{digits}f}" + ("" if sd is None else f" ± {sd:.{digits}f}")


def interval(comparison: Comparison | None) -> str:
    if comparison is None:
        return ""
    return f"{comparison.difference:+z.3f} ± {comparison.high - comparison.difference:.3f}"


def _marks(board: Board, entry: Entry) -> str:
    about = entry.about
    is_guest = bool(about.home) and board.task not in about.home
    return ("*" if about.control else "†" * is_guest) + "‡" * (board.city in about.developed_on)


def _notes(board: Board) -> list[str]:
    notes = []
    if board.ranked:
        first = board.ranked[0].records[0]
        seeds = Counter(len(entry.records) for entry in board.ranked).most_common(1)[0][0]
        notes.append(f"Scores are mean ± s.d. over {seeds} seeds." if seeds > 1 else "One seed.")
        notes += [
            f"{entry.method}{settings_of(entry.changed)} has {len(entry.records)}."
            for entry in board.ranked
            if len(entry.records) != seeds
        ]
        if first.task_changed:
            notes.append(f"Task settings:{settings_of(first.task_changed)}.")
        if board.to_best:
            notes.append(
                f"= marks an entry that is not separated from the best ({TESTS[first.scores.test]}, "
                f"Holm's correction, {LEVEL:.0%}). 'vs best' is the paired difference in "
                f"{board.about.main_metric}, ± the half-width of its uncorrected 95% interval."
            )
        if len(board.to_best) < len(board.ranked) - 1:
            which = "Some differences were not" if board.to_best else "No differences were"
            notes.append(f"{which} tested: that takes {FEWEST_FOLDS} seeds here.")
    used = "".join(_marks(board, entry) + "◂" * entry.yours for entry in board.ranked)
    notes += [f"{mark} marks {meaning}." for mark, meaning in MARKS.items() if mark in used]
    lines = [" ".join(notes)] if notes else []
    lines += [
        f"{entry.method} {entry.status}: {entry.reason}" for entry in board.entries if not entry.records
    ]
    return [
        *map(printable, lines),
        *([f"Not yet run here: {', '.join(board.lacking)}."] if board.lacking else []),
    ]
