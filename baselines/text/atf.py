"""An SVM on the name's vector and on the attention-weighted labels of similar names."""

from typing import Any

import numpy as np
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from bench.learn.annotator import Classifier, NeuralAnnotator, Rows
from bench.learn.name_vectors import UsesNameVectors
from bench.learn.semantic_neighbours import SemanticAttention
from bench.learn.svm import SvmAnnotator
from bench.method import AboutMethod, CityView, Question, Run

ABOUT = AboutMethod(
    home=("annotation",),
    paper="A baseline of the STPA paper",
    cost=12,
)


class Atf(SvmAnnotator, NeuralAnnotator, UsesNameVectors):
    """An SVM cannot train the attention, so that learns first, as a weighted vote."""

    neighbours: PositiveInt = 15
    learning_rate: PositiveFloat = 0.01

    def build(self, city: CityView, question: Question, run: Run) -> Classifier:
        return Vote(
            SemanticAttention(self.name_vectors(city, run.device), question, self.neighbours, run.device)
        )

    def features(self, city: CityView, question: Question, run: Run) -> list[Any]:
        votes = np.exp(self.trained(city, question, run).apply_to(np.arange(len(city))))
        return [self.name_vectors(city, run.device), votes]


class Vote(Classifier):
    def __init__(self, attention: SemanticAttention) -> None:
        super().__init__()
        self.attention, self.head = attention, nn.Identity()

    def read(self, rows: Rows) -> Tensor:
        shares: Tensor = self.attention(rows)
        return (shares + 1e-4).log()
