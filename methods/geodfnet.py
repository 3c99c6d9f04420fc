"""GeoDFNet: a Transformer on the name and a GAT on the nearest POIs, fused as features and as decisions."""

import numpy as np
import torch
import torch.nn.functional as F
from pydantic import Field, NonNegativeFloat, PositiveInt
from torch import Tensor, nn

from bench.learn.annotator import Buffer, Classifier, Rows
from bench.learn.layers import glorot
from bench.learn.name_reader import HEADS, TransformerAnnotator
from bench.learn.selection import validation_error
from bench.method import AboutMethod, Array, CityView, Question, Run
from bench.spatial.neighbours import nearest_others

ABOUT = AboutMethod(
    home=("annotation",),
    paper="GeoDFNet: a point-of-interest classification algorithm with dual fusion of geospatial local "
    "neighborhood features",
    cost=45,
)


class GeoDfNet(TransformerAnnotator):
    neighbours: PositiveInt = 5
    feature_fusion: bool = True
    decision_fusion: bool = True
    weigh_classes: bool = True
    resample: bool = True
    prior_powers: tuple[NonNegativeFloat, ...] = Field((0, 0.25, 0.5, 0.75, 1), min_length=1)
    """How far to restore the classes' true shares, which balancing hides. The validation POIs choose."""

    def build(self, city: CityView, question: Question, run: Run) -> "Model":
        return Model(self, city, question)

    def target_scores(self, model: Classifier, question: Question) -> Array:
        prior = np.log1p(np.bincount(question.labels, minlength=len(question.classes)))
        power = self.prior_powers[0]
        if len(question.targets) and (checked := question.validation).any():
            truth, logits = question.labels[checked], model.apply_to(question.train[checked])
            power = min(self.prior_powers, key=lambda power: validation_error(truth, logits + power * prior))
        return np.asarray(super().target_scores(model, question) + power * prior)

    def sample(self, labels: Array, rng: np.random.Generator) -> Array:
        """Classes under the first quartile grow to the median size; those over the third shrink to it."""
        if not self.resample:
            return super().sample(labels, rng)
        members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        low, median, high = np.quantile([len(rows) for rows in members], [0.25, 0.5, 0.75])
        sizes = [median if len(rows) < low else min(len(rows), high) for rows in members]
        return np.concatenate(
            [np.resize(rng.permutation(rows), round(size)) for rows, size in zip(members, sizes, strict=True)]
        )

    def class_weights(self, counts: Array) -> Array:
        return counts.mean() / np.maximum(counts, 1) if self.weigh_classes else super().class_weights(counts)


class Neighbourhood(nn.Module):
    """Equation 2: a GAT without loops on one-hot categories, computed for a batch's POIs only.

    GAT's scores usually read the receiving node too. Here that is the label, so they do not.
    """

    def __init__(self, city: CityView, group: Array, neighbours: int, width: int) -> None:
        super().__init__()
        near, hidden = nearest_others(city.xy, neighbours), len(city.categories)
        self.codes = Buffer(np.where(group[near] == group[:, None], hidden, city.categories.codes[near]))
        self.weight, self.score = glorot(len(city.categories), width), glorot(HEADS, width // HEADS)
        self.bias = nn.Parameter(torch.zeros(width))

    def forward(self, rows: Rows) -> Tensor:
        codes = self.codes[rows]
        table = F.pad(self.weight, (0, 0, 0, 1))  # a hidden neighbour's feature is zero
        sent = table.index_select(0, codes.flatten()).view(*codes.shape, *self.score.shape)
        attention = F.leaky_relu((sent * self.score).sum(3, keepdim=True), 0.2).softmax(1)
        return F.elu((attention * sent).sum(1).flatten(1) + self.bias)


class Model(Classifier):
    def __init__(self, settings: GeoDfNet, city: CityView, question: Question) -> None:
        super().__init__()
        network, width = settings.network()
        self.text = settings.reader(network, city, question)
        self.place = Neighbourhood(city, question.group_of(len(city)), settings.neighbours, width)
        self.shape_of, self.head = self.text.shape_of, DualFusion(settings, len(question.classes))

    def read(self, rows: Rows) -> Tensor:
        return torch.cat([self.text.read(rows), self.place(rows)], dim=1)


class DualFusion(nn.Module):
    """Equations 12 to 16."""

    def __init__(self, settings: GeoDfNet, classes: int) -> None:
        super().__init__()
        self.settings = settings
        self.joint = nn.Linear(settings.width * (2 if settings.feature_fusion else 1), classes)
        self.compress, self.classify = nn.Linear(settings.width, classes), nn.Linear(classes, classes)
        nn.init.eye_(self.classify.weight)

    def forward(self, both: Tensor) -> Tensor:
        text, place = both.chunk(2, dim=1)
        fused = self.joint(both if self.settings.feature_fusion else text)
        logits: Tensor = self.classify(
            fused + self.compress(place) if self.settings.decision_fusion else fused
        )
        return logits
