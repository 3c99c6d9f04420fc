"""The graph methods as their papers write them: a dense feature matrix and PyG's own layers.

Each class copies a fast model's parameters, and takes the same random draws.
"""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn
from torch_geometric import nn as pyg


@dataclass
class Dense:
    x: torch.Tensor
    edges: torch.Tensor
    top: torch.Tensor

    @classmethod
    def of(cls, batch):
        tables, code = batch.x.categories, batch.x.code
        levels = [table.to_dense()[rows] for table, rows in zip(tables.tables, tables.rows, strict=True)]
        x = torch.cat([batch.x.position, F.pad(torch.cat(levels, dim=1), (0, 0, 0, 1))[code]], dim=1)
        return cls(x, batch.graph.edges, F.pad(tables.rows[0], (0, 1), value=-1)[code])

    def both_ways(self, keep=slice(None)):
        return torch.cat([self.edges[:, keep], self.edges[:, keep].flip(0)], dim=1)

    def without(self, hidden):
        keep = torch.ones_like(self.edges[0], dtype=torch.bool)
        keep[hidden] = False
        return self.both_ways(keep)

    def unlinked(self, pairs):
        edges, size = self.both_ways(), len(self.x)
        linked = torch.isin(pairs[0] * size + pairs[1], edges[0] * size + edges[1])
        return pairs[:, ~linked & (pairs[0] != pairs[1])]


class Twin(nn.Module):
    """`ties` pairs each parameter here with the fast model's, and the view of that which equals it."""

    def __init__(self):
        super().__init__()
        self.ties = []

    def tie(self, own, fast, view=lambda tensor: tensor):
        own.data = view(fast.data).reshape(own.shape).clone(memory_format=torch.contiguous_format)
        self.ties.append((own, fast, view))
        return own

    def parameter(self, fast, view=lambda tensor: tensor):
        return self.tie(nn.Parameter(view(fast.data).clone()), fast, view)

    def module(self, own, fast):
        for mine, theirs in zip(own.parameters(), fast.parameters(), strict=True):
            self.tie(mine, theirs)
        return own

    def conv(self, layer):
        kind, inputs, outputs = type(layer).__name__, len(layer.weight), len(layer.bias)
        if kind == "Gcn":
            conv = pyg.GCNConv(inputs, outputs)
            weight, bias = conv.lin.weight, conv.bias
        elif kind == "Gat":
            conv = pyg.GATConv(inputs, outputs // layer.heads, layer.heads)
            weight, bias = conv.lin.weight, conv.bias
            self.tie(conv.att_src, layer.as_source)
            self.tie(conv.att_dst, layer.as_target)
        elif kind == "Gin":
            conv = pyg.GINConv(
                nn.Sequential(nn.Linear(inputs, outputs), nn.ReLU(), nn.Linear(outputs, outputs))
            )
            weight, bias = conv.nn[0].weight, conv.nn[0].bias
            self.module(conv.nn[2], layer.second)
        else:
            conv = pyg.SAGEConv(inputs, outputs)
            weight, bias = conv.lin_l.weight, conv.lin_l.bias
            self.tie(conv.lin_r.weight, layer.weight, lambda both: both[:, outputs:].T)
        self.tie(weight, layer.weight, lambda both: both[:, :outputs].T)
        self.tie(bias, layer.bias)
        return conv

    def encoder(self, fast, afters):
        """The fast encoder's layers, each followed by a plain module of `afters`."""
        steps = []
        for layer, after, theirs in zip(fast.layers, afters, fast.activations, strict=True):
            steps += [self.conv(layer), self.module(after, theirs)]
        return Stack(steps)

    def decoder(self, conv, fast):
        self.tie(conv.lin.weight, fast, lambda weight: weight[:, :-1])
        self.tie(conv.bias, fast, lambda weight: weight[:, -1])
        return conv

    def mlp(self, fast, width):
        return self.module(nn.Sequential(nn.Linear(width, 32), nn.ReLU(), nn.Linear(32, 1)), fast)


class Stack(nn.ModuleList):
    def forward(self, x, edges):
        for module in self:
            x = module(x, edges) if isinstance(module, pyg.MessagePassing) else module(x)
        return x


def masked_edge_loss(mlp, z, positive, negative):
    chance = [mlp(z[u] * z[v]).sigmoid() for u, v in (positive, negative)]
    return -chance[0].log().mean() - (1 - chance[1]).log().mean()


class MaskPoi(Twin):
    def __init__(self, fast):
        super().__init__()
        features, width = len(fast.feature_decoder), fast.settings.dimension
        self.gnn = self.encoder(fast.encoder, [nn.LeakyReLU(0.2)])
        self.token = self.parameter(fast.token)
        self.edge_decoder = self.mlp(fast.edge_decoder, width)
        self.feature_decoder = self.decoder(pyg.GCNConv(width, features), fast.feature_decoder)

    def forward(self, data, hidden, pairs, masked):
        z = self.gnn(data.x, data.without(hidden))
        edge_loss = masked_edge_loss(self.edge_decoder, z, data.edges[:, hidden], data.unlinked(pairs))
        x, edges = data.x.clone(), data.both_ways()
        x[masked] = self.token
        rebuilt = self.feature_decoder(self.gnn(x, edges), edges)
        return edge_loss + (1 - F.cosine_similarity(rebuilt[masked], data.x[masked])).mean()


class Dgi(Twin):
    def __init__(self, fast):
        super().__init__()
        self.model = pyg.DeepGraphInfomax(
            len(fast.discriminator),
            self.encoder(fast.encoder, [nn.PReLU()]),
            summary=lambda z, *_: z.mean(0).sigmoid(),
            corruption=lambda x, edges: (x[self.order], edges),
        )
        for own, theirs, view in list(self.ties):  # DeepGraphInfomax resets its encoder
            own.data.copy_(view(theirs.data))
        self.tie(self.model.weight, fast.discriminator)

    def forward(self, data, order):
        self.order = order
        return self.model.loss(*self.model(data.x, data.both_ways()))


class Gae(Twin):
    def __init__(self, fast):
        super().__init__()
        self.model = pyg.GAE(nn.Identity())
        self.gnn = self.encoder(fast.encoder, [nn.LeakyReLU(0.2), nn.Identity()])

    def forward(self, data, pairs):
        return self.model.recon_loss(self.gnn(data.x, data.both_ways()), data.edges, data.unlinked(pairs))


class GraphMae(Twin):
    def __init__(self, fast):
        super().__init__()
        self.gnn = self.encoder(fast.encoder, [nn.PReLU(), nn.PReLU()])
        self.token, self.to_decoder = self.parameter(fast.token), self.parameter(fast.to_decoder)
        self.gat = self.decoder(pyg.GATConv(len(fast.to_decoder), len(fast.decoder)), fast.decoder)
        self.tie(self.gat.att_src, fast.attention, lambda both: both[:, 0])
        self.tie(self.gat.att_dst, fast.attention, lambda both: both[:, 1])

    def forward(self, data, masked, donors):
        x, edges = data.x.clone(), data.both_ways()
        x[masked[: len(donors)]] = data.x[donors]
        x[masked[len(donors) :]] = self.token
        z = self.gnn(x, edges) @ self.to_decoder
        z[masked] = 0
        return ((1 - F.cosine_similarity(self.gat(z, edges)[masked], data.x[masked])) ** 3).mean()


class MaskGae(Twin):
    def __init__(self, fast):
        super().__init__()
        widths = fast.settings.dimension, fast.settings.second_width
        self.gnn = self.encoder(fast.encoder, [nn.Sequential(nn.BatchNorm1d(n), nn.ELU()) for n in widths])
        self.edge_decoder = self.mlp(fast.edge_decoder, widths[1])
        self.degree_decoder = self.mlp(fast.degree_decoder, widths[1])

    def forward(self, data, hidden, pairs):
        z, positive = self.gnn(data.x, data.without(hidden)), data.edges[:, hidden]
        degree = torch.bincount(positive.flatten(), minlength=len(z)).to(z.dtype)
        edge_loss = masked_edge_loss(self.edge_decoder, z, positive, data.unlinked(pairs))
        return edge_loss + 0.003 * F.mse_loss(self.degree_decoder(z).squeeze(1), degree)


class Gca(Twin):
    def __init__(self, fast):
        super().__init__()
        width = fast.settings.dimension
        last = pyg.GCNConv(fast.settings.hidden, width)
        self.tie(last.lin.weight, fast.last[0].weight)
        self.tie(last.bias, fast.last[0].bias)
        self.gnn = self.encoder(fast.encoder, [nn.LeakyReLU(0.2)]).extend([last, nn.LeakyReLU(0.2)])
        self.head = self.module(
            nn.Sequential(nn.Linear(width, width), nn.ELU(), nn.Linear(width, width)), fast.head
        )

    def views(self, data, sample, *kept):
        return [
            self.gnn(data.x * columns, data.both_ways(edges.bool()))[sample]
            for edges, columns in zip(kept[:2], kept[2:], strict=True)
        ]

    def forward(self, data, *drawn):
        u, v = (F.normalize(self.head(view)) for view in self.views(data, *drawn))

        def one_way(u, v):
            between, within = (u @ v.T / 0.4).exp(), (u @ u.T / 0.4).exp()
            return -(between.diag() / (between.sum(1) + within.sum(1) - within.diag())).log().mean()

        return (one_way(u, v) + one_way(v, u)) / 2


class UniMp(Twin):
    def __init__(self, fast):
        super().__init__()
        self.gnn = Stack()
        for layer, norm in zip(fast.layers, fast.norms, strict=True):
            self.gnn.extend(
                [self.conv(layer), self.module(nn.LayerNorm(len(norm.bias)), norm), nn.LeakyReLU(0.2)]
            )
        self.gnn.append(self.conv(fast.output))
        self.labels = self.parameter(fast.labels)

    def conv(self, layer):
        inputs, outputs = layer.weights[0].shape
        conv = pyg.TransformerConv(inputs, outputs // 2, heads=2, concat=not layer.average_heads, beta=True)
        linears = conv.lin_query, conv.lin_key, conv.lin_value, conv.lin_skip
        for linear, weight, bias in zip(linears, layer.weights, layer.biases, strict=True):
            self.tie(linear.weight, weight, torch.t)
            self.tie(linear.bias, bias)
        self.tie(conv.lin_beta.weight, layer.gate)
        return conv

    def forward(self, data, masked):
        x, shown = data.x.clone(), (data.top >= 0) & ~masked
        x[masked, 2:] = 0
        x[shown, 2 : 2 + self.labels.shape[1]] += self.labels[data.top[shown]]
        return F.cross_entropy(self.gnn(x, data.both_ways())[masked], data.top[masked])


TWINS = {
    "maskpoi": MaskPoi,
    "dgi": Dgi,
    "gae": Gae,
    "graphmae": GraphMae,
    "maskgae": MaskGae,
    "gca": Gca,
    "unimp": UniMp,
}
