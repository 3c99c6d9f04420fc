"""Deep Graph Infomax: tells real nodes from shuffled ones by how they fit the graph's summary.

The one GCN layer, PReLU and learning rate are the paper's. Width, epochs and batches are MaskPOI's.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from bench.learn.batches import Batch
from bench.learn.encoder import Encoder
from bench.learn.features import NodeFeatures
from bench.learn.gnn_method import GnnMethod, GraphModel
from bench.learn.layers import glorot
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("population", "functional-zone"),
    paper="Veličković, Fedus, Hamilton, Liò, Bengio and Hjelm (2019). Deep Graph Infomax",
    cost=30,
)


class Dgi(GnnMethod):
    def build(self, x: NodeFeatures) -> "Model":
        return Model(x.width, self.dimension)


class Model(GraphModel):
    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.encoder = Encoder([features, width], activation="prelu")
        self.discriminator = glorot(width, width)

    def draw(self, batch: Batch) -> tuple[Tensor, ...]:
        return (torch.randperm(len(batch), device=batch.device),)

    def forward(self, batch: Batch, *drawn: Tensor) -> Tensor:
        projected = self.encoder.project(batch.x)
        real = self.encoder(projected, batch.graph)
        shuffled = self.encoder(projected.index_select(0, drawn[0]), batch.graph)
        summary = self.discriminator @ (real.sum(0) / len(real)).sigmoid()
        return F.softplus(-(real @ summary)).mean() + F.softplus(shuffled @ summary).mean()
