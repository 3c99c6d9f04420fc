import json
import shutil
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

import bench
from bench import registry
from bench.errors import InputError
from bench.report.markdown import to_markdown
from bench.report.published import Submission, published_boards
from bench.report.table import table_of
from bench.report.terminal import print_table
from bench.runner.record import read
from tests.report.entries import COUNTS, PUBLISHED, board, entry

NOISE = [0.02, -0.02, 0.01, -0.01, 0.03, -0.03, 0, 0.01, -0.01, 0]


ENTRIES = [
    entry("control", [0.3] * 10, control=True),
    entry("close", [0.495 + noise for noise in NOISE]),
    entry("top", [0.5] * 10),
    entry("poor", [0.1 + noise for noise in NOISE]),
]


def test_ties_and_standings():
    assert [(row[0], row[1], row[-3]) for row in table_of(board(*ENTRIES)).rows] == [
        ("1", "top", "better"),
        ("2=", "close", "better"),
        ("3", "control*", "best control"),
        ("4", "poor", "worse"),
    ]


def test_a_lower_kl_is_better():
    row = table_of(board(*ENTRIES, task="functional-zone")).rows[0]
    assert (row[1], row[-3]) == ("poor", "better")


def test_a_family_carries_holms_correction():
    ranked = board(*ENTRIES[1:3], replace(ENTRIES[1], method="twin"))
    assert ranked.against(ENTRIES[2])[ENTRIES[1]].p == min(1, 2 * ranked.compare(ENTRIES[1], ENTRIES[2]).p)


def test_fewer_than_five_folds_are_not_tested():
    table = table_of(board(entry("a", [0.5] * 4), entry("b", [0.1] * 4)))
    assert table.rows[1][-4:-2] == ["", ""]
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
    print_table(table_of(ranked))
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
        (folder / f"a-seed{record.seed}.json").write_text(record.model_copy(update=hashes).model_dump_json())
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
    (folder / "a-seed3.json").write_text(
        json.dumps(json.loads((folder / "a-seed3.json").read_text()) | change)
    )
    with pytest.raises(InputError, match="Nothing in"):
        bench.submit(**places)
    assert "lacks seeds [3]" in caplog.text


def test_demo_is_on_no_leaderboard(store):
    with pytest.raises(InputError, match="synthetic"):
        bench.submit(city="demo", **store[1])


def nudge(metric):
    def edit(submission):
        submission["records"][0]["scores"]["pooled"][metric] *= 1.001

    return edit


def drop_a_fold(submission):
    """And mend the summary, so that only the gap tells."""
    for scores in (record["scores"] for record in submission["records"]):
        scores["folds"], scores["pooled"] = scores["folds"][:1], scores["folds"][0]["metrics"]


def double_the_folds(submission):
    for fold in (fold for record in submission["records"] for fold in record["scores"]["folds"]):
        fold["size"] *= 2


def rename(submission):
    for record in submission["records"]:
        record["method"] = "other"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        *(
            (nudge(metric), f"the {metric} of seed 0 disagrees with its folds")
            for metric in ("r2", "rmse", "mae")
        ),
        (drop_a_fold, "each of the 10 folds"),
        (double_the_folds, "other folds"),
        (rename, "belong in"),
        (lambda submission: submission["records"].pop(), "seeds 0 to 4"),
    ],
)
def test_an_entry_edited_by_hand_is_refused(tmp_path, edit, message):
    shutil.copytree((PUBLISHED / COUNTS).parent, (tmp_path / COUNTS).parent)
    edit(edited := json.loads((tmp_path / COUNTS).read_text()))
    (tmp_path / COUNTS).write_text(json.dumps(edited))
    with pytest.raises(InputError, match=message):
        bench.leaderboard(boards=tmp_path)


def test_submit_refuses_an_edited_record_and_writes_nothing(store):
    folder, places = store
    edited = json.loads((folder / "a-seed3.json").read_text())
    edited["scores"]["pooled"]["r2"] = 0.9
    (folder / "a-seed3.json").write_text(json.dumps(edited))
    with pytest.raises(InputError, match="the r2 of seed 3 disagrees"):
        bench.submit(**places)
    assert not list(places["boards"].rglob("*.*"))
