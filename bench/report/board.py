"""The entries of one task in one city, ranked and tested."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean, median, stdev
from typing import Any

import numpy as np

from bench.about import AboutMethod, AboutTask
from bench.errors import InputError
from bench.report.statistics import LEVEL, Comparison, holm, paired_test
from bench.runner.record import Record
from bench.runner.result import Result, Status
from bench.runner.slot import Slot


@dataclass(frozen=True, eq=False)
class Entry:
    """One method's seeds. It has records only if all of them finished."""

    method: str
    about: AboutMethod
    changed: dict[str, Any]
    records: list[Record]
    status: Status = "ok"
    reason: str = ""
    yours: bool = False
    """It was run here, and stands among published entries."""
    predictions: tuple[Path, ...] = ()

    @property
    def seconds(self) -> float:
        """The median over seeds."""
        return median(record.seconds for record in self.records)

    @property
    def memory_mb(self) -> float:
        return median(record.peak_memory_mb for record in self.records)

    def summary(self, metric: str) -> tuple[float | None, float | None]:
        """The mean and standard deviation over seeds."""
        values = [value for record in self.records if (value := record.scores.pooled[metric]) is not None]
        return fmean(values) if values else None, stdev(values) if len(values) > 1 else None

    def by_fold(self, metric: str) -> dict[int, float]:
        """Each fold's score, averaged over seeds."""
        values = defaultdict(list)
        for record in self.records:
            for fold in record.scores.folds:
                values[fold.fold].append(fold.metrics[metric] or 0.0)
        return {fold: fmean(scores) for fold, scores in values.items()}


@dataclass(frozen=True)
class Board:
    city: str
    task: str
    about: AboutTask
    protocol: str
    probe: str
    entries: list[Entry]
    synthetic: bool = False
    lacking: list[str] = field(default_factory=list)
    """The methods that are published on other boards, and not yet on this."""

    def __post_init__(self) -> None:
        if len({record.contest for entry in self.entries for record in entry.records}) > 1:
            raise InputError(
                f"Results for {self.task} in {self.city} are from different versions or protocols."
            )

    @property
    def sign(self) -> int:
        return 1 if self.about.metrics[self.about.main_metric] == "higher" else -1

    @property
    def is_standard(self) -> bool:
        changed = any(entry.records[0].task_changed for entry in self.ranked)
        return (self.protocol, self.probe, changed) == ("standard", "linear", False)

    def merit(self, entry: Entry) -> float:
        """The main metric, signed so that more is better."""
        return self.sign * (entry.summary(self.about.main_metric)[0] or 0)

    @cached_property
    def ranked(self) -> list[Entry]:
        finished = (entry for entry in self.entries if entry.records)
        return sorted(finished, key=lambda entry: (-self.merit(entry), entry.method, str(entry.changed)))

    @cached_property
    def to_best(self) -> dict[Entry, Comparison]:
        return self.against(self.ranked[0] if self.ranked else None)

    @cached_property
    def to_control(self) -> dict[Entry, Comparison]:
        return self.against(self.best_control)

    @cached_property
    def leaders(self) -> list[Entry]:
        """The best, and those that are not separated from it."""
        return [*self.ranked[:1], *(entry for entry, found in self.to_best.items() if found.p >= LEVEL)]

    def standing(self, comparison: Comparison | None) -> str:
        if comparison is None:
            return ""
        if comparison.p >= LEVEL:
            return "not separated"
        return "better" if self.sign * comparison.difference > 0 else "worse"

    @property
    def best_control(self) -> Entry | None:
        return next((entry for entry in self.ranked if entry.about.control), None)

    def compare(self, first: Entry, second: Entry) -> Comparison | None:
        """`first` minus `second` in the main metric, on the folds that both have."""
        ours, theirs = (entry.by_fold(self.about.main_metric) for entry in (first, second))
        differences = np.array([ours[fold] - theirs[fold] for fold in sorted(ours.keys() & theirs.keys())])
        return paired_test(differences, first.records[0].scores.test)

    def against(self, reference: Entry | None, among: list[Entry] | None = None) -> dict[Entry, Comparison]:
        """Every other entry against `reference`, as one family under Holm's correction."""
        others = [entry for entry in among or self.ranked if entry is not reference]
        family = {entry: found for entry in others if reference and (found := self.compare(entry, reference))}
        adjusted = holm(np.array([comparison.p for comparison in family.values()]))
        return {entry: replace(family[entry], p=float(p)) for entry, p in zip(family, adjusted, strict=True)}


def boards_of(slots: list[Slot], results: list[Result]) -> list[Board]:
    grouped: dict[tuple[str, str], dict[str, list[tuple[Slot, Result]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for slot, result in zip(slots, results, strict=True):
        grouped[slot.city.name, slot.task.name][slot.method.name].append((slot, result))
    boards = []
    for (city, task), methods in grouped.items():
        slot = next(iter(methods.values()))[0][0]
        entries = [entry_of(seeds) for seeds in methods.values()]
        boards.append(
            Board(city, task, slot.task.file.about, slot.protocol, slot.probe, entries, slot.city.synthetic)
        )
    return boards


def entry_of(seeds: list[tuple[Slot, Result]]) -> Entry:
    method = seeds[0][0].method
    entry = Entry(
        method.name, method.file.about, method.changed, [run.record for _, run in seeds if run.record]
    )
    for status in ("failed", "skipped"):
        if unfinished := [result for _, result in seeds if result.status == status]:
            return replace(entry, records=[], status=unfinished[0].status, reason=unfinished[0].reason)
    return entry
