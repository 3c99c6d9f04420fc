"""The graph autoencoder: a GCN whose vectors' dot products predict the edges.

The two layers and the learning rate are the paper's. Widths, activation, epochs and batches are MaskPOI's.
"""

from pydantic import PositiveFloat, PositiveInt
from torch import Tensor

from bench.learn.batches import Batch
from bench.learn.decoders import edge_loss, pair_products
from bench.learn.encoder import Activation, Encoder
from bench.learn.features import NodeFeatures
from bench.learn.gnn_method import GnnMethod, GraphModel
from bench.learn.sampling import random_pairs
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("population", "functional-zone"),
    paper="Kipf and Welling (2016). Variational Graph Auto-Encoders",
    cost=50,
)


class Gae(GnnMethod):
    hidden: PositiveInt = 128
    activation: Activation = "leaky-relu"
    learning_rate: PositiveFloat = 0.01

    def build(self, x: NodeFeatures) -> "Model":
        return Model([x.width, self.hidden, self.dimension], self.activation)


class Model(GraphModel):
    def __init__(self, widths: list[int], activation: Activation) -> None:
        super().__init__()
        self.encoder = Encoder(widths, activation=activation, activate_last=False)

    def draw(self, batch: Batch) -> tuple[Tensor, ...]:
        return (random_pairs(batch.graph.edges.shape[1], len(batch), batch.device),)

    def forward(self, batch: Batch, *drawn: Tensor) -> Tensor:
        graph, pairs, vectors = batch.graph, drawn[0], self.embed(batch)
        of_edges = graph.dots(vectors, vectors).index_select(0, graph.entry_of)
        return edge_loss(of_edges, pair_products(vectors, pairs).sum(1), pairs, graph)
