"""The overall board, LaTeX and CSV."""

import csv
import io
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import friedmanchisquare, rankdata

import bench
from bench.report.overall import Overall
from bench.report.pages import render
from bench.report.published import published_boards
from bench.text import spreadsheet_cell
from tests.report.entries import PUBLISHED, board, entry
from tests.support import command

ODD_NAMES = ["<script>", "a|b", "50%_x", "=1+1", r"\input{x}", "a&b#c$d", "[1]"]
needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext"
)


def boards_of(scores):
    return [
        board(*(entry(f"m{method}", [score] * 10) for method, score in enumerate(row)), city=f"city{city}")
        for city, row in enumerate(scores)
    ]


@given(st.lists(st.lists(st.sampled_from([0.25, 0.5, 0.75]), min_size=3, max_size=3), min_size=2, max_size=4))
def test_mean_ranks_are_scipys(scores):
    found = {
        standing.entry.method: standing.mean_rank for standing in Overall.of(boards_of(scores)).standings
    }
    assert [found[f"m{method}"] for method in range(3)] == pytest.approx(
        rankdata(-np.array(scores), axis=1).mean(0)
    )


def test_friedmans_test_waits_for_five_cities():
    scores = np.random.default_rng(0).random((5, 4))
    assert Overall.of(boards_of(scores[:4])).friedman is None
    assert Overall.of(boards_of(scores)).friedman == pytest.approx(friedmanchisquare(*scores.T).pvalue)


def test_no_overall_rank_is_won_by_absence():
    overall = Overall.of(boards_of([[0.1, 0.2, 0.9], [0.1, 0.2]]))
    assert [(standing.entry.method, standing.mean_rank) for standing in overall.standings] == [
        ("m1", 1),
        ("m0", 2),
    ]
    assert "m2 (1)" in overall.table().notes[-1]


def test_a_users_own_city_unranks_nobody():
    real = [
        board(entry("good", [0.9] * 10), entry("mine", [0.1] * 10), city=city)
        for city in ("beijing", "singapore")
    ]
    overall = Overall.of([*real, board(entry("mine", [0.1] * 10), city="my-town")])
    assert [standing.entry.method for standing in overall.standings] == ["good", "mine"]


def odd_board():
    return board(*(entry(name, [0.1 * number] * 10) for number, name in enumerate(ODD_NAMES)))


def test_csv_keeps_names_as_text_and_numbers_as_numbers():
    rows = list(csv.DictReader(io.StringIO(render([odd_board()], "csv"))))
    assert [row["method"] for row in reversed(rows)] == [name.replace("=", "'=") for name in ODD_NAMES]
    assert [float(row["vs_best"]) for row in rows[1:3]] == pytest.approx([-0.1, -0.2])


@pytest.mark.parametrize("cell", ["=1+1", " =A1", "@SUM(A1)", "+cmd|x", "-2+A1", "\t=1"])
def test_a_formula_is_quoted(cell):
    assert spreadsheet_cell(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["-73.9", "-73.9,40.7", "+86 (10) 6512-3456", "-", "-1e-5", "a=b", -1])
def test_a_number_or_a_telephone_is_not(cell):
    assert spreadsheet_cell(cell) == cell


def compiled(folder, source):
    (folder / "main.tex").write_text(source)
    done = subprocess.run(["pdflatex", "-halt-on-error", "main"], cwd=folder, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout
    assert b"Overfull \\hbox" not in done.stdout
    return subprocess.check_output(["pdftotext", "-layout", "main.pdf", "-"], cwd=folder, text=True)


@needs_latex
def test_latex_compiles_inside_a_paper_with_names_as_text(tmp_path):
    (tmp_path / "board.tex").write_text(render([odd_board()], "latex"))
    paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{board} After.\end{document}"
    text = compiled(tmp_path, paper)
    # In LaTeX's default font, an underscore is a rule and no character.
    assert all(name.replace("_", " ") in text.replace("_", " ") for name in [*ODD_NAMES, "After."])


@needs_latex
def test_the_published_boards_compile_as_they_are(tmp_path):
    text = compiled(tmp_path, render(published_boards(PUBLISHED), "latex"))
    assert all(f"in {found.city}" in text for found in published_boards(PUBLISHED))


@pytest.mark.parametrize("format", ["markdown", "latex", "csv"])
def test_another_process_gives_the_same_bytes(tmp_path, format):
    assert command("leaderboard", "--format", format, cwd=tmp_path).stdout == render_shipped(tmp_path, format)
    assert not list(tmp_path.iterdir())


def render_shipped(folder, format):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return bench.leaderboard(format=format)


@pytest.mark.parametrize(
    "stale", ["leaderboards/README.md", "leaderboards/boards.tex", "leaderboards/boards.csv", "README.md"]
)
def test_check_fails_on_any_stale_table(tmp_path, stale):
    shutil.copytree(PUBLISHED, tmp_path / "leaderboards")
    shutil.copy(PUBLISHED.parent / "README.md", tmp_path)
    fresh = (tmp_path / stale).read_text()
    (tmp_path / stale).write_text(fresh.replace("constant", "constnat"))
    with pytest.raises(bench.InputError, match="stale"):
        bench.leaderboard(boards=tmp_path / "leaderboards", check=True)
    bench.leaderboard(boards=tmp_path / "leaderboards")
    assert "constnat" not in (tmp_path / stale).read_text().partition("<!-- /overall")[0]
