"""The metrics of predicted classes."""

from collections import Counter
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import precision_recall_fscore_support

from bench.arrays import Array
from bench.scores import Metrics


def annotation_metrics(truth: Array, scores: Array, unseen: Array) -> Metrics:
    """Macro averages are over every class. Among equal scores, the earlier class ranks first."""
    rank = 1 + (np.argsort(-scores, axis=1, kind="stable") == truth[:, None]).argmax(axis=1)
    precision, recall, f1, _ = _by_class(truth, scores.argmax(axis=1), scores.shape[1])
    return {
        "macro_f1": float(f1.mean()),
        "accuracy": float(np.mean(rank == 1)),
        "mrr": float(np.mean(1 / rank)),
        "precision": float(precision.mean()),
        "recall": float(recall.mean()),
        "unseen_accuracy": float(np.mean(rank[unseen] == 1)) if unseen.any() else None,
    }


def class_details(truth: Array, predicted: Array, classes: tuple[str, ...]) -> dict[str, Any]:
    """Each class's scores, and the confusion matrix as [true class, predicted class, count] where not 0."""
    columns = zip(
        ("precision", "recall", "f1", "support"), _by_class(truth, predicted, len(classes)), strict=True
    )
    confusion = Counter(zip(truth.tolist(), predicted.tolist(), strict=True))
    return {
        "classes": classes,
        "per_class": {name: column.round(4).tolist() for name, column in columns},
        "confusion": [[*pair, count] for pair, count in sorted(confusion.items())],
    }


def match_clusters(truth: Array, clusters: Array) -> Array:
    """Each unit's class, under the one-to-one matching that agrees most; -1 in a cluster left over."""
    counts = np.zeros((clusters.max() + 1, truth.max() + 1))
    np.add.at(counts, (clusters, truth), 1)
    matched, classes = linear_sum_assignment(counts, maximize=True)
    class_of = np.full(len(counts), -1)
    class_of[matched] = classes
    return np.asarray(class_of[clusters])


def kappa_by_unit(truth: Array, predicted: Array) -> Array:
    """Each unit's contribution to Cohen's kappa: its influence, plus kappa, so that their mean is kappa.

    A fold's own kappa is undefined if it has one class, and its accuracy mostly measures its class mix.
    """
    matched = predicted >= 0
    true_share = np.bincount(truth) / len(truth)
    predicted_share = np.bincount(predicted[matched], minlength=len(true_share)) / len(truth)
    chance, agrees = true_share @ predicted_share, truth == predicted
    kappa = (agrees.mean() - chance) / (1 - chance)
    pull_on_chance = predicted_share[truth] + true_share[predicted] * matched - 2 * chance
    return np.asarray((agrees - chance - (1 - kappa) * pull_on_chance) / (1 - chance))


def _by_class(truth: Array, predicted: Array, classes: int) -> tuple[Array, ...]:
    return tuple(precision_recall_fscore_support(truth, predicted, labels=range(classes), zero_division=0))
