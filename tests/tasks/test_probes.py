import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance
from scipy.special import softmax
from scipy.stats import entropy
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, Ridge

from bench.method import Run
from tasks.folds import block_splits
from tasks.metrics import density_metrics, share_metrics
from tasks.probes import predict, standardise
from tasks.probes.linear import PENALTIES, ridge_path, softmax_path

seeds = st.integers(0, 10**6)


@given(seeds)
def test_density_metrics_agree_with_scikit_learn(seed):
    truth, prediction = np.random.default_rng(seed).exponential(5000, (2, 30))
    assert density_metrics(truth, prediction, truth.var()) == pytest.approx(
        {
            "r2": metrics.r2_score(truth, prediction),
            "rmse": metrics.root_mean_squared_error(truth, prediction),
            "mae": metrics.mean_absolute_error(truth, prediction),
        }
    )


@given(seeds)
def test_share_metrics_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    truth, prediction = rng.multinomial(3, [0.2] * 5, 20) / 3, rng.dirichlet(np.ones(5), 20)
    assert share_metrics(truth, prediction) == pytest.approx(
        {
            "kl": entropy(truth, prediction, axis=1).mean(),
            "l1": np.mean(list(map(distance.cityblock, truth, prediction))),
            "cosine": 1 - np.mean(list(map(distance.cosine, truth, prediction))),
        }
    )


@pytest.mark.parametrize("width", [5, 90])
def test_ridge_agrees_with_scikit_learn(width):
    rng = np.random.default_rng(0)
    features, queries, truth = (
        rng.normal(size=(60, width)),
        rng.normal(size=(20, width)),
        rng.exponential(size=60),
    )
    expected = [Ridge(60 * penalty).fit(features, truth).predict(queries).clip(0) for penalty in PENALTIES]
    np.testing.assert_allclose(ridge_path(features, truth, queries).T, expected, atol=1e-7)


@pytest.mark.parametrize("penalty", [1, 0.01])
def test_softmax_regression_agrees_with_scikit_learn(penalty):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(1000, 6))
    shares = softmax(features[:, :4] + rng.normal(size=(1000, 4)), axis=1)
    peer = LogisticRegression(C=1 / (1000 * penalty), tol=1e-8)
    peer.fit(features.repeat(4, axis=0), np.tile(range(4), 1000), sample_weight=shares.ravel())
    found = np.exp(next(softmax_path(features, shares, features, np.array([penalty]))))
    np.testing.assert_allclose(found, peer.predict_proba(features), atol=3e-3)


def test_standardising_uses_the_training_rows_and_silences_constant_columns():
    vectors = np.array([[1, 0.1, 0], [3, 0.1 + 1e-9, 0], [100, 7, 7]])
    assert standardise(vectors, np.array([0, 1])).tolist() == [[-1, 0, 0], [1, 0, 0], [98, 0, 0]]


@pytest.mark.parametrize("probe", ["linear", "mlp", "trees"])
@pytest.mark.parametrize("kind", ["density", "shares"])
def test_a_probe_learns_and_never_reads_the_test_truth(probe, kind):
    rng = np.random.default_rng(0)
    features, split = rng.normal(size=(400, 3)), block_splits(rng.uniform(0, 9000, (400, 2)))[0]
    truth = 10 + features[:, 0] if kind == "density" else softmax(2 * features, axis=1)
    forged = truth.copy()
    forged[split.test] = truth[split.test[::-1]]
    prediction = predict(probe, features, truth, split, Run())
    assert metrics.r2_score(truth[split.test], prediction) > 0.7
    np.testing.assert_array_equal(predict(probe, features, forged, split, Run()), prediction)


@pytest.mark.parametrize("probe", ["linear", "mlp", "trees"])
def test_a_class_that_training_lacks_is_scored_finitely(probe):
    rng = np.random.default_rng(0)
    split, truth = block_splits(rng.uniform(0, 9000, (100, 2)))[0], np.eye(3)[rng.integers(2, size=100)]
    truth[split.test] = [0, 0, 1]
    prediction = predict(probe, rng.normal(size=(100, 4)), truth, split, Run())
    np.testing.assert_allclose(prediction.sum(axis=1), 1)
    assert 1 < share_metrics(truth[split.test], prediction)["kl"] < 15
