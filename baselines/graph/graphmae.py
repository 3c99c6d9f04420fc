"""GraphMAE: a GAT that rebuilds masked nodes' features under a scaled cosine error.

Layers, heads, rates and optimiser are the authors' for Cora. Width, epochs, batches and the absence of
dropout are MaskPOI's.
"""

from functools import partial

import torch
import torch.nn.functional as F
from pydantic import Field, NonNegativeFloat, PositiveInt
from torch import Tensor, nn

from bench.learn.batches import Batch
from bench.learn.decoders import decoded_cosine, feature_decoder
from bench.learn.encoder import Encoder
from bench.learn.features import NodeFeatures
from bench.learn.gnn_method import GnnMethod, GraphModel
from bench.learn.layers import Gat, additive_attention, glorot
from bench.learn.sampling import choose, mean
from bench.learn.training import Rate
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("population", "functional-zone"),
    paper="Hou, Liu, Cen, Dong, Yang, Wang and Tang (2022). "
    "GraphMAE: Self-Supervised Masked Graph Autoencoders",
    cost=120,
)
HEADS = 4


class GraphMae(GnnMethod):
    dimension: PositiveInt = Field(128, multiple_of=HEADS)
    layers: PositiveInt = 2
    feature_mask: Rate = 0.5
    replace: Rate = 0.05
    """The share of masked nodes that take another node's features instead of the token."""
    gamma: float = Field(3, ge=1)
    """The power of the cosine error."""
    dropout: Rate = 0
    attention_dropout: Rate = 0
    weight_decay: NonNegativeFloat = 2e-4
    anneal: bool = True

    def build(self, x: NodeFeatures) -> "Model":
        return Model(self, x.width)


class Model(GraphModel):
    def __init__(self, settings: GraphMae, features: int) -> None:
        super().__init__()
        self.settings, width = settings, settings.dimension
        layer = partial(Gat, heads=HEADS, dropout=settings.attention_dropout)
        self.encoder = Encoder(
            [features] + [width] * settings.layers, layer, "prelu", dropout=settings.dropout
        )
        self.token = nn.Parameter(torch.zeros(features))
        self.to_decoder = glorot(width, width)
        self.decoder, self.attention = feature_decoder(width, features), glorot(features, 2)

    def draw(self, batch: Batch) -> tuple[Tensor, ...]:
        masked = choose(round(self.settings.feature_mask * len(batch)), len(batch), batch.device)
        return masked, choose(round(self.settings.replace * len(masked)), len(batch), batch.device)

    def forward(self, batch: Batch, *drawn: Tensor) -> Tensor:
        (masked, donors), graph, settings = drawn, batch.graph, self.settings
        projected = self.encoder.project(batch.x)
        tokens = (self.token @ self.encoder.first_weight).expand(len(masked) - len(donors), -1)
        stand_ins = torch.cat([projected.index_select(0, donors), tokens])
        vectors = self.encoder(projected.index_copy(0, masked, stand_ins), graph)

        # The decoder is a one-head GAT on re-masked vectors. Up to its output it is linear, so its
        # input map joins its weight, and the attention is scored in the narrow space.
        vectors = F.dropout(vectors.index_fill(0, masked, 0), settings.dropout, self.training)
        weight = self.decoder @ torch.block_diag(self.to_decoder.T, vectors.new_ones(1, 1))
        as_source, as_target = (vectors @ (weight[:, :-1].T @ self.attention)).T
        attention = F.dropout(
            additive_attention(graph, as_source, as_target), settings.attention_dropout, self.training
        )
        cosine = decoded_cosine(graph.aggregate(attention, vectors), weight, batch.x, masked)
        return mean((1 - cosine).clamp(min=0) ** settings.gamma)
