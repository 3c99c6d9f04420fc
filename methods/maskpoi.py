"""A graph autoencoder that rebuilds masked edges and masked features of a road-and-POI graph."""

import torch
from pydantic import NonNegativeFloat, PositiveInt, model_validator
from torch import Tensor, nn

from bench.learn.batches import Batch
from bench.learn.decoders import EdgeDecoder, decoded_cosine, feature_decoder
from bench.learn.encoder import Encoder
from bench.learn.features import NodeFeatures
from bench.learn.gnn_method import GnnMethod, GraphModel
from bench.learn.layers import LAYERS, LayerName
from bench.learn.sampling import choose, choose_each, mean, random_pairs
from bench.learn.training import Rate
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("population", "functional-zone"),
    paper="MaskPOI: A POI Representation Learning Method Using Graph Mask Modeling",
    cost=60,
)


class MaskPoi(GnnMethod):
    encoder: LayerName = "gcn"
    edge_mask: Rate = 0.3
    """The chance that an edge is hidden; 0 turns the edge branch off."""
    feature_mask: Rate = 0.6
    """The share of nodes whose features are hidden; 0 turns the feature branch off."""
    decoder_width: PositiveInt = 32
    """The hidden layer of the edge decoder."""
    weight_decay: NonNegativeFloat = 5e-5
    anneal: bool = True

    @model_validator(mode="after")
    def _has_a_branch(self) -> "MaskPoi":
        if not (self.edge_mask or self.feature_mask):
            raise ValueError("edge_mask and feature_mask cannot both be 0")
        return self

    def build(self, x: NodeFeatures) -> "Model":
        return Model(self, x.width)


class Model(GraphModel):
    def __init__(self, settings: MaskPoi, features: int) -> None:
        super().__init__()
        self.settings = settings
        self.encoder = Encoder([features, settings.dimension], LAYERS[settings.encoder])
        self.token = nn.Parameter(torch.zeros(features))
        self.edge_decoder = EdgeDecoder(settings.dimension, settings.decoder_width)
        self.feature_decoder = feature_decoder(settings.dimension, features)

    def draw(self, batch: Batch) -> tuple[Tensor, ...]:
        edges = choose_each(self.settings.edge_mask, batch.graph.edges.shape[1], batch.device)
        nodes = choose(round(self.settings.feature_mask * len(batch)), len(batch), batch.device)
        return edges, random_pairs(len(edges), len(batch), batch.device), nodes

    def forward(self, batch: Batch, *drawn: Tensor) -> Tensor:
        edges, pairs, nodes = drawn
        graph, projected = batch.graph, self.encoder.project(batch.x)

        # Equations 2 to 5: predict the hidden edges from the visible graph.
        vectors = self.encoder(projected, graph.without(edges))
        edge_loss = self.edge_decoder.loss(vectors, graph, edges, pairs)

        # Equation 6: predict the hidden features, with a GCN as the decoder.
        token = self.token @ self.encoder.first_weight
        vectors = self.encoder(projected.index_copy(0, nodes, token.expand(len(nodes), -1)), graph)
        cosine = decoded_cosine(
            graph.aggregate(graph.gcn_weights, vectors), self.feature_decoder, batch.x, nodes
        )
        return edge_loss + mean(1 - cosine)
