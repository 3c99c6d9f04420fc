import json
import shutil
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

import bench
from bench import registry
from bench.about import AboutMethod
from bench.errors import InputError
from bench.report.board import Board, Entry
from bench.report.markdown import to_markdown
from bench.report.published import Submission, published_boards
from bench.report.table import table_of
from bench.report.terminal import print_board
from bench.runner.record import read
from bench.scores import FoldScores, Scores
from bench.shipped import ROOT

PUBLISHED = ROOT / "leaderboards"
COUNTS = "results/beijing/population/counts.json"
NOISE = [0.02, -0.02, 0.01, -0.01, 0.03, -0.03, 0, 0.01, -0.01, 0]


def entry(name, folds, control=False, **changes):
    def metrics(value):
        return dict.fromkeys(["r2", "rmse", "mae", "kl", "l1", "cosine"], value)

    scores = Scores(
        pooled=metrics(sum(folds) / len(folds)),
        folds=[FoldScores(fold=index, size=1, metrics=metrics(value)) for index, value in enumerate(folds)],
        test="corrected-t",
    )
    record = read(Submission, PUBLISHED / COUNTS).records[0].model_copy(update={"scores": scores, **changes})
    return Entry(name, AboutMethod(control=control), {}, [record])


def board(*entries, task="population"):
    return Board("beijing", task, registry.tasks()[task].about, "standard", "linear", list(entries))


ENTRIES = [
    entry("control", [0.3] * 10, control=True),
    entry("close", [0.495 + noise for noise in NOISE]),
    entry("top", [0.5] * 10),
    entry("poor", [0.1 + noise for noise in NOISE]),
]


def test_ties_and_standings():
    assert [(row[0], row[1], row[-2]) for row in table_of(board(*ENTRIES)).rows] == [
        ("1", "top", "better"),
        ("2=", "close", "better"),
        ("3", "control*", "best control"),
        ("4", "poor", "worse"),
    ]


def test_a_lower_kl_is_better():
    row = table_of(board(*ENTRIES, task="functional-zone")).rows[0]
    assert (row[1], row[-2]) == ("poor", "better")


def test_a_family_carries_holms_correction():
    ranked = board(*ENTRIES[1:3], replace(ENTRIES[1], method="twin"))
    assert ranked.against(ENTRIES[2])[ENTRIES[1]].p == min(1, 2 * ranked.compare(ENTRIES[1], ENTRIES[2]).p)


def test_fewer_than_five_folds_are_not_tested():
    table = table_of(board(entry("a", [0.5] * 4), entry("b", [0.1] * 4)))
    assert table.rows[1][-3:-1] == ["", ""]
    assert "No differences were tested" in table.notes[0]


@pytest.mark.parametrize(
    "change", [{"city_version": "other"}, {"task_version": 99}, {"protocol": "paper"}, {"probe": "mlp"}]
)
def test_different_contests_never_share_a_table(change):
    with pytest.raises(InputError, match="different versions"):
        board(ENTRIES[0], entry("other", [0.1] * 10, **change))


@pytest.mark.parametrize("name", ["<script>", "a|b", "50%_x_", "=1+1", "[/bold]", "*a*", ":smile:"])
def test_a_methods_name_stays_text(name, capsys):
    ranked = board(entry("best", [0.9] * 10), entry(name, [0.1] * 10))
    tokens = MarkdownIt().enable("table").parse(to_markdown(table_of(ranked)))
    assert [("text", name)] in [
        [(child.type, child.content) for child in token.children or []] for token in tokens
    ]
    print_board(ranked)
    assert name in capsys.readouterr().out


def test_the_published_tables_are_fresh_and_every_entry_is_current():
    assert bench.leaderboard(boards=PUBLISHED, check=True)
    for published in published_boards(PUBLISHED):
        assert len(published.ranked) == len(published.entries)


@pytest.fixture
def store(tmp_path):
    """A result store holding five current seeds of `counts`, and an empty folder of boards."""
    from bench.runner.slot import Choice

    hashes = {
        "method_hash": Choice.of(registry.methods()["counts"]).hash,
        "task_hash": Choice.of(registry.tasks()["population"]).hash,
    }
    folder = tmp_path / "runs/beijing/population/counts"
    folder.mkdir(parents=True)
    (tmp_path / "boards/results").mkdir(parents=True)
    for record in read(Submission, PUBLISHED / COUNTS).records:
        (folder / f"{record.seed}.json").write_text(record.model_copy(update=hashes).model_dump_json())
    return folder, {"out": tmp_path / "runs", "boards": tmp_path / "boards"}


def test_submit_publishes_and_regenerates(store):
    _, places = store
    assert bench.submit(**places) == [places["boards"] / COUNTS]
    assert "counts" in bench.leaderboard(boards=places["boards"], check=True)
    (places["boards"] / "README.md").write_text("edited")
    with pytest.raises(InputError, match="stale"):
        bench.leaderboard(boards=places["boards"], check=True)


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 7},
        {"method_hash": "old"},
        {"changed": {"a": 1}},
        {"protocol": "paper"},
        {"city_version": "old"},
        {"threads": 2},
    ],
)
def test_submit_refuses_what_is_incomplete_stale_or_not_standard(store, change, caplog):
    folder, places = store
    (folder / "3.json").write_text(json.dumps(json.loads((folder / "3.json").read_text()) | change))
    with pytest.raises(InputError, match="Nothing in"):
        bench.submit(**places)
    assert "lacks seeds [3]" in caplog.text


def test_demo_is_on_no_leaderboard(store):
    with pytest.raises(InputError, match="synthetic"):
        bench.submit(city="demo", **store[1])


def test_a_summary_that_disagrees_with_its_folds_is_refused(tmp_path):
    shutil.copytree(PUBLISHED, tmp_path, dirs_exist_ok=True)
    edited = json.loads((tmp_path / COUNTS).read_text())
    edited["records"][0]["scores"]["pooled"]["r2"] += 0.001
    (tmp_path / COUNTS).write_text(json.dumps(edited))
    with pytest.raises(InputError, match="disagrees with its folds"):
        bench.leaderboard(boards=tmp_path)
