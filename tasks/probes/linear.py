"""The linear probes. Both minimise the mean loss plus penalty/2 · ‖W‖², and leave the intercept free."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from bench.arrays import Array

from ..folds import Split

PENALTIES = 10 ** np.arange(3, -5.1, -0.5)
"""Strongest first."""
PATIENCE = 2


def ridge(features: Array, truth: Array, split: Split) -> Array:
    errors = sum(
        ((ridge_path(features[fit], truth[fit], features[check]) - truth[check, None]) ** 2).sum(axis=0)
        for fit, check in split.inner
    )
    return ridge_path(features[split.train], truth[split.train], features[split.test])[:, np.argmin(errors)]


def ridge_path(features: Array, truth: Array, queries: Array) -> Array:
    """Predictions, clipped at zero, with one column for each penalty."""
    centre = features.mean(axis=0)
    variances, axes = _principal_axes(features - centre)
    covariances = (truth - truth.mean()) @ (features - centre) @ axes / len(truth)
    weights = covariances[:, None] / (variances[:, None] + PENALTIES)
    return np.asarray(np.maximum((queries - centre) @ (axes @ weights) + truth.mean(), 0))


def softmax_regression(features: Array, truth: Array, split: Split) -> Array:
    # The penalty ignores rotations, and along principal axes the optimiser needs far fewer steps.
    features = (features @ _principal_axes(features[split.train])[1]).astype(np.float32)
    paths = [
        softmax_path(features[fit], truth[fit], features[check], PENALTIES) for fit, check in split.inner
    ]
    checked = np.vstack([truth[check] for _, check in split.inner])
    losses: list[float] = []
    for log_shares in zip(*paths, strict=True):
        losses.append(-float((checked * np.vstack(log_shares)).sum()))
        if len(losses) - 1 - np.argmin(losses) >= PATIENCE and losses[-1] > 1.001 * min(losses):
            break
    chosen = PENALTIES[[np.argmin(losses)]]
    shares = np.exp(
        next(softmax_path(features[split.train], truth[split.train], features[split.test], chosen))
    )
    return np.asarray(np.maximum(shares, np.finfo(float).tiny))


def softmax_path(features: Array, shares: Array, queries: Array, penalties: Array) -> Iterator[Array]:
    """Log shares for the queries at each penalty, each fit starting from the one before."""
    # One extra unit spread over all classes keeps a class that training lacks from an infinite loss.
    shares = ((shares * len(shares) + 1 / shares.shape[1]) / (len(shares) + 1)).astype(features.dtype)
    design, prior = np.column_stack([features, np.ones_like(shares[:, 0])]), shares.mean(axis=0)
    curvature = np.square(design).mean(axis=0)[:, None] * prior * (1 - prior)
    units, (design, shares, repeats) = len(design), _merge_equal_rows(design, shares)
    weights = np.vstack([np.zeros((features.shape[1], len(prior))), np.log(prior)])

    def loss_and_gradient(flat: Array, decay: Array, step: Array) -> tuple[float, Array]:
        weights = flat.reshape(step.shape) * step
        log_shares = _log_softmax(design @ weights.astype(design.dtype))
        loss = -(shares * log_shares).sum(dtype=np.float64) / units + (decay * weights**2).sum() / 2
        gradient = design.T @ (repeats * np.exp(log_shares) - shares) / units + decay * weights
        return loss, (gradient * step).ravel()

    for penalty in penalties:
        decay = np.append(np.full(features.shape[1], penalty), 0)[:, None]
        step = 1 / np.sqrt(curvature + decay + 1e-9)
        start, options = (weights / step).ravel(), {"maxiter": 300, "ftol": 1e-7, "gtol": 1e-4}
        found = minimize(loss_and_gradient, start, (decay, step), "L-BFGS-B", jac=True, options=options)
        weights = found.x.reshape(step.shape) * step
        yield _log_softmax(queries @ weights[:-1] + weights[-1])


def _merge_equal_rows(design: Array, shares: Array) -> tuple[Array, Array, Array]:
    """Each distinct row, its summed shares and its count. All the POIs of a cell may have one vector."""
    group = pd.factorize(np.array([row.tobytes() for row in design], dtype=object))[0]
    _, first, repeats = np.unique(group, return_index=True, return_counts=True)
    summed = np.zeros_like(shares[first])
    np.add.at(summed, group, shares)
    return design[first], summed, repeats[:, None].astype(design.dtype)


def _log_softmax(logits: Array) -> Array:
    logits = np.asfortranarray(logits)  # sums over a few classes are far quicker down contiguous columns
    logits -= logits.max(axis=1, keepdims=True)
    return np.asarray(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)))


def _principal_axes(centred: Array) -> tuple[Array, Array]:
    """The variances along the directions in which the rows vary, and those directions as columns."""
    wide = centred.shape[1] > len(centred)
    squares, axes = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    varies = squares > 1e-12 * squares.max(initial=0)
    squares, axes = squares[varies], axes[:, varies]
    return squares / len(centred), centred.T @ axes / np.sqrt(squares) if wide else axes
