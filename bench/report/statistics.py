"""Paired tests on the scores of folds."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from bench.arrays import Array
from bench.scores import Test

LEVEL = 0.05
FEWEST_FOLDS = 5


@dataclass(frozen=True)
class Comparison:
    """The mean paired difference, its 95% interval and its two-sided p-value."""

    difference: float
    low: float
    high: float
    p: float


def paired_test(differences: Array, test: Test) -> Comparison | None:
    """None on fewer than five folds."""
    folds = len(differences)
    if folds < FEWEST_FOLDS:
        return None
    # Nadeau and Bengio: folds share training data, which adds the ratio of test to training units.
    overlap = 1 / (folds - 1) if test == "corrected-t" else 0
    mean, error = float(differences.mean()), float(np.sqrt(differences.var(ddof=1) * (1 / folds + overlap)))
    margin = float(stdtrit(folds - 1, 1 - LEVEL / 2)) * error
    if np.abs(differences).max() < 1e-9:
        p = 1.0
    elif test == "wilcoxon":
        from scipy.stats import wilcoxon

        p = float(wilcoxon(differences).pvalue)
    else:
        p = 2 * float(stdtr(folds - 1, -abs(mean) / error)) if error else 0.0
    return Comparison(mean, mean - margin, mean + margin, p)


def holm(p_values: Array) -> Array:
    """Holm's adjusted p-values. Importing statsmodels for this would double the time of a cached run."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.asarray(np.minimum(adjusted, 1)[np.argsort(order)])
