import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import binomtest
from sklearn import metrics

from bench import registry
from bench.entrant import Entrant
from bench.errors import NotApplicableError
from bench.method import Annotation, Annotator, PoiEmbedder, RegionEmbedder, Run
from bench.splitting import name_groups
from tasks.annotation_bridge import class_scores
from tasks.class_metrics import annotation_metrics
from tests.support import brief, evaluate, task

EVERY_METHOD = pytest.mark.parametrize("name", registry.methods())
LEVELS = ["category_1", "category_2", "category_3"]


def with_secret_categories(city, rows):
    pois = city.pois.copy()
    pois.loc[rows, LEVELS] = "SECRET"
    return replace(city, pois=pois)


@EVERY_METHOD
def test_the_targets_true_labels_change_no_prediction(named_town, name):
    question, _ = task("annotation").pose(named_town, "standard", 0)
    true, forged = (
        class_scores(Entrant(brief(name), Run()), city.view, question, "linear")
        for city in (named_town, with_secret_categories(named_town, question.targets))
    )
    np.testing.assert_array_equal(true, forged)


@EVERY_METHOD
def test_nothing_beats_chance_where_categories_are_dealt_at_random(named_town, name):
    dealt = np.random.default_rng(0).permutation(len(named_town.pois)) % 4
    city = replace(named_town, pois=named_town.pois.assign(**dict.fromkeys(LEVELS, dealt.astype(str))))
    table = evaluate("annotation", city, brief(name)).predictions
    assert binomtest((table["truth"] == table["prediction"]).sum(), len(table), 0.25, "greater").pvalue > 1e-3


def test_no_role_is_handed_a_hidden_category_and_none_is_stored(named_town, tmp_path):
    question, _ = task("annotation").pose(named_town, "standard", 0)
    view, handed = with_secret_categories(named_town, question.targets).view, []

    class SpyAnnotator(Annotator):
        def annotate(self, city, question, run):
            handed.append((city, question, run.seed))
            return Annotation(np.zeros((len(question.targets), len(question.classes))), lambda: city.xy)

    class SpyEmbedder(PoiEmbedder):
        def embed_pois(self, city, run):
            handed.append((city,))
            return city.xy

    class SpyRegions(RegionEmbedder):
        def embed_regions(self, city, regions, run):
            handed.append((city, regions))
            return regions.centres

    for spy in (SpyAnnotator(), SpyEmbedder(), SpyRegions()):
        class_scores(Entrant(spy, Run(), tmp_path / "vectors.npz"), view, question, "linear")
    assert b"SECRET" in pickle.dumps(view)
    assert b"SECRET" not in pickle.dumps(handed)
    assert not list(tmp_path.iterdir())
    shown = [city.categories.known[question.train].mean() for city, *_ in handed]
    assert shown == pytest.approx([1, 0.75, 0.75], abs=0.01)


def test_an_embedder_cannot_score_by_repeating_its_own_category(named_town):
    class Parrot(PoiEmbedder):
        def embed_pois(self, city, run):
            return city.categories.one_hot().toarray()

    parrot, constant = (
        evaluate("annotation", named_town, name).scores.pooled for name in (Parrot(), "constant")
    )
    assert parrot == constant


def test_folds_are_fixed_stratified_and_cover_every_target(demo):
    rows, labels, _ = task("annotation").examples(demo)
    posed = [task("annotation").pose(demo, "standard", seed) for seed in range(6)]
    assert sorted(np.concatenate([question.targets for question, *_ in posed[:5]])) == rows.tolist()
    assert posed[5][0].targets.tolist() == posed[0][0].targets.tolist()
    for question, truth in posed:
        assert np.abs(np.bincount(truth) - np.bincount(labels) / 5).max() <= 2
        assert not set(question.train) & set(question.targets)
    assert np.bincount(labels).min() >= 50
    assert all(demo.view.names[rows])


@given(st.integers(0, 10**6))
def test_one_name_within_200_metres_is_one_group(seed):
    rng = np.random.default_rng(seed)
    xy, names = rng.integers(0, 15, (40, 2)) * 99.0, rng.choice(np.array(["a", "b", "NA"], dtype=object), 40)
    linked = ((cdist(xy, xy) <= 200) & (names[:, None] == names)).astype(float)
    groups = name_groups(xy, names)
    np.testing.assert_array_equal(groups[:, None] == groups, np.linalg.matrix_power(linked, 40) > 0)


@pytest.mark.parametrize(
    ("paper", "shares", "test"), [("stpa", (70, 10, 20), "paired-t"), ("geodfnet", (50, 30, 20), "wilcoxon")]
)
def test_the_papers_splits(named_town, paper, shares, test):
    question = task("annotation", paper=paper).pose(named_town, "paper", 7)[0]
    sizes = np.array([(~question.validation).sum(), question.validation.sum(), len(question.targets)])
    assert 100 * sizes / sizes.sum() == pytest.approx(shares, abs=0.5)
    scores = evaluate("annotation", named_town, "ngram", protocol="paper", paper=paper, seed=7).scores
    assert (scores.test, scores.folds[0].fold) == (test, 7)


@given(st.integers(0, 10**6))
def test_metrics_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth, scores, unseen = rng.integers(5, size=40), rng.random((40, 6)), np.arange(40) < 9
    predicted, macro = scores.argmax(axis=1), {"labels": range(6), "average": "macro", "zero_division": 0}
    assert annotation_metrics(truth, scores, unseen) == pytest.approx(
        {
            "macro_f1": metrics.f1_score(truth, predicted, **macro),
            "accuracy": metrics.accuracy_score(truth, predicted),
            "mrr": metrics.label_ranking_average_precision_score(np.eye(6)[truth], scores),
            "precision": metrics.precision_score(truth, predicted, **macro),
            "recall": metrics.recall_score(truth, predicted, **macro),
            "unseen_accuracy": metrics.accuracy_score(truth[:9], predicted[:9]),
        }
    )


def test_the_level_per_class_scores_and_confusion_matrix(demo):
    outcome = evaluate("annotation", demo, "ngram", level=1)
    details, table = outcome.scores.details, outcome.predictions
    assert list(details["classes"]) == sorted(set(demo.pois["category_1"]))
    expected = metrics.confusion_matrix(table["truth"], table["prediction"], labels=details["classes"])
    assert details["confusion"] == [[*cell, expected[tuple(cell)]] for cell in np.argwhere(expected).tolist()]
    assert np.mean(details["per_class"]["f1"]) == pytest.approx(outcome.scores.pooled["macro_f1"], abs=1e-4)


def test_a_city_without_names_is_skipped(named_town):
    with pytest.raises(NotApplicableError, match="named POIs"):
        evaluate("annotation", replace(named_town, pois=named_town.pois.assign(name=" ")), "ngram")


def test_ngram_lands_near_scikit_learn_in_beijing(beijing):
    rows, _, classes = task("annotation").examples(beijing)
    assert (len(rows), len(classes)) == (pytest.approx(8356, abs=2), 40)
    scores = evaluate("annotation", beijing, "ngram").scores.pooled
    assert (scores["macro_f1"], scores["accuracy"]) == pytest.approx((0.69, 0.80), abs=0.03)
