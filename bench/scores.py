"""What a task says of one run."""

import math
from typing import Any, Literal

from pydantic import BaseModel

from bench.about import AboutTask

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

    def disagreement(self, about: AboutTask) -> str | None:
        """The first metric whose pooled score does not follow from the folds', as after an edit."""
        size = sum(fold.size for fold in self.folds)
        for metric in about.metrics:
            pooling, values = about.pooling.get(metric), [fold.metrics.get(metric) for fold in self.folds]
            if metric not in self.pooled or size <= 0:
                return metric
            pooled, undefined = self.pooled[metric], all(value is None for value in values)
            if pooling == "none" or (pooled is None and undefined and metric != about.main_metric):
                continue
            power = 2 if pooling else 1
            total = sum(
                fold.size * (value or 0) ** power for fold, value in zip(self.folds, values, strict=True)
            )
            if pooled is None or not math.isclose(total / size, pooled**power, rel_tol=1e-7, abs_tol=1e-7):
                return metric
        return None
