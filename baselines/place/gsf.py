"""An SVM on the TF-IDF of the categories around a POI, in grids of several sizes."""

from typing import Any

from bench.learn.place_features import UsesGridFeatures
from bench.learn.svm import SvmAnnotator
from bench.method import AboutMethod, CityView, Question, Run

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Liu et al. (2020), as the STPA paper adapts it",
    cost=10,
)


class Gsf(SvmAnnotator, UsesGridFeatures):
    def features(self, city: CityView, question: Question, run: Run) -> list[Any]:
        return [self.grid_features(city, question)]
