"""MaskGAE: from the visible edges, predicts the hidden ones and how many of them each node has.

This is the edge-wise variant, with the widths, rates and optimiser of the authors' code for node
classification. Epochs, batches and the absence of dropout are MaskPOI's.
"""

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from bench.learn.batches import Batch
from bench.learn.decoders import EdgeDecoder
from bench.learn.encoder import Encoder
from bench.learn.features import NodeFeatures
from bench.learn.gnn_method import GnnMethod, GraphModel
from bench.learn.sampling import choose_each, random_pairs
from bench.learn.training import Rate
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("population", "functional-zone"),
    paper="Li, Wu, Sun, Chen, Tian, Zhu, Meng, Zheng and Wang (2023). What's Behind the Mask: "
    "Understanding Masked Graph Modeling for Graph Autoencoders",
    cost=55,
)
DECODER_WIDTH = 32


class MaskGae(GnnMethod):
    second_width: PositiveInt = 64
    """A vector joins the first layer's `dimension` numbers and these."""
    edge_mask: Rate = 0.49
    """The authors drop each direction with chance 0.7, and an edge stays visible if either is left."""
    degree_weight: NonNegativeFloat = 0.003
    dropout: Rate = 0
    decoder_dropout: Rate = 0
    learning_rate: PositiveFloat = 0.01
    weight_decay: NonNegativeFloat = 5e-5

    def build(self, x: NodeFeatures) -> "Model":
        return Model(self, x.width)


class Model(GraphModel):
    def __init__(self, settings: MaskGae, features: int) -> None:
        super().__init__()
        self.settings, width = settings, settings.second_width
        widths = [features, settings.dimension, width]
        self.encoder = Encoder(widths, activation="elu", norm=nn.BatchNorm1d, dropout=settings.dropout)
        self.edge_decoder = EdgeDecoder(width, DECODER_WIDTH, settings.decoder_dropout)
        self.degree_decoder = nn.Sequential(
            nn.Linear(width, DECODER_WIDTH),
            nn.Dropout(settings.decoder_dropout),
            nn.ReLU(),
            nn.Linear(DECODER_WIDTH, 1),
        )

    def draw(self, batch: Batch) -> tuple[Tensor, ...]:
        hidden = choose_each(self.settings.edge_mask, batch.graph.edges.shape[1], batch.device)
        return hidden, random_pairs(len(hidden), len(batch), batch.device)

    def forward(self, batch: Batch, *drawn: Tensor) -> Tensor:
        hidden, pairs = drawn
        visible = batch.graph.without(hidden)
        vectors = self.encoder(self.encoder.project(batch.x), visible)
        degree_error = F.mse_loss(self.degree_decoder(vectors)[:, 0], batch.graph.degree - visible.degree)
        return (
            self.edge_decoder.loss(vectors, batch.graph, hidden, pairs)
            + self.settings.degree_weight * degree_error
        )

    def embed(self, batch: Batch) -> Tensor:
        return torch.cat(self.encoder.every_layer(self.encoder.project(batch.x), batch.graph), dim=1)
