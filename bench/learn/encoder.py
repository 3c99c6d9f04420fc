"""A stack of graph layers."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal, cast

import torch.nn.functional as F
from torch import Tensor, nn

from bench.learn.adjacency import Adjacency
from bench.learn.features import NodeFeatures
from bench.learn.layers import Gcn, Layer

Activation = Literal["leaky-relu", "relu", "prelu", "elu"]
ACTIVATIONS: dict[Activation, Callable[[], nn.Module]] = {
    # BERT's vectors all point one way, so half of a plain ReLU's units would be dead on every POI.
    "leaky-relu": partial(nn.LeakyReLU, 0.2, inplace=True),
    "relu": partial(nn.ReLU, inplace=True),
    "prelu": nn.PReLU,
    "elu": nn.ELU,
}


class Encoder(nn.Module):
    """Call it as `encoder(encoder.project(x), graph)`."""

    def __init__(
        self,
        widths: Sequence[int],
        layer: Callable[[int, int], Layer] = Gcn,
        activation: Activation = "leaky-relu",
        *,
        norm: Callable[[int], nn.Module] = nn.Identity,
        dropout: float = 0,
        activate_last: bool = True,
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layer(inputs, outputs) for inputs, outputs in pairwise(widths))
        self.activations = nn.ModuleList(
            nn.Sequential(norm(width), ACTIVATIONS[activation]()) for width in widths[1:]
        )
        if not activate_last:
            self.activations[-1] = nn.Identity()
        self.dropout = dropout

    @property
    def first_weight(self) -> Tensor:
        return cast(Layer, self.layers[0]).weight

    def project(self, x: NodeFeatures) -> Tensor:
        return (x.dropout(self.dropout) if self.training and self.dropout else x) @ self.first_weight

    def every_layer(self, projected: Tensor, graph: Adjacency) -> list[Tensor]:
        outputs: list[Tensor] = []
        for layer, activation in zip(cast(list[Layer], self.layers), self.activations, strict=True):
            if outputs:
                projected = F.dropout(outputs[-1], self.dropout, self.training) @ layer.weight
            outputs.append(activation(layer.propagate(projected, graph)))
        return outputs

    def forward(self, projected: Tensor, graph: Adjacency) -> Tensor:
        return self.every_layer(projected, graph)[-1]
