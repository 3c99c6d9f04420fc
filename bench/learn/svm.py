"""Annotators that build features and end in a linear SVM."""

import warnings
from abc import abstractmethod
from typing import Any

import numpy as np
from pydantic import Field, PositiveFloat
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from bench.learn.selection import validation_error
from bench.method import Annotation, Annotator, Array, CityView, Question, Run

SCREENED_FROM, SAMPLE, RIVALS = 30_000, 5000, 16


class SvmAnnotator(Annotator):
    costs: tuple[PositiveFloat, ...] = Field((0.1, 0.3, 1, 3), min_length=1)
    """The values of C to choose from on the validation POIs."""

    @abstractmethod
    def features(self, city: CityView, question: Question, run: Run) -> list[Any]:
        """Blocks of columns, dense or sparse, with one row a POI of about unit length."""

    def annotate(self, city: CityView, question: Question, run: Run) -> Annotation:
        blocks = self.features(city, question, run)
        if any(map(sparse.issparse, blocks)):
            features = sparse.hstack(list(map(sparse.csr_array, blocks)), "csr")
        else:
            features = np.hstack(blocks)

        def scores(cost: float, learn: Array, asked: Array) -> Array:
            known, classes = features[question.train[learn]], len(question.classes)
            return screened_margins(known, question.labels[learn], features[asked], classes, cost, run.seed)

        def error(cost: float) -> float:
            checked = question.validation
            return validation_error(question.labels[checked], scores(cost, ~checked, question.train[checked]))

        cost = (
            min(self.costs, key=error)
            if len(question.targets) and question.validation.any()
            else self.costs[0]
        )
        return Annotation(scores(cost, np.arange(len(question.train)), question.targets), lambda: features)


def svm_margins(features: Any, labels: Array, asked: Any, classes: int, cost: float, seed: int) -> Array:
    """A class that `labels` lack scores below all the others."""
    answer, present = np.full((asked.shape[0], classes), -1e9), np.unique(labels)
    if len(present) < 2 or not len(answer):
        answer[:, present] = 0
        return answer
    if sparse.issparse(features):
        features.indices, features.indptr = sparse.safely_cast_index_arrays(features)  # liblinear's int32
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        warnings.filterwarnings("ignore", "The number of unique classes")
        svm = LinearSVC(C=cost, dual=True, tol=0.1, random_state=seed).fit(features, labels)
    margins = svm.decision_function(asked)
    answer[:, present] = margins if margins.ndim == 2 else np.column_stack([-margins, margins])
    return answer


def screened_margins(features: Any, labels: Array, asked: Any, classes: int, cost: float, seed: int) -> Array:
    """`svm_margins`, for sparse counts in a time that does not grow with POIs times classes.

    In a large city, a class learns from its own POIs, those that look most like it, and a sample of the rest.
    """
    if len(labels) <= SCREENED_FROM or not sparse.issparse(features) or features.min() < 0:
        return svm_margins(features, labels, asked, classes, cost, seed)
    members = sparse.csr_array(
        (np.ones(len(labels)), (labels, np.arange(len(labels)))), (classes, len(labels))
    )
    centres = normalize((members @ features).log1p() @ sparse.diags_array((features.sum(axis=0) + 1) ** -0.5))
    centres = (centres.T.toarray() * members.sum(axis=1) ** 0.15).astype(np.float32)  # common classes first
    rivals = np.empty((len(labels), min(RIVALS, classes)), dtype=np.int32)
    for start in range(0, len(labels), SAMPLE):
        likeness = features[start : start + SAMPLE].astype(np.float32) @ centres
        rivals[start : start + SAMPLE] = np.argpartition(-likeness, rivals.shape[1] - 1)[:, :RIVALS]
    sampled = np.random.default_rng(seed).permutation(len(labels)) < SAMPLE
    answer = np.full((asked.shape[0], classes), -1e9, dtype=np.float32)
    for code in np.unique(labels):
        rows = sampled | (labels == code)
        rows[np.flatnonzero(rivals.ravel() == code) // rivals.shape[1]] = True
        answer[:, code] = svm_margins(
            features[rows], (labels[rows] == code).astype(int), asked, 2, cost, seed
        )[:, 1]
    return answer
