"""An SVM on the name's vector and GPS2Vec's features together."""

from typing import Any

from bench.learn.name_vectors import UsesNameVectors
from bench.learn.place_features import UsesGps2Vec
from bench.learn.svm import SvmAnnotator
from bench.method import AboutMethod, CityView, Question, Run

ABOUT = AboutMethod(
    home=("annotation",),
    paper="A baseline of the STPA paper",
    cost=40,
)


class WtfGps2Vec(SvmAnnotator, UsesNameVectors, UsesGps2Vec):
    def features(self, city: CityView, question: Question, run: Run) -> list[Any]:
        return [self.name_vectors(city, run.device), self.gps2vec_features(city, question, run)]
