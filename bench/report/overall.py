"""One ranking over several boards, by mean rank."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from bench.city.catalog import is_built_in
from bench.report.board import Board, Entry
from bench.report.table import Table, marked, settings_of

FEWEST_CITIES = 5
"""For Friedman's test. A city's boards share their data, so a city is one observation."""


@dataclass(frozen=True)
class Standing:
    entry: Entry
    """Any one of its entries."""
    ranks: list[float]
    """On each board, among the methods that are on all of them."""
    leads: int
    """On how many boards it is the best, or is not separated from the best."""

    @property
    def mean_rank(self) -> float:
        return fmean(self.ranks)


@dataclass(frozen=True)
class Overall:
    boards: list[Board]
    standings: list[Standing]
    absent: dict[str, int]
    """The methods without a rank, and how many of the boards each is on."""

    @classmethod
    def of(cls, boards: list[Board]) -> "Overall":
        """Only a method that is on every board is ranked, so nothing is won by absence."""
        boards = [board for board in boards if board.is_standard and not board.synthetic and board.ranked]
        # A user's own city would unrank every published method.
        boards = [board for board in boards if is_built_in(board.city)] or boards
        entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in (entry for board in boards for entry in board.ranked):
            entries[entry.method + settings_of(entry.changed)].append(entry)
        complete = {name: found for name, found in entries.items() if len(found) == len(boards)}
        scores = [[board.merit(found[at]) for found in complete.values()] for at, board in enumerate(boards)]
        standings = [
            Standing(
                found[0],
                [_rank(rivals[row], rivals) for rivals in scores],
                sum(entry in board.leaders for entry, board in zip(found, boards, strict=True)),
            )
            for row, found in enumerate(complete.values())
        ]
        standings.sort(key=lambda standing: (standing.mean_rank, standing.entry.method))
        absent = {name: len(entries[name]) for name in sorted(entries.keys() - complete.keys())}
        return cls(boards, standings, absent)

    def place(self, standing: Standing) -> int:
        return 1 + sum(other.mean_rank < standing.mean_rank for other in self.standings)

    def mean_ranks(self, standing: Standing, by: str) -> dict[str, float]:
        """For each "task" or each "city"."""
        ranks = defaultdict(list)
        for board, rank in zip(self.boards, standing.ranks, strict=True):
            ranks[getattr(board, by)].append(rank)
        return {name: fmean(ranks[name]) for name in sorted(ranks)}

    @property
    def friedman(self) -> float | None:
        """The p-value that all the ranked methods are alike."""
        if len({board.city for board in self.boards}) < FEWEST_CITIES or len(self.standings) < 3:
            return None
        from scipy.stats import friedmanchisquare

        samples = (list(self.mean_ranks(standing, "city").values()) for standing in self.standings)
        return float(friedmanchisquare(*samples).pvalue)

    def table(self) -> Table:
        rows = [
            [
                str(self.place(standing)),
                marked(standing.entry, "*" * standing.entry.about.control),
                f"{standing.mean_rank:.1f}",
                *(f"{rank:.1f}" for rank in self.mean_ranks(standing, "task").values()),
                f"{standing.leads} of {len(self.boards)}",
            ]
            for standing in self.standings
        ]
        header = ["#", "method", "mean rank ↓", *sorted({board.task for board in self.boards}), "leads"]
        test = f"Friedman's test takes {FEWEST_CITIES} cities."
        if (p := self.friedman) is not None:
            test = f"Friedman's test over the cities gives p = {p:.2g}."
        notes = [
            "Ranks are among the methods that are on every board. 'leads' counts the boards where a method "
            f"is the best or is not separated from it. * marks a control. {test}"
        ]
        if self.absent:
            listed = ", ".join(f"{name} ({count})" for name, count in self.absent.items())
            notes.append(f"Unranked, with the number of boards that each is on: {listed}.")
        leading = [self.place(standing) == 1 for standing in self.standings]
        return Table(f"overall: {len(self.boards)} boards", header, rows, leading, notes)


def _rank(score: float, among: list[float]) -> float:
    """Equal scores share the mean of their ranks."""
    return sum(other > score for other in among) + (among.count(score) + 1) / 2
