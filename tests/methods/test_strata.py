"""Strata's parts against plain formulas and scikit-learn, and the whole against the controls."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bench import registry
from bench.city.demo import generate_city
from bench.learn import svm
from bench.learn.kernels import kernel_map
from bench.learn.name_grams import name_grams
from bench.learn.stacking import discriminant
from bench.spatial.fields import Places
from bench.spatial.grid import Grid
from tests.support import evaluate, method

BOUNDS = (0, 0, 8000, 8000)


@given(st.integers(0, 100), st.sampled_from([125, 250, 500]))
def test_density_is_a_gaussian_sum_and_loses_nothing_at_the_edge(seed, scale):
    rng = np.random.default_rng(seed)
    xy, places = rng.uniform(3000, 5000, (300, 2)), rng.uniform(3000, 5000, (20, 2))
    exact = np.exp(-0.5 * (cdist(places, xy) / scale) ** 2).sum(1) / (2 * np.pi * scale**2) * 1e6
    found = Places.at(places, BOUNDS).density(xy, np.ones((300, 1)), scale)[:, 0]
    assert np.abs(found - exact).max() < 0.1 * exact.max()
    by_cell = Places.over(Grid(BOUNDS).regions(), BOUNDS).density(xy - 3000, np.ones((300, 1)), scale)
    assert by_cell.sum() / 4 == pytest.approx(300, rel=0.02)


def test_kernel_vectors_give_back_the_kernel_with_columns_of_like_spread():
    points = np.random.default_rng(0).random((200, 2))
    exact = np.exp(-cdist(points, points))
    vectors = kernel_map(lambda some, others: exact[np.ix_(some, others)], 200, np.arange(200), 256, seed=0)
    np.testing.assert_allclose(vectors @ vectors.T, exact, atol=1e-4)
    assert np.ptp(np.log10(vectors.std(axis=0))) < 1


def test_the_discriminant_is_scikit_learns():
    rng = np.random.default_rng(0)
    labels = np.arange(300) % 3
    features = rng.standard_normal((300, 5)) @ rng.standard_normal((5, 5)) + labels[:, None]
    # Adding half the mean variance is a shrinkage of a third, with the covariance 1.5 times as large.
    peer = (
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage=1 / 3)
        .fit(features, labels)
        .decision_function(features)
    )
    ours = -np.expm1(-discriminant(features.astype("f4"), labels, features.astype("f4"), 3))
    np.testing.assert_allclose(1.5 * (ours - ours[:, :1]), peer - peer[:, :1], atol=1e-3)


def test_screening_a_large_city_keeps_the_svms_accuracy(monkeypatch):
    city = generate_city(4000, categories=60).view
    grams, codes = name_grams(city.names), city.categories.codes
    monkeypatch.setattr(svm, "SCREENED_FROM", 0)
    monkeypatch.setattr(svm, "SAMPLE", 300)
    exact, screened = (
        np.mean(margins(grams[::2], codes[::2], grams[1::2], 60, 0.7, 0).argmax(1) == codes[1::2])
        for margins in (svm.svm_margins, svm.screened_margins)
    )
    assert screened == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize(
    ("task", "control"),
    [
        ("population", "counts"),
        ("functional-zone", "counts"),
        ("annotation", "ngram"),
        ("clustering", "counts"),
    ],
)
def test_it_beats_a_control_on_planted_structure(demo, task, control):
    about = registry.tasks()[task].about
    ours, theirs = (
        evaluate(task, demo, name).scores.pooled[about.main_metric] for name in ("strata", control)
    )
    assert (ours > theirs) == (about.metrics[about.main_metric] == "higher")


def test_shuffled_categories_cannot_be_predicted(named_town):
    levels = named_town.pois.filter(like="category_")
    shuffled = named_town.pois.assign(**levels.sample(frac=1, random_state=0, ignore_index=True))
    scores = [
        evaluate("annotation", replace(named_town, pois=shuffled), name).scores
        for name in ("strata", "constant")
    ]
    assert scores[0].pooled["accuracy"] < scores[1].pooled["accuracy"] + 0.05


@pytest.mark.parametrize(
    "without", [("pois",), ("pois", "streets"), ("position", "name-vectors", "neighbours")]
)
def test_each_ablation_runs_and_changes_the_score(named_town, without):
    for task, metric in (("functional-zone", "kl"), ("annotation", "mrr"))[: 1 + ("neighbours" in without)]:
        whole, cut = (
            evaluate(task, named_town, method("strata", without=parts)).scores for parts in ((), without)
        )
        assert whole.pooled[metric] != cut.pooled[metric]
