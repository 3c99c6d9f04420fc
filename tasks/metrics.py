"""The metrics of densities and shares."""

import numpy as np
from scipy.special import rel_entr

from bench.arrays import Array
from bench.scores import Metrics


def density_metrics(truth: Array, prediction: Array, variance: float) -> Metrics:
    """`variance` is that of all held-out truth, so a fold's R² is its squared error on a common scale."""
    error = prediction - truth
    squared = float(np.mean(error**2))
    return {"r2": 1 - squared / variance, "rmse": squared**0.5, "mae": float(np.abs(error).mean())}


def share_metrics(truth: Array, prediction: Array) -> Metrics:
    lengths = np.linalg.norm(truth, axis=1) * np.linalg.norm(prediction, axis=1)
    return {
        "kl": float(rel_entr(truth, prediction).sum(axis=1).mean()),
        "l1": float(np.abs(truth - prediction).sum(axis=1).mean()),
        "cosine": float((np.vecdot(truth, prediction) / lengths).mean()),
    }
