"""The published results, in `results/<city>/<task>/<method>.json`, and the boards made from them."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, model_validator

from bench import registry
from bench.about import SEEDS, AboutMethod
from bench.city.catalog import find_manifest, manifests
from bench.errors import InputError
from bench.files import digest
from bench.report.board import Board, Entry
from bench.runner.record import Record, read
from bench.shipped import ROOT

SHIPPED = ROOT / "leaderboards"


class Submission(BaseModel, frozen=True):
    """One method's five seeds on one board."""

    format: Literal[1] = 1
    about: AboutMethod
    records: list[Record]

    @model_validator(mode="after")
    def _is_complete_and_standard(self) -> Self:
        if fault := fault_of(self.records):
            raise ValueError(fault)
        return self

    def path(self, boards: Path) -> Path:
        record = self.records[0]
        return boards / "results" / record.city / record.task / f"{record.method}.json"


def fault_of(records: list[Record]) -> str | None:
    """Why these records cannot stand on a board as one entry."""
    if [record.seed for record in records] != list(range(SEEDS)):
        return f"it must hold seeds 0 to {SEEDS - 1}, in order"
    if not all(map(is_standard, records)):
        return "it must use the standard protocol, the linear probe, default settings and one thread"
    if len({conditions(record) for record in records}) > 1:
        return "its seeds are from different code, data, libraries or devices"
    first = records[0]
    if first.task not in registry.tasks() or first.city not in real_cities():
        return f"there is no board for {first.task} in {first.city}"
    if not is_current(first):
        return None  # it is listed without a rank, and today's metrics and folds say nothing of it
    about = registry.tasks()[first.task].about
    for record in records:
        if metric := record.scores.disagreement(about):
            return f"the {metric} of seed {record.seed} disagrees with its folds"
        if record.scores.test != "corrected-t":
            return f"seed {record.seed} names another protocol's test"
    times = Counter(fold.fold for record in records for fold in record.scores.folds)
    if set(times) != set(range(about.folds)) or len(set(times.values())) > 1:
        return f"its seeds must cover each of the {about.folds} folds alike"
    return None


def real_cities() -> list[str]:
    return [name for name, manifest in manifests().items() if not manifest.synthetic]


def is_standard(record: Record) -> bool:
    plain = not record.changed and not record.task_changed
    return plain and (record.protocol, record.probe, record.threads) == ("standard", "linear", 1)


def conditions(record: Record) -> str:
    """What an entry's seeds must share."""
    hashes = record.method_hash, record.task_hash, record.city_hash
    return digest(record.contest, record.method, hashes, record.libraries, record.device, record.threads)


def is_current(record: Record) -> bool:
    """Whether it was scored on today's version of its built-in city and its task."""
    versions = find_manifest(record.city).version, registry.find_task(record.task).about.version
    return (record.city_version, record.task_version) == versions


def fold_sizes(records: list[Record]) -> frozenset[tuple[int, int]]:
    return frozenset((fold.fold, fold.size) for record in records for fold in record.scores.folds)


def published_boards(boards: Path, city: str = "*", task: str = "*") -> list[Board]:
    entries = defaultdict(list)
    for path in sorted(boards.glob(f"results/{city}/{task}/*.json")):
        submission = read(Submission, path)
        record = submission.records[0]
        if submission.path(boards) != path:
            raise InputError(f"{path} holds the results that belong in {submission.path(boards)}.")
        entry = Entry(record.method, submission.about, {}, submission.records)
        if not is_current(record):
            entry = replace(entry, records=[], status="skipped", reason="its scores are for another version")
        entries[record.city, record.task].append(entry)
    found = [
        Board(city, task, registry.find_task(task).about, "standard", "linear", listed)
        for (city, task), listed in entries.items()
    ]
    for board in found:
        usual = Counter(fold_sizes(entry.records) for entry in board.ranked).most_common(1)
        for entry in board.ranked:
            if fold_sizes(entry.records) != usual[0][0]:
                raise InputError(
                    f"{entry.method} has other folds than the rest of {board.task} in {board.city}."
                )
    return found


def among_published(board: Board, boards: Path = SHIPPED, *, always: bool = False) -> Board:
    """The board with the published entries of the same contest added, if it has any that they lack."""
    if board.city not in real_cities() or not (board.ranked or (always and board.is_standard)):
        return board
    contests = {entry.records[0].contest for entry in board.ranked}
    published = {
        entry.method: entry
        for found in published_boards(boards, board.city, board.task)
        for entry in found.ranked
        if contests <= {entry.records[0].contest}
    }
    is_new = (
        entry.changed or entry.records[0].method_file or entry.method not in published
        for entry in board.ranked
    )
    if not published or not (always or any(is_new)):
        return board
    rerun = {entry.method for entry in board.ranked if not entry.changed}
    others = [entry for name, entry in published.items() if name not in rerun]
    return replace(board, entries=[*(replace(entry, yours=True) for entry in board.entries), *others])
