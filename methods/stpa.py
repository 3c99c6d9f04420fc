"""STPA: a POI's name, the labels of similar names, and a GCN over the categories around it."""

from typing import Literal

import numpy as np
import torch
from pydantic import PositiveInt
from scipy import sparse
from torch import Tensor, nn

from bench.learn.annotator import Buffer, Classifier, NeuralAnnotator, Rows
from bench.learn.name_vectors import UsesNameVectors
from bench.learn.semantic_neighbours import SemanticAttention
from bench.learn.training import Rate
from bench.method import AboutMethod, Array, CityView, Question, Run
from bench.spatial.closeness import closeness
from bench.spatial.delaunay import delaunay_edges

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Towards an Integrated View of Semantic Annotation for POIs with Spatial and Textual Information",
    cost=10,
)


class Stpa(NeuralAnnotator, UsesNameVectors):
    views: Literal["both", "spatial", "textual"] = "both"
    fusion: Literal["concatenation", "attention", "wide-and-deep"] = "concatenation"
    neighbours: PositiveInt = 15
    """How many similar names."""
    hidden: PositiveInt = 256
    dropout: Rate = 0.3

    def build(self, city: CityView, question: Question, run: Run) -> "Model":
        return Model(self, city, question, run)


def spatial_context(city: CityView, group: Array) -> sparse.csr_array:
    """Equation 2's D^-½·A·D^-½·X, which training does not change.

    An unlabelled neighbour's feature is the mean of its own neighbours' labels, outside the POI's group.
    """
    edges, size = delaunay_edges(city.xy), (len(city), len(city))
    weights, (own, other) = np.tile(closeness(city.xy, edges), 2), np.concatenate([edges, edges[:, ::-1]]).T
    degree = np.bincount(own, weights, len(city))
    weights = weights / np.sqrt(degree[own] * degree[other])

    labels, known = city.categories.one_hot(), city.categories.known
    linked = sparse.csr_array((np.ones(len(own)), (own, other)), size)
    members = sparse.csr_array((known.astype(float), (np.arange(len(city)), group)), size)
    voters = (linked @ known)[other] - (linked @ members)[other, group[own]]
    unlabelled = ~known[other] | (group[other] == group[own])
    passed_on = sparse.csr_array((weights * unlabelled / np.maximum(voters, 1), (own, other)), size)
    reach = (sparse.csr_array((weights, (own, other)), size) + passed_on @ linked).tocoo()
    reach.data[group[reach.row] == group[reach.col]] = 0
    return reach.tocsr() @ labels


class Model(Classifier):
    def __init__(self, settings: Stpa, city: CityView, question: Question, run: Run) -> None:
        super().__init__()
        self.views, classes, hidden = settings.views, len(question.classes), settings.hidden
        fused = classes
        if self.views != "textual":
            context = spatial_context(city, question.group_of(len(city)))
            self.context = Buffer(context.astype(np.float32).toarray())
            self.gcn = nn.Sequential(nn.Linear(len(city.categories), classes), nn.PReLU())
        if self.views == "both":
            self.fusion = Fusion(settings.fusion, classes)
            fused = self.fusion.width
        if self.views != "spatial":
            names = settings.name_vectors(city, run.device)
            self.attention = SemanticAttention(names, question, settings.neighbours, run.device)
            self.names = Buffer(names)
            fused += names.shape[1]
        self.head = nn.Sequential(
            *(nn.Linear(fused, hidden), nn.ReLU(), nn.Dropout(settings.dropout)),
            *(nn.Linear(hidden, hidden), nn.ReLU(), nn.Dropout(settings.dropout)),
            nn.Linear(hidden, classes),
        )

    def read(self, rows: Rows) -> Tensor:
        if self.views == "spatial":
            spatial: Tensor = self.gcn(self.context[rows])
            return spatial
        fused = self.attention(rows)
        if self.views == "both":
            fused = self.fusion(self.gcn(self.context[rows]), fused)
        return torch.cat([fused, self.names[rows]], dim=1)


class Fusion(nn.Module):
    """Section 3.4."""

    def __init__(self, kind: str, width: int) -> None:
        super().__init__()
        self.kind, self.width = kind, width if kind == "attention" else 2 * width
        if kind == "attention":
            self.score = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1, bias=False))
        if kind == "wide-and-deep":
            self.deep, self.wide = nn.Linear(2 * width, width), nn.Linear(width**2, width)

    def forward(self, spatial: Tensor, textual: Tensor) -> Tensor:
        both = torch.stack([spatial, textual], dim=1)
        if self.kind == "attention":
            return (torch.softmax(self.score(both), dim=1) * both).sum(1)
        if self.kind == "wide-and-deep":
            crossed = (spatial[:, :, None] * textual[:, None]).flatten(1)
            return torch.cat([self.deep(both.flatten(1)).relu(), self.wide(crossed)], dim=1)
        return both.flatten(1)
