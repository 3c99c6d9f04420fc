"""A sweep's results on one board, as a table, as rows and as a panel of its figure."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.drawing import plain_text
from bench.report.board import Board, Entry
from bench.report.rows import Row, comparison_columns, metrics_of
from bench.report.statistics import FEWEST_FOLDS, Comparison
from bench.report.table import Table, interval, metric_header, score, settings_of, title_of


@dataclass(frozen=True)
class Swept:
    board: Board
    """The first point's. Points may differ in the task's settings, which no board's entries do."""
    points: list[tuple[dict[str, Any], Entry]]

    @cached_property
    def reference(self) -> Entry | None:
        """The point with the fewest changed settings: the defaults, if they are among them."""
        finished = [entry for _, entry in self.points if entry.records]
        return min(
            finished, key=lambda entry: len(entry.changed | entry.records[0].task_changed), default=None
        )

    @cached_property
    def comparisons(self) -> dict[Entry, Comparison]:
        return self.board.against(self.reference, [entry for _, entry in self.points if entry.records])

    def rows(self) -> list[Row]:
        rows = []
        for labels, entry in self.points:
            found = self.comparisons.get(entry)
            rows.append(
                {
                    "city": self.board.city,
                    "task": self.board.task,
                    "method": entry.method,
                    "status": entry.status,
                }
                | {"metrics": metrics_of(self.board, entry), "settings": labels}
                | {
                    "reason": entry.reason or None,
                    "seeds": len(entry.records),
                    "reference": entry is self.reference,
                }
                | comparison_columns(found)
                | {"seconds": entry.seconds if entry.records else None}
            )
        return rows

    def table(self) -> Table:
        board, finished = self.board, [(labels, entry) for labels, entry in self.points if entry.records]
        rows = [
            [
                entry.method,
                settings_of(labels).strip(),
                *(score(*entry.summary(metric)) for metric in board.about.metrics),
                "reference" if entry is self.reference else interval(self.comparisons.get(entry)),
                board.standing(self.comparisons.get(entry)),
                f"{entry.seconds:.1f}",
            ]
            for labels, entry in finished
        ]
        header = ["method", "settings", *metric_header(board), "vs reference", "verdict", "s/seed"]
        tested = (
            "The reference is the point nearest to the defaults. 'vs reference' is the paired difference, "
            "± the half-width of its uncorrected 95% interval; the verdict carries Holm's correction."
            if self.comparisons
            else f"No differences were tested: that takes {FEWEST_FOLDS} seeds here."
        )
        notes = (
            [f"Scores are mean ± s.d. over {len(finished[0][1].records)} seed(s). {tested}"]
            if finished
            else []
        )
        notes += [
            f"{entry.method}{settings_of(labels)} {entry.status}: {entry.reason}"
            for labels, entry in self.points
            if not entry.records
        ]
        leading = [entry is self.reference for _, entry in finished]
        return Table(title_of(board), header, rows, leading, notes, range(3, 2 + len(board.about.metrics)))

    def draw(self, axes: Axes) -> None:
        """The setting with the most values runs across, and the others make the lines."""
        metric, names = self.board.about.main_metric, list(self.points[0][0])
        ticks = {name: list(dict.fromkeys(str(labels[name]) for labels, _ in self.points)) for name in names}
        across = max(names, key=lambda name: len(ticks[name]))
        lines = defaultdict(list)
        for labels, entry in self.points:
            if entry.records:
                rest = {name: value for name, value in labels.items() if name != across}
                place = ticks[across].index(str(labels[across]))
                (mean, sd), found = entry.summary(metric), self.comparisons.get(entry)
                spread = found.high - found.difference if found else 0 if self.comparisons else sd or 0
                lines[entry.method + settings_of(rest)].append((place, mean, spread))
        ordered = all(tick.replace(".", "").isdigit() for tick in ticks[across])
        for number, (name, line) in enumerate(lines.items()):
            place, mean, sd = np.array(line).T
            apart = 0.06 * (number - (len(lines) - 1) / 2)
            axes.errorbar(place + apart, mean, sd, fmt="o-" if ordered else "o", capsize=3, label=name)
        bars = "95% interval of the gap" if self.comparisons else "s.d. over seeds"
        if self.reference:
            axes.axhline(self.reference.summary(metric)[0] or 0, color="grey", lw=0.8, ls="--")
        axes.set_xticks(range(len(ticks[across])), ticks[across])
        axes.set(xlabel=across, ylabel=f"{metric_header(self.board)[0]}, ± {bars}")
        axes.set(title=title_of(self.board).partition(":")[0], xlim=(-0.5, len(ticks[across]) - 0.5))
        axes.grid(axis="y", alpha=0.3)
        if len(lines) > 1:
            axes.legend(frameon=False)


def draw_sweep(title: str, panels: list[Swept]) -> Figure:
    columns = min(len(panels), 2)
    rows = -(-len(panels) // columns)
    with plain_text():
        figure = Figure(figsize=(5.6 * columns, 3.9 * rows), dpi=130, layout="constrained")
        for number, panel in enumerate(panels, 1):
            panel.draw(figure.add_subplot(rows, columns, number))
        figure.suptitle(title)
    return figure
