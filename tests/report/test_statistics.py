import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, stats
from statsmodels.stats.multitest import multipletests

from bench.report.statistics import LEVEL, holm, paired_test
from tasks.folds import block_splits
from tasks.probes.linear import ridge

differences = st.builds(
    lambda seed, folds: np.random.default_rng(seed).normal(0.3, 1, folds),
    st.integers(0, 10**6),
    st.integers(5, 12),
)


@given(differences)
def test_the_plain_tests_agree_with_scipy(values):
    ours, theirs = paired_test(values, "paired-t"), stats.ttest_1samp(values, 0)
    assert (ours.p, ours.low, ours.high) == pytest.approx((theirs.pvalue, *theirs.confidence_interval()))
    assert paired_test(values, "wilcoxon").p == pytest.approx(stats.wilcoxon(values).pvalue)


def test_the_corrected_test_follows_nadeau_and_bengio():
    values = np.array([0.3, -0.1, 0.2, 0.5, 0.1, 0.0, 0.4, 0.2, -0.2, 0.3])
    t = values.mean() / np.sqrt((1 / 10 + 100 / 900) * values.var(ddof=1))
    assert paired_test(values, "corrected-t").p == pytest.approx(2 * stats.t.sf(t, 9))


def test_edge_cases():
    assert paired_test(np.ones(4), "corrected-t") is None
    assert paired_test(np.zeros(10), "corrected-t").p == 1
    assert paired_test(np.ones(10), "corrected-t").p == 0


@pytest.mark.parametrize("p_values", [[0.3], [0.04, 0.01, 0.03, 0.005], [0.02, 0.02, 0.9, 0, 1, 0.021]])
def test_holm_agrees_with_statsmodels(p_values):
    np.testing.assert_allclose(holm(np.array(p_values)), multipletests(p_values, method="holm")[1])


def simulate(trials, errors):
    """A Beijing-sized city whose signal, noise and methods' errors are all smooth over about 3 km.

    Each of two methods sees the signal plus an error of its own. Returns how often a winner is found,
    and the mean gap in R².
    """
    rng = np.random.default_rng(0)
    splits = block_splits(np.indices((35, 35)).reshape(2, -1).T * 886.0)

    def field():
        values = ndimage.gaussian_filter(rng.normal(size=(35, 35)), 1.7, mode="wrap").ravel()
        return values / 0.166

    found, gaps = 0, []
    for _ in range(trials):
        signal = field()
        truth = 10 + signal + 0.6 * field() + 0.4 * rng.normal(size=len(signal))
        squared = [
            [np.mean((ridge(vector, truth, split) - truth[split.test]) ** 2) for split in splits]
            for vector in [(signal + error * field())[:, None] for error in errors]
        ]
        comparison = paired_test(np.subtract(*squared[::-1]) / truth.var(), "corrected-t")
        found += comparison.p < LEVEL
        gaps.append(comparison.difference)
    return found / trials, np.mean(gaps)


def test_equally_good_methods_are_rarely_separated():
    false_alarms = simulate(400, errors=(0.8, 0.8))[0]
    print(f"a winner in {false_alarms:.1%} of trials")
    assert false_alarms <= 0.07


def test_the_gap_that_the_docs_state_is_found_four_times_in_five():
    power, gap = simulate(400, errors=(0.4, 1.19))
    print(f"a gap of {gap:.3f} is found in {power:.1%} of trials")
    assert (power, gap) == pytest.approx((0.8, 0.30), abs=0.03)
