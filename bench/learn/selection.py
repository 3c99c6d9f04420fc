"""How annotators choose among their epochs or settings."""

import numpy as np

from bench.arrays import Array


def validation_error(truth: Array, scores: Array) -> float:
    """One minus the mean of macro-F1 and accuracy. Macro-F1 alone is too noisy on a few hundred POIs."""
    predicted, classes = scores.argmax(axis=1), scores.shape[1]
    hits = np.bincount(truth[truth == predicted], minlength=classes)
    totals = np.bincount(truth, minlength=classes) + np.bincount(predicted, minlength=classes)
    return float(1 - (np.mean(2 * hits[totals > 0] / totals[totals > 0]) + hits.sum() / len(truth)) / 2)
