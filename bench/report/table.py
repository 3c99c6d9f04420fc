"""A board as plain text cells, for any format to lay out and escape."""

from dataclasses import dataclass

from bench.report.board import Board, Entry
from bench.report.statistics import FEWEST_FOLDS, LEVEL, Comparison

TESTS = {
    "corrected-t": "corrected resampled t-test over folds",
    "paired-t": "paired t-test over runs",
    "wilcoxon": "Wilcoxon signed-rank test over runs",
}


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    leading: list[bool]
    """For each row, whether it is the best or is not separated from it."""
    notes: list[str]


def table_of(board: Board) -> Table:
    best = board.ranked[0] if board.ranked else None
    to_best, to_control = board.against(best), board.against(board.best_control)
    arrows = {"higher": "↑", "lower": "↓"}
    metrics = [f"{metric} {arrows[better]}" for metric, better in board.about.metrics.items()]
    leading = [entry is best or (entry in to_best and to_best[entry].p >= LEVEL) for entry in board.ranked]
    rows = [
        [
            f"{rank}{'=' if tied and entry is not best else ''}",
            label(board, entry),
            *(_score(*entry.summary(metric)) for metric in board.about.metrics),
            "best" if entry is best else _interval(to_best.get(entry)),
            "best control" if entry is board.best_control else _standing(board, to_control.get(entry)),
            f"{entry.seconds:.1f}",
        ]
        for rank, (entry, tied) in enumerate(zip(board.ranked, leading, strict=True), start=1)
    ]
    header = ["#", "method", *metrics, "vs best", "vs best control", "s/seed"]
    city = board.city + (" (synthetic)" if board.synthetic else "")
    title = f"{board.task} in {city}: {board.protocol} protocol, {board.probe} probe"
    return Table(title, header, rows, leading, _notes(board, tested=bool(to_best)))


def label(board: Board, entry: Entry) -> str:
    settings = "".join(f" {name}={value}" for name, value in entry.changed.items())
    return entry.method + settings + ("*" if entry.about.control else "†" if _is_guest(board, entry) else "")


def _is_guest(board: Board, entry: Entry) -> bool:
    return bool(entry.about.home) and board.task not in entry.about.home


def _score(mean: float | None, sd: float | None) -> str:
    if mean is None:
        return "n/a"
    digits = 0 if abs(mean) >= 100 else 3
    return f"{mean:z.{digits}f}" + ("" if sd is None else f" ± {sd:.{digits}f}")


def _interval(comparison: Comparison | None) -> str:
    if comparison is None:
        return ""
    return f"{comparison.difference:+z.3f} ± {comparison.high - comparison.difference:.3f}"


def _standing(board: Board, comparison: Comparison | None) -> str:
    if comparison is None:
        return ""
    if comparison.p >= LEVEL:
        return "not separated"
    return "better" if board.sign * comparison.difference > 0 else "worse"


def _notes(board: Board, tested: bool) -> list[str]:
    notes = []
    if board.ranked:
        first = board.ranked[0].records
        notes.append(f"Scores are mean ± s.d. over {len(first)} seeds." if len(first) > 1 else "One seed.")
        if changed := first[0].task_changed:
            notes.append(
                "Task settings: " + ", ".join(f"{name}={value}" for name, value in changed.items()) + "."
            )
        if tested:
            notes.append(
                f"= marks an entry that is not separated from the best ({TESTS[first[0].scores.test]}, "
                f"Holm's correction, {LEVEL:.0%}). 'vs best' is the paired difference in "
                f"{board.about.main_metric}, ± the half-width of its uncorrected 95% interval."
            )
        elif len(board.ranked) > 1:
            notes.append(f"No differences were tested: that takes {FEWEST_FOLDS} seeds here.")
    if board.best_control:
        notes.append("* marks a control.")
    if any(_is_guest(board, entry) and not entry.about.control for entry in board.ranked):
        notes.append("† marks a method outside its home task.")
    unranked = [
        f"{entry.method} {entry.status}: {entry.reason}" for entry in board.entries if not entry.records
    ]
    return [" ".join(notes), *unranked] if notes else unranked
