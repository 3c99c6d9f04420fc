"""What a task says of one run."""

from typing import Any, Literal

from pydantic import BaseModel

Test = Literal["corrected-t", "paired-t", "wilcoxon"]
Metrics = dict[str, float | None]
"""None where a metric is undefined."""


class FoldScores(BaseModel, frozen=True, allow_inf_nan=False):
    fold: int
    size: int
    metrics: Metrics


class Scores(BaseModel, frozen=True, allow_inf_nan=False):
    pooled: Metrics
    """Over all held-out predictions. The main metric is also the size-weighted mean of the folds'."""
    folds: list[FoldScores]
    test: Test
    """How two methods' scores on these folds are compared."""
    details: dict[str, Any] = {}
