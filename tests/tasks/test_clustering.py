from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import cohen_kappa_score

from bench.checking.cities import view_of
from bench.learn.denoising import denoise
from tasks.class_metrics import kappa_by_unit, match_clusters
from tasks.clustering import scored_parcels
from tests.support import evaluate, method


def agreement(truth, clusters):
    predicted = match_clusters(truth, clusters)
    return predicted, {
        "kappa": kappa_by_unit(truth, predicted).mean(),
        "accuracy": np.mean(truth == predicted),
    }


def test_the_papers_table_2():
    table = np.array(
        [[58, 1, 0, 1, 0], [0, 53, 0, 1, 6], [0, 2, 58, 0, 0], [0, 6, 0, 51, 3], [8, 1, 0, 0, 51]]
    )
    clusters, truth = np.indices(table.shape).reshape(2, -1).repeat(table.ravel(), axis=1)
    scores = agreement(truth, np.array([3, 0, 4, 2, 1])[clusters])[1]
    assert (round(100 * scores["accuracy"], 2), round(scores["kappa"], 2)) == (90.33, 0.88)


@given(st.integers(0, 10**6), st.integers(1, 7))
def test_kappa_agrees_with_scikit_learn_for_any_number_of_clusters(seed, k):
    rng = np.random.default_rng(seed)
    truth, clusters = rng.integers(4, size=80), rng.integers(k, size=80)
    predicted, scores = agreement(truth, clusters)
    assert scores["kappa"] == pytest.approx(cohen_kappa_score(truth, predicted))
    assert len(set(predicted[predicted >= 0])) == min(k, 4)


def test_a_units_contribution_is_its_jackknife_pseudo_value():
    rng = np.random.default_rng(0)
    truth = rng.choice(3, 2000, p=[0.6, 0.3, 0.1])
    predicted = np.where(rng.random(2000) < 0.3, truth, rng.integers(-1, 3, 2000))
    whole = cohen_kappa_score(truth, predicted)
    without = [cohen_kappa_score(np.delete(truth, unit), np.delete(predicted, unit)) for unit in range(20)]
    np.testing.assert_allclose(
        kappa_by_unit(truth, predicted)[:20], 2000 * whole - 1999 * np.array(without), atol=0.01
    )
    np.testing.assert_allclose(kappa_by_unit(truth, np.zeros(2000, int)), 0, atol=1e-12)


@pytest.mark.parametrize("graph", [True, False], ids=["mgae", "msda"])
def test_the_closed_form_agrees_with_least_squares_on_sampled_corruptions(graph):
    rng = np.random.default_rng(0)
    x, mixing = rng.random((30, 4)) @ rng.random((4, 4)), np.eye(30)
    if graph:
        mixing = (mixing + (rng.random((30, 30)) < 0.1)) / 3
    corrupted = (mixing @ (x * (rng.random((20_000, 30, 4)) >= 0.4))).reshape(-1, 4)
    expected = Ridge(1e-5 * 20_000).fit(corrupted, np.tile(x, (20_000, 1))).predict(mixing @ x)
    np.testing.assert_allclose(denoise(x, sparse.csr_array(mixing), 0.4, 1e-5), expected, atol=0.003)


def test_a_regions_density_is_its_mean_in_pois_per_km2_and_a_river_stops_it():
    view = replace(
        view_of([(450, 250)], paths=[("a",)]), barriers=np.array([shapely.LineString([(500, 0), (500, 999)])])
    )
    free, stopped = (
        method("kde-mgae", bandwidth=100, scaling="none", barriers=barriers).density(
            view, view.grid.regions()
        )[:, 0]
        for barriers in (False, True)
    )
    assert free.sum() == pytest.approx(4, rel=1e-3)
    assert free[1] > 0.1
    assert stopped.tolist() == pytest.approx([free[0], 0, 0, 0])


@pytest.mark.parametrize(("name", "kappa"), [("kde-mgae", 0.9), ("msda", 0.85), ("lda", 0.3), ("tfidf", 0.2)])
def test_the_planted_zones_are_recovered(demo, name, kappa):
    assert evaluate("clustering", demo, name).scores.pooled["kappa"] > kappa


def test_the_papers_protocol_finds_the_five_planted_zones(demo):
    scores = evaluate("clustering", demo, "kde-mgae", protocol="paper").scores
    assert scores.details["k"] == 5


def test_folds_average_to_the_citys_kappa_and_the_constant_scores_zero(demo):
    outcome = evaluate("clustering", demo, "counts")
    folds, table = outcome.scores.folds, outcome.predictions
    by_fold = np.average([fold.metrics["kappa"] for fold in folds], weights=[fold.size for fold in folds])
    assert by_fold == pytest.approx(cohen_kappa_score(table["truth"], table["prediction"]))
    constant = evaluate("clustering", demo, "constant").scores.pooled
    assert (constant["kappa"], constant["silhouette"]) == (pytest.approx(0), None)


def test_a_rare_use_is_not_scored_and_land_use_never_shapes_a_parcel(demo):
    land_use = demo.land_use.iloc[:500].copy()
    land_use.loc[:5, "use"] = "quarry"
    whole, fewer = scored_parcels(demo), scored_parcels(replace(demo, land_use=land_use))
    assert "quarry" not in fewer.classes
    quarries = fewer.regions.locate(shapely.get_coordinates(shapely.centroid(land_use["geometry"][:6])))
    assert not set(quarries) & set(fewer.labelled)
    assert shapely.equals(whole.regions.shapes, fewer.regions.shapes).all()
