"""Rebuilding edges and features from node vectors."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bench.learn.adjacency import Adjacency
from bench.learn.features import NodeFeatures
from bench.learn.layers import glorot
from bench.learn.sampling import mean


def edge_loss(of_edges: Tensor, of_pairs: Tensor, pairs: Tensor, graph: Adjacency) -> Tensor:
    """Cross-entropy of the logits of true edges and of random pairs, leaving out pairs that are linked."""
    unlinked = ~graph.links(pairs)
    return mean(F.softplus(-of_edges)) + (F.softplus(of_pairs) * unlinked).sum() / unlinked.sum().clamp(min=1)


def pair_products(vectors: Tensor, pairs: Tensor) -> Tensor:
    return vectors.index_select(0, pairs[0]) * vectors.index_select(0, pairs[1])


class EdgeDecoder(nn.Module):
    """An MLP on the elementwise product of two nodes' vectors."""

    def __init__(self, width: int, hidden: int, dropout: float = 0) -> None:
        super().__init__()
        self.mlp = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(width, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, 1)
        )

    def loss(self, vectors: Tensor, graph: Adjacency, hidden_edges: Tensor, pairs: Tensor) -> Tensor:
        asked = torch.cat([graph.edges.index_select(1, hidden_edges), pairs], dim=1)
        of_edges, of_pairs = self.mlp(pair_products(vectors, asked))[:, 0].tensor_split([len(hidden_edges)])
        return edge_loss(of_edges, of_pairs, pairs, graph)


def feature_decoder(width: int, features: int) -> nn.Parameter:
    """The linear map of a graph layer that outputs features, with its bias as the last column."""
    return nn.Parameter(F.pad(glorot(features, width).data, (0, 1)))


def decoded_cosine(aggregated: Tensor, decoder: Tensor, x: NodeFeatures, nodes: Tensor) -> Tensor:
    """For each of `nodes`, the cosine of its true features and those decoded after the aggregation."""
    return x.select(nodes).cosine(F.pad(aggregated.index_select(0, nodes), (0, 1), value=1), decoder)
