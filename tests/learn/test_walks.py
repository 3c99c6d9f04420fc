import numpy as np
import pytest
from scipy.stats import chisquare

from bench.learn.walks import Walker

EDGES = np.array([(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4), (1, 5)])
WEIGHTS = np.array([1, 3, 0.5, 2, 1, 4, 0.3])


@pytest.mark.parametrize("weights", [WEIGHTS, None], ids=["weighted", "unweighted"])
@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 4), (4, 0.25), (2, 2), (1e9, 1e-9), (1e-9, 1), (50, 50)])
def test_transitions_match_node2vecs_exact_probabilities(weights, p, q):
    matrix = np.zeros((6, 6))
    matrix[tuple(EDGES.T)] = matrix[tuple(EDGES.T[::-1])] = 1 if weights is None else weights
    walks = Walker(EDGES, 6, weights, p, q).walks(6000, 5, np.random.default_rng(0))
    first, later = np.zeros((6, 6)), np.zeros((6, 6, 6))
    np.add.at(first, (walks[:, 0], walks[:, 1]), 1)
    np.add.at(later, (walks[:, :-2], walks[:, 1:-1], walks[:, 2:]), 1)

    cases = list(zip(first, matrix, strict=True))
    for before, here in zip(*matrix.nonzero(), strict=True):
        bias = np.where(np.arange(6) == before, 1 / p, np.where(matrix[before] > 0, 1, 1 / q))
        cases.append((later[before, here], matrix[here] * bias))
    for counts, odds in cases:
        expected = counts.sum() * odds / odds.sum()
        likely = expected > 1e-3
        assert counts[~likely].sum() == 0
        if likely.sum() > 1:
            assert chisquare(counts[likely], expected[likely], sum_check=False).pvalue > 1e-4


def test_walks_repeat_by_seed_and_a_lone_last_node_stays_put():
    first, again, other = (Walker(EDGES, 7, q=0.5).walks(3, 8, np.random.default_rng(s)) for s in (0, 0, 1))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)
    assert np.bincount(first[:, 0]).tolist() == [3] * 7
    assert (first[first[:, 0] == 6] == 6).all()
