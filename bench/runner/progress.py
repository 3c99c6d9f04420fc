"""Progress on stderr: bars in a terminal, and everywhere a line for each finished run."""

import time
from datetime import timedelta
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from bench.runner.result import Result
from bench.runner.slot import Slot

SCORING_SECONDS = 1.0
STARTUP_SECONDS = 10.0
MOST_BARS = 8


class Display:
    def __init__(self, slots: list[Slot], reused: int, jobs: int) -> None:
        self._costs = _expected_seconds(slots)
        self._runs, self._reused, self._jobs = len(slots), reused, jobs
        self._total, self._underway = sum(self._costs.values()), dict[Path, float]()
        self._start = time.monotonic()
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not (self._console.is_terminal or self._console.is_jupyter),
        )
        self._overall, *self._workers = (
            self._bars.add_task("", total=1, visible=False) for _ in range(MOST_BARS + 1)
        )

    def __enter__(self) -> Self:
        self._console.print(f"{self._runs} to run on {self._jobs} worker(s); {self._reused} already settled.")
        self._bars.start()
        return self

    def __exit__(self, *error: object) -> None:
        if not self._bars.disable:
            self._bars.stop()

    def running(self, fractions: list[tuple[Slot, float]]) -> None:
        self._underway = {slot.record_file: fraction for slot, fraction in fractions}
        self._bars.update(
            self._overall,
            completed=1 - self._cost_left() / self._total,
            description=self._status(),
            visible=True,
        )
        for bar in self._workers[len(fractions) :]:
            self._bars.update(bar, visible=False)
        for bar, (slot, fraction) in zip(self._workers, fractions, strict=False):
            run = f"{slot.method.name}, seed {slot.seed}"
            self._bars.update(bar, completed=fraction, description=run, visible=True)

    def finished(self, slot: Slot, result: Result) -> None:
        del self._costs[slot.record_file]
        news = f"{result.status}: {result.reason}"
        if result.record:
            metric = slot.task.file.about.main_metric
            news = f"{metric} {result.record.scores.pooled[metric]:.3f} in {result.record.seconds:.1f} s"
        run = f"{slot.city.name} {slot.task.name} {slot.method.name} seed {slot.seed}"
        self._console.print(f"{run}: {news}  ({self._status()})")

    def _cost_left(self) -> float:
        return sum(cost * (1 - self._underway.get(path, 0)) for path, cost in self._costs.items())

    def _status(self) -> str:
        """The expected seconds are scaled by the pace so far, once there has been time to tell."""
        left, elapsed = self._cost_left(), time.monotonic() - self._start
        pace = (elapsed + STARTUP_SECONDS) / (self._total - left + 2 * STARTUP_SECONDS * self._jobs)
        count = f"{self._runs - len(self._costs)}/{self._runs}"
        return f"{count}, about {timedelta(seconds=round(left * pace))} left" if self._costs else count


def _expected_seconds(slots: list[Slot]) -> dict[Path, float]:
    costs, trained = {}, set()
    for slot in slots:
        shared = slot.training in trained or slot.is_trained
        training = 0 if shared else slot.method.file.about.cost * slot.city.layers["pois"] / 25_000
        costs[slot.record_file] = SCORING_SECONDS + training
        trained.add(slot.training)
    return costs
