"""From any method's class scores to chances that come true as often as they say."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, logit, softmax
from sklearn.linear_model import LogisticRegression

from bench.arrays import Array

SHOWN = 3
SAMPLE = 20_000
DEEPEST = 50
STRAY = 1e-3
"""The chance that a label is a slip, which no score could have foreseen."""


def as_logits(scores: Array) -> Array:
    """With each row's best at zero. Scores may be chances, or margins of any size."""
    if scores.min() >= 0 and np.allclose(scores.sum(axis=1), 1, atol=1e-3):
        scores = np.log(scores.clip(min=1e-12))
    return np.asarray(scores - scores.max(axis=1, keepdims=True), dtype=np.float32)


@dataclass(frozen=True)
class Calibration:
    temperature: float
    rightness: LogisticRegression
    """From the first class's chance, and whether the POI has a name, to how often it is right."""

    @classmethod
    def fit(cls, logits: Array, truth: Array, named: Array) -> "Calibration":
        """On held-out logits. The truth is -1 where it is none of the classes."""
        rows = np.random.default_rng(0).permutation(np.flatnonzero(truth >= 0))[:SAMPLE]
        sample, own = logits[rows], (np.arange(len(rows)), truth[rows])
        gaps = -np.partition(sample, -2, axis=1)[:, -2]
        usual_gap = float(np.median(gaps[gaps > 0])) if gaps.any() else 1

        def loss(power: float) -> float:
            log_chances = log_softmax(_tempered(sample, usual_gap * 10**power), axis=1)[own]
            return float(-np.logaddexp(log_chances, np.log(STRAY / sample.shape[1])).mean())

        temperature = usual_gap * 10 ** minimize_scalar(loss, bounds=(-2, 2), method="bounded").x
        first = softmax(_tempered(logits, temperature), axis=1).max(axis=1)
        # One imagined hit and miss at the top keep a small, tidy file from promising certainty.
        inputs = _inputs(np.append(first, [first.max()] * 2), np.append(named, [True] * 2))
        right = np.append(logits.argmax(axis=1) == truth, [True, False])
        return cls(temperature, LogisticRegression(C=10).fit(inputs, right))

    def chances(self, logits: Array) -> Array:
        return np.asarray(softmax(_tempered(logits, self.temperature), axis=1))

    def likeliest(self, chances: Array, named: Array) -> tuple[Array, Array]:
        """The first few classes of each row, and the confidence in each."""
        classes = np.argsort(-chances, axis=1, kind="stable")[:, :SHOWN].copy()
        shown = np.take_along_axis(chances, classes, axis=1).astype(np.float64)
        first = self.rightness.predict_proba(_inputs(shown[:, 0], named))[:, 1:]
        others = shown[:, 1:] / np.maximum(1 - shown[:, :1], shown[:, 1:].sum(axis=1, keepdims=True) + 1e-12)
        return classes, np.hstack([first, np.minimum(others * (1 - first), first)])


def _tempered(logits: Array, temperature: float) -> Array:
    return np.asarray((logits / np.float32(temperature)).clip(min=-DEEPEST))


def _inputs(first: Array, named: Array) -> Array:
    odds = logit(first.astype(np.float64).clip(1e-3, 1 - 1e-3))
    return np.column_stack([odds, ~named, odds * ~named])
