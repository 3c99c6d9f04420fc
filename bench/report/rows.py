"""Boards as data: the rows of `--json` and of the Python API."""

from typing import Any

from bench.report.board import Board


def rows_of(board: Board) -> list[dict[str, Any]]:
    """One row a method, best first. P-values carry Holm's correction."""
    to_best = board.against(board.ranked[0] if board.ranked else None)
    to_control = board.against(board.best_control)
    return [
        {
            "city": board.city,
            "task": board.task,
            "method": entry.method,
            "protocol": board.protocol,
            "status": entry.status,
            "reason": entry.reason or None,
            "seeds": len(entry.records),
            "seconds": round(entry.seconds, 2) if entry.records else None,
            "metrics": {
                metric: dict(zip(("mean", "sd"), entry.summary(metric), strict=True))
                for metric in (board.about.metrics if entry.records else ())
            },
            "probe": board.probe,
            "settings": entry.changed,
            "synthetic": board.synthetic,
            "p_vs_best": to_best[entry].p if entry in to_best else None,
            "p_vs_control": to_control[entry].p if entry in to_control else None,
        }
        for entry in [*board.ranked, *(entry for entry in board.entries if not entry.records)]
    ]
