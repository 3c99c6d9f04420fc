"""Annotators that build features and end in a linear SVM."""

import warnings
from abc import abstractmethod
from typing import Any

import numpy as np
from pydantic import Field, PositiveFloat
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from bench.learn.selection import validation_error
from bench.method import Annotation, Annotator, Array, CityView, Question, Run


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
            features.indices, features.indptr = sparse.safely_cast_index_arrays(features)  # liblinear's int32
        else:
            features = np.hstack(blocks)

        def scores(cost: float, learn: Array, asked: Array) -> Array:
            """A class that the POIs to `learn` from lack scores below all the others."""
            labels, answer = question.labels[learn], np.full((len(asked), len(question.classes)), -1e9)
            present = np.unique(labels)
            if len(present) < 2 or not len(asked):
                answer[:, present] = 0
                return answer
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                svm = LinearSVC(C=cost, dual=True, tol=0.1, random_state=run.seed).fit(
                    features[question.train[learn]], labels
                )
            margins = svm.decision_function(features[asked])
            answer[:, present] = margins if margins.ndim == 2 else np.column_stack([-margins, margins])
            return answer

        def error(cost: float) -> float:
            checked = question.validation
            return validation_error(question.labels[checked], scores(cost, ~checked, question.train[checked]))

        cost = (
            min(self.costs, key=error)
            if len(question.targets) and question.validation.any()
            else self.costs[0]
        )
        return Annotation(scores(cost, np.arange(len(question.train)), question.targets), lambda: features)
