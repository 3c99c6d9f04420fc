"""STPA and GeoDFNet as their papers write them: a pass over the whole graph for every batch, and names
padded to a fixed length. Each wraps a fast model, and shares its parameters."""

import numpy as np
import torch
import torch.nn.functional as F
from scipy.spatial import Delaunay
from torch_geometric.nn import GATConv
from torch_geometric.utils import scatter, to_undirected

from bench.learn.annotator import Classifier
from bench.learn.name_reader import HEADS
from bench.learn.name_tokens import MOST_TOKENS, PAD
from bench.spatial.neighbours import nearest_others


def one_hot(city):
    return torch.as_tensor(city.categories.one_hot().toarray(), dtype=torch.get_default_dtype())


class Stpa(Classifier):
    def __init__(self, fast, city, edges=None):
        super().__init__()
        self.fast, self.head, self.x = fast, fast.head, one_hot(city)
        if edges is None:
            triangles = Delaunay(city.xy - city.xy.min(axis=0)).simplices
            edges = np.concatenate([triangles[:, pair] for pair in ([0, 1], [1, 2], [0, 2])])
        self.source, self.target = to_undirected(torch.as_tensor(edges.T).long())
        length = np.linalg.norm(city.xy[self.source] - city.xy[self.target], axis=1)
        weight = np.log((1 + np.linalg.norm(np.ptp(city.xy, axis=0)) ** 1.5) / (1 + length**1.5))
        self.weight = torch.as_tensor(weight / weight.max(), dtype=self.x.dtype)

    def read(self, rows):
        source, target, (linear, activation) = self.source, self.target, self.fast.gcn
        labelled, h = self.x.sum(1, keepdim=True), self.x @ linear.weight.T
        sums, voters = scatter(h[source], target), scatter(labelled[source], target)
        imputed = (sums[source] - h[target]) / (voters[source] - labelled[target]).clamp(min=1)
        degree = scatter(self.weight, target)
        norm = self.weight / (degree[source] * degree[target]).sqrt()
        messages = norm[:, None] * torch.where(labelled[source] > 0, h[source], imputed)
        spatial = activation(scatter(messages, target) + linear.bias)[rows.numbers]

        attention = self.fast.attention
        weights = (attention.distances.values[rows.numbers] @ attention.weight + attention.bias).softmax(1)
        textual = (
            weights[:, :, None] * F.one_hot(attention.labels.values[rows.numbers], attention.classes)
        ).sum(1)
        return torch.cat([spatial, textual, self.fast.names.values[rows.numbers]], dim=1)


class GeoDfNet(Classifier):
    def __init__(self, fast, city):
        super().__init__()
        self.fast, self.head, self.x = fast, fast.head, one_hot(city)
        near = torch.as_tensor(nearest_others(city.xy, 5))
        self.edges = torch.stack([near.flatten(), torch.arange(len(city)).repeat_interleave(5)])
        self.gat = GATConv((self.x.shape[1],) * 2, fast.place.score.shape[1], HEADS, add_self_loops=False)

    def read(self, rows):
        place, text = self.fast.place, self.fast.text
        parameters = {"lin_src.weight": place.weight.T, "att_src": place.score[None], "bias": place.bias}
        arguments, size = ((self.x, None), self.edges), {"size": (len(self.x),) * 2}
        neighbourhood = F.elu(torch.func.functional_call(self.gat, parameters, arguments, size))

        tokens, network = text.tokens.values[rows.numbers], text.network
        real = tokens != PAD
        from_end = (real.sum(1, keepdim=True) - 1 - torch.arange(MOST_TOKENS)).clamp(min=0)
        embedded = text.dropout(F.embedding(tokens, text.embedding))
        embedded = embedded + network.from_start + F.embedding(from_end, network.from_end)
        states = network.encoder(embedded, src_key_padding_mask=~real)
        name = text.dropout((states * real[:, :, None]).sum(1) / real.sum(1, keepdim=True))
        return torch.cat([name, neighbourhood[rows.numbers]], dim=1)


TWINS = {"stpa": Stpa, "geodfnet": GeoDfNet}
