"""An SVM on a pretrained vector of the name."""

from typing import Any

from bench.learn.name_vectors import UsesNameVectors
from bench.learn.svm import SvmAnnotator
from bench.method import AboutMethod, CityView, Question, Run

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Liu et al. (2020), as the STPA paper adapts it",
    cost=10,
)


class Wtf(SvmAnnotator, UsesNameVectors):
    def features(self, city: CityView, question: Question, run: Run) -> list[Any]:
        return [self.name_vectors(city, run.device)]
