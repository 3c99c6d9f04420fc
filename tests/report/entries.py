"""Made-up entries, on the frame of a published record."""

from bench import registry
from bench.about import AboutMethod
from bench.report.board import Board, Entry
from bench.report.published import SHIPPED as PUBLISHED
from bench.report.published import Submission
from bench.runner.record import read
from bench.scores import FoldScores, Scores

COUNTS = "results/beijing/population/counts.json"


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


def board(*entries, task="population", city="beijing"):
    return Board(city, task, registry.tasks()[task].about, "standard", "linear", list(entries))
