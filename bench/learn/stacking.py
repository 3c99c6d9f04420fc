"""Joins several classifiers' verdicts, with a small network that learns how far to trust each."""

from collections.abc import Iterator

import numpy as np
import torch
import torch.nn.functional as F
from scipy.special import log_softmax
from torch import Tensor, nn

from bench.learn.training import Training
from bench.method import Array, Run

CANDIDATES = 12
HIDDEN = 48
BATCH_POIS = 256
FEWEST_STEPS = 300
FLOOR = -20.0


def discriminant(features: Array, labels: Array, asked: Array, classes: int) -> Array:
    """Linear discriminant analysis with equal priors, as log chances on a compressed scale."""
    counts = np.bincount(labels, minlength=classes)
    means = np.zeros((classes, features.shape[1]), dtype=np.float32)
    np.add.at(means, labels, features)
    means /= counts.clip(min=1)[:, None]
    within = (features.T @ features - (counts * means.T) @ means) / len(features)
    ridge = 0.5 * np.trace(within) / len(within) + 1e-6
    weights = np.linalg.solve(within + ridge * np.eye(len(within)), means.T).astype(np.float32)
    logits = asked @ weights - np.vecdot(means, weights.T) / 2
    return np.asarray(
        -np.log1p(-log_softmax(np.where(counts > 0, logits, logits.min(initial=0) - 50), axis=1))
    )


class Judge(nn.Module):
    """One network scores every candidate class, so what it learns on common classes serves rare ones."""

    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        self.hidden, self.output = nn.Linear(features, HIDDEN), nn.Linear(HIDDEN + features, 1)
        self.of_class = nn.Parameter(0.01 * torch.randn(classes, HIDDEN))

    def forward(self, evidence: Tensor, candidates: Tensor) -> Tensor:
        own = self.of_class.index_select(0, candidates.flatten()).view(*candidates.shape, HIDDEN)
        logits: Tensor = self.output(torch.cat([F.silu(self.hidden(evidence) + own), evidence], dim=2))
        return logits[..., 0]


def stack(training: Training, first_guess: Array, evidence: list[Array], labels: Array, run: Run) -> Array:
    """Log chances for the rows after the labelled ones, whose own evidence must be out of fold.

    Each piece of evidence broadcasts to (rows, classes). The classes that `first_guess` favours are judged.
    """
    shape, known = first_guess.shape, len(labels)
    best = np.argsort(-first_guess, axis=1, kind="stable")[:, :CANDIDATES].copy()
    table = np.stack([np.take_along_axis(np.broadcast_to(piece, shape), best, 1) for piece in evidence], 2)
    table = (table - table.mean(axis=(0, 1))) / (table.std(axis=(0, 1)) + 1e-3)
    right = best[:known] == labels[:, None]
    inputs = torch.as_tensor(table, dtype=torch.float32, device=run.device)
    candidates, answers, learnable = (
        torch.as_tensor(values, device=run.device)
        for values in (best, right.argmax(axis=1), np.flatnonzero(right.any(axis=1)))
    )
    judge = Judge(len(evidence), shape[1]).to(run.device)

    def losses() -> Iterator[Tensor]:
        # A small city gets smaller batches, and so about as many steps.
        size = int(np.clip(len(learnable) * training.epochs // FEWEST_STEPS, 16, BATCH_POIS))
        for rows in learnable[torch.randperm(len(learnable), device=run.device)].split(size):
            logits = judge(inputs.index_select(0, rows), candidates.index_select(0, rows))
            yield F.cross_entropy(logits, answers.index_select(0, rows), reduction="sum") / size

    training.fit(judge, losses, run)
    with torch.no_grad():
        parts = zip(inputs[known:].split(8192), candidates[known:].split(8192), strict=True)
        chances = torch.cat([judge(*part).log_softmax(1).cpu() for part in parts]).numpy()
    scores = first_guess[known:] - first_guess[known:].max(axis=1, keepdims=True) + FLOOR
    np.put_along_axis(scores, best[known:], chances.clip(min=FLOOR), axis=1)
    return np.asarray(scores)
