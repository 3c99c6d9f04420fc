"""Probes learn a unit's truth from its vector. Truth is a density (1-D) or shares that sum to one (2-D)."""

import numpy as np

from bench.about import Probe
from bench.method import Array, Run

from ..folds import Split
from .linear import ridge, softmax_regression
from .neural import mlp
from .trees import trees

# A column whose spread is this small a part of its size holds only float32's rounding.
CONSTANT = 1e-6


def predict(probe: Probe, vectors: Array, truth: Array, split: Split, run: Run) -> Array:
    """Predictions for `split.test`, whose truth is blanked before the probe starts."""
    known = truth.astype(np.float64)
    known[split.test] = np.nan
    features = standardise(vectors, split.train)
    if probe == "trees":
        return trees(features, known, split, run)
    if probe == "mlp":
        return mlp(features, known, split, run)
    return (ridge if truth.ndim == 1 else softmax_regression)(features, known, split)


def standardise(vectors: Array, train: Array) -> Array:
    """Zero mean and unit variance on the training rows. A column that is constant there becomes zero."""
    vectors = vectors.astype(np.float64)
    mean, spread = vectors[train].mean(axis=0), vectors[train].std(axis=0)
    return np.asarray((vectors - mean) / np.where(spread > CONSTANT * np.abs(mean), spread, np.inf))
