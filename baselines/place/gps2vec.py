"""An SVM on the mix of categories that a network predicts from a POI's coordinates."""

from typing import Any

from bench.learn.place_features import UsesGps2Vec
from bench.learn.svm import SvmAnnotator
from bench.method import AboutMethod, CityView, Question, Run

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Yin et al. (2021), with its grid scaled to the city",
    cost=30,
)


class Gps2Vec(SvmAnnotator, UsesGps2Vec):
    def features(self, city: CityView, question: Question, run: Run) -> list[Any]:
        return [self.gps2vec_features(city, question, run)]
