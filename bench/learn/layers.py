"""Graph layers, each equal to its PyG namesake.

A layer is `propagate(x @ weight, graph)`. The two halves are apart so that `x` can be `NodeFeatures`,
and so that a model can mask or shuffle the narrow projected rows instead of the wide features.
"""

from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bench.learn.adjacency import Adjacency


def glorot(rows: int, columns: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(rows, columns)))


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, projections: int = 1) -> None:
        super().__init__()
        self.weight = nn.Parameter(
            torch.cat([glorot(inputs, outputs).data for _ in range(projections)], dim=1)
        )
        self.bias = nn.Parameter(torch.zeros(outputs))

    def propagate(self, projected: Tensor, graph: Adjacency) -> Tensor:
        raise NotImplementedError


class Gcn(Layer):
    def propagate(self, projected: Tensor, graph: Adjacency) -> Tensor:
        return graph.aggregate(graph.gcn_weights, projected).add_(self.bias)


class Sage(Layer):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, projections=2)

    def propagate(self, projected: Tensor, graph: Adjacency) -> Tensor:
        neighbours, own = projected.chunk(2, dim=1)
        mean = graph.presence(loops=False) / graph.degree.clamp(min=1).index_select(0, graph.target)
        return graph.aggregate(mean, neighbours) + own + self.bias


class Gin(Layer):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.second = nn.Linear(outputs, outputs)

    def propagate(self, projected: Tensor, graph: Adjacency) -> Tensor:
        summed = graph.aggregate(graph.presence(loops=True), projected)
        out: Tensor = self.second(summed.add_(self.bias).relu_())
        return out


class Gat(Layer):
    def __init__(self, inputs: int, outputs: int, heads: int = 1, dropout: float = 0) -> None:
        super().__init__(inputs, outputs)
        self.heads, self.dropout = heads, dropout
        self.as_source, self.as_target = glorot(heads, outputs // heads), glorot(heads, outputs // heads)

    def propagate(self, projected: Tensor, graph: Adjacency) -> Tensor:
        graph = graph.per_head(self.heads)
        scorers = torch.cat([torch.block_diag(*self.as_source), torch.block_diag(*self.as_target)])
        as_source, as_target = F.linear(projected, scorers).chunk(2, dim=1)
        weights = additive_attention(graph, as_source.flatten(), as_target.flatten())
        mixed = graph.aggregate(
            F.dropout(weights, self.dropout, self.training), projected.reshape(graph.size, -1)
        )
        return mixed.view_as(projected) + self.bias


def additive_attention(graph: Adjacency, as_source: Tensor, as_target: Tensor) -> Tensor:
    """GAT's weights, from each node's score as a source and as a target."""
    scores = as_source.index_select(0, graph.source) + as_target.index_select(0, graph.target)
    return graph.softmax(F.leaky_relu(scores, 0.2), loops=True)


LayerName = Literal["gcn", "sage", "gin", "gat"]
LAYERS: dict[LayerName, type[Layer]] = {"gcn": Gcn, "sage": Sage, "gin": Gin, "gat": Gat}
