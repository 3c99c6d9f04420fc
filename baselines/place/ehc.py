"""An SVM on the name's vector and the grid features together."""

from typing import Any

from bench.learn.name_vectors import UsesNameVectors
from bench.learn.place_features import UsesGridFeatures
from bench.learn.svm import SvmAnnotator
from bench.method import AboutMethod, CityView, Question, Run

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Liu et al. (2020), as the STPA paper adapts it",
    cost=12,
)


class Ehc(SvmAnnotator, UsesNameVectors, UsesGridFeatures):
    def features(self, city: CityView, question: Question, run: Run) -> list[Any]:
        return [self.name_vectors(city, run.device), self.grid_features(city, question)]
