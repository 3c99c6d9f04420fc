"""UniMP: a graph transformer that predicts masked labels, here each POI's top category.

Layers, heads, gated residuals, label rate and optimiser follow the paper's ogbn-arxiv set-up. Width,
epochs, batches and the absence of dropout are MaskPOI's. A masked POI loses its category's features
too, since they spell out the label.
"""

from dataclasses import replace

import torch
import torch.nn.functional as F
from pydantic import Field, NonNegativeFloat, PositiveInt
from torch import Tensor, nn

from bench.learn.adjacency import Adjacency
from bench.learn.batches import Batch
from bench.learn.features import NodeFeatures
from bench.learn.gnn_method import GnnMethod, GraphModel
from bench.learn.layers import glorot
from bench.learn.training import Rate
from bench.method import AboutMethod, Run

ABOUT = AboutMethod(
    home=("population", "functional-zone"),
    paper="Shi, Huang, Feng, Zhong, Wang and Sun (2021). Masked Label Prediction: Unified Message Passing "
    "Model for Semi-Supervised Classification",
    cost=130,
)
HEADS = 2


class UniMp(GnnMethod):
    dimension: PositiveInt = Field(128, multiple_of=HEADS)
    layers: int = Field(3, ge=2)
    """The last gives the label, and a POI's vector is what that one reads."""
    label_mask: Rate = 0.375
    weight_decay: NonNegativeFloat = 5e-4

    def build(self, x: NodeFeatures) -> "Model":
        return Model(self, x)

    def within_reach(self, batch: Batch) -> Batch:
        """Only labels enter the loss, so the road nodes that no label's layers reach change nothing."""
        return batch.around(batch.x.known, self.layers)

    def learn(self, model: GraphModel, batches: list[Batch], run: Run) -> None:
        super().learn(model, list(map(self.within_reach, batches)), run)


class Transformer(nn.Module):
    """Dot-product attention over the neighbours, gated against the node's own row."""

    def __init__(self, inputs: int, outputs: int, *, average_heads: bool = False) -> None:
        super().__init__()
        self.average_heads = average_heads
        widths = [outputs * HEADS if average_heads else outputs] * 3 + [outputs]
        self.weights = nn.ParameterList(glorot(inputs, width) for width in widths)
        self.biases = nn.ParameterList(torch.zeros(width) for width in widths)
        self.gate = glorot(3, outputs)

    def forward(self, x: NodeFeatures | Tensor, graph: Adjacency) -> Tensor:
        *parts, own = (
            (x @ weight).add_(bias) for weight, bias in zip(self.weights, self.biases, strict=True)
        )
        heads = graph.per_head(HEADS)
        query, key, value = (part.view(heads.size, -1) for part in parts)
        attention = heads.softmax(heads.dots(query, key) / query.shape[1] ** 0.5, loops=False)
        mixed = heads.aggregate(attention, value).view(graph.size, HEADS, -1)
        mixed = mixed.mean(1) if self.average_heads else mixed.flatten(1)
        gate = mixed @ (self.gate[0] + self.gate[2]) + own @ (self.gate[1] - self.gate[2])
        return torch.addcmul(mixed, gate.sigmoid()[:, None], own - mixed)


class Model(GraphModel):
    def __init__(self, settings: UniMp, x: NodeFeatures) -> None:
        super().__init__()
        self.label_mask, self.classes = settings.label_mask, max(len(x.categories.tables[0]), 1)
        inputs = [x.width] + [settings.dimension] * (settings.layers - 2)
        self.layers = nn.ModuleList(Transformer(width, settings.dimension) for width in inputs)
        self.norms = nn.ModuleList(nn.LayerNorm(settings.dimension) for _ in inputs)
        self.output = Transformer(settings.dimension, self.classes, average_heads=True)
        self.labels = nn.Parameter(0.1 * torch.randn(x.categories.tables[0].shape))

    def draw(self, batch: Batch) -> tuple[Tensor, ...]:
        return (batch.x.known & (torch.rand(len(batch), device=batch.device) < self.label_mask),)

    def forward(self, batch: Batch, *drawn: Tensor) -> Tensor:
        x, masked = batch.x, drawn[0]
        blanked = replace(x, code=x.code.masked_fill(masked, len(x.categories)))
        logits = self.output(self.embed(replace(batch, x=blanked)), batch.graph)
        label = F.pad(x.categories.rows[0], (0, 1)).index_select(0, x.code)
        return (F.cross_entropy(logits, label, reduction="none") * masked).sum() / masked.sum().clamp(min=1)

    def embed(self, batch: Batch) -> Tensor:
        # A label's embedding is added to the features of the top category.
        top, *finer = batch.x.categories.tables
        x: NodeFeatures | Tensor = batch.x.with_tables([self.labels + top, *finer])
        for layer, norm in zip(self.layers, self.norms, strict=True):
            x = vectors = F.leaky_relu(norm(layer(x, batch.graph)), 0.2, inplace=True)
        return vectors
