"""Two of the docs' tables are written by hand from the boards, and go stale if an entry is run again."""

import re

import pytest

from bench.report.published import published_boards
from bench.report.table import interval, score
from bench.shipped import ROOT
from tests.report.entries import PUBLISHED


def rows(page, heading):
    section = (ROOT / "docs" / page).read_text("utf-8").split(f"## {heading}\n")[1].split("\n## ")[0]
    found = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| ")][1:]
    assert found
    return [pytest.param(row, id=row[0]) for row in found]


def names(cell):
    return re.findall("`(.+?)`", cell)


def board_named(title):
    """From a title such as 'annotation macro-F1, New York'."""
    task, city = title.split(", ")
    (board,) = published_boards(PUBLISHED, city.lower().replace(" ", "-"), task.split()[0])
    return board, {entry.method: entry for entry in board.ranked}


@pytest.mark.parametrize("row", rows("strata.md", "Results"))
def test_stratas_results_are_the_published_ones(row):
    board, entries = board_named(row[0])

    def mean(name):
        return score(entries[name].summary(board.about.main_metric)[0], None)

    expected = [mean("strata")]
    for name in names(row[2] + row[5]):
        found = board.compare(entries["strata"], entries[name])
        p = "<0.001" if found.p < 0.001 else f"{found.p:.3f}"
        expected += [f"`{name}` {mean(name)}", interval(found), p]
    assert row[1:] == expected


@pytest.mark.parametrize("row", rows("findings.md", "Against the controls"))
def test_the_findings_rank_methods_and_controls_as_published(row):
    board, entries = board_named(row[0])
    named = [entries[name] for name in names(row[2] + row[1])]
    assert named == [entry for entry in board.ranked if entry in named]
    assert named[-1] is board.best_control
