"""An undirected graph in CSR form, with the two sparse products that graph layers are made of."""

import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor


@dataclass(frozen=True, eq=False)
class Adjacency:
    """Each edge has two entries and each node a loop, sorted by target and then by source.

    Hiding edges zeroes their entries, so that no training step has to sort or reshape anything.
    """

    size: int
    edges: Tensor
    """Each edge once, shaped (2, edges)."""
    kept: Tensor
    """For each edge: 1, or 0 while it is hidden."""
    pointer: Tensor
    target: Tensor
    source: Tensor
    reverse: Tensor
    """For each entry, the one that runs the other way."""
    edge_of: Tensor
    """For each entry, its edge; the number of edges for a loop."""
    _copies: dict[int, "Adjacency"] = field(default_factory=dict)

    @classmethod
    def of(cls, edges: Tensor, size: int) -> "Adjacency":
        nodes, number = (torch.arange(count, device=edges.device) for count in (size, edges.shape[1]))
        keys = torch.cat([edges[0] * size + edges[1], edges[1] * size + edges[0], nodes * (size + 1)])
        keys, order = keys.sort()
        target, source = keys // size, keys % size
        return cls(
            size=size,
            edges=edges,
            kept=torch.ones(len(number), device=edges.device),
            pointer=torch.searchsorted(target, torch.arange(size + 1, device=edges.device)),
            target=target,
            source=source,
            reverse=torch.searchsorted(keys, source * size + target),
            edge_of=torch.cat([number, number, torch.full_like(nodes, len(number))])[order],
        )

    def keeping(self, kept: Tensor) -> "Adjacency":
        return replace(self, kept=kept)

    def without(self, hidden: Tensor) -> "Adjacency":
        return self.keeping(self.kept.index_fill(0, hidden, 0))

    def per_head(self, heads: int) -> "Adjacency":
        """One copy of the graph for each attention head: node i of head h is `i * heads + h`."""
        if heads == 1:
            return self
        if heads not in self._copies:
            edges = self.edges[:, :, None] * heads + torch.arange(heads, device=self.edges.device)
            self._copies[heads] = Adjacency.of(edges.flatten(1), self.size * heads)
        return self._copies[heads].keeping(self.kept.repeat_interleave(heads))

    def presence(self, loops: bool) -> Tensor:
        """For each entry, 1 if it carries a message and 0 if not."""
        return F.pad(self.kept, (0, 1), value=float(loops)).index_select(0, self.edge_of)

    @cached_property
    def degree(self) -> Tensor:
        return self.total(self.presence(loops=False))

    @cached_property
    def gcn_weights(self) -> Tensor:
        scale = (self.degree + 1).rsqrt()
        return (
            self.presence(loops=True)
            * scale.index_select(0, self.target)
            * scale.index_select(0, self.source)
        )

    @cached_property
    def keys(self) -> Tensor:
        return self.target * self.size + self.source

    @cached_property
    def entry_of(self) -> Tensor:
        """For each edge, one of its two entries."""
        return torch.searchsorted(self.keys, self.edges[0] * self.size + self.edges[1])

    def links(self, pairs: Tensor) -> Tensor:
        """For each pair of nodes, whether it is an edge (hidden or not) or a loop."""
        wanted = pairs[0] * self.size + pairs[1]
        return self.keys.index_select(0, torch.searchsorted(self.keys, wanted)) == wanted

    def total(self, values: Tensor) -> Tensor:
        """For each node, the sum of one value an entry."""
        return values.new_zeros(self.size).index_add_(0, self.target, values)

    def softmax(self, scores: Tensor, loops: bool) -> Tensor:
        """Normalise one score an entry over each node's visible neighbours."""
        present = self.presence(loops)
        scores = scores + (present - 1) * 1e30
        top = scores.new_full((self.size,), -torch.inf).scatter_reduce_(
            0, self.target, scores.detach(), "amax"
        )
        # Far below zero, exp leaves its fast path for numbers that count for nothing.
        weights = (scores - top.index_select(0, self.target)).clamp(min=-50).exp() * present
        return weights / self.total(weights).clamp(min=1).index_select(0, self.target)

    def aggregate(self, weights: Tensor, rows: Tensor) -> Tensor:
        """For each node, the weighted sum of its sources' rows."""
        out: Tensor = _Aggregate.apply(self, weights, rows.contiguous())  # type: ignore[no-untyped-call]
        return out

    def dots(self, at_target: Tensor, at_source: Tensor) -> Tensor:
        """For each entry, the dot product of its target's row and its source's."""
        out: Tensor = _Dots.apply(self, at_target.contiguous(), at_source.contiguous())  # type: ignore[no-untyped-call]
        return out


# Torch's own sparse gradients transpose the matrix at every step; `reverse` makes that a lookup.
class _Aggregate(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, graph: Adjacency, weights: Tensor, rows: Tensor) -> Tensor:
        ctx.graph = graph
        ctx.save_for_backward(weights, rows)
        return _multiply(graph, weights, rows)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor | None, Tensor]:
        graph, (weights, rows), grad = ctx.graph, ctx.saved_tensors, grad.contiguous()
        for_weights = _sample(graph, grad, rows) if ctx.needs_input_grad[1] else None
        return None, for_weights, _multiply(graph, weights.index_select(0, graph.reverse), grad)


class _Dots(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, graph: Adjacency, at_target: Tensor, at_source: Tensor) -> Tensor:
        ctx.graph = graph
        ctx.save_for_backward(at_target, at_source)
        return _sample(graph, at_target, at_source)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor, Tensor]:
        graph, (at_target, at_source) = ctx.graph, ctx.saved_tensors
        flipped = grad.index_select(0, graph.reverse)
        return None, _multiply(graph, grad.contiguous(), at_source), _multiply(graph, flipped, at_target)


def _multiply(graph: Adjacency, weights: Tensor, rows: Tensor) -> Tensor:
    # A bag of embeddings is a CSR product, and three times as fast on a CPU as torch.sparse.mm.
    return F.embedding_bag(
        graph.source,
        rows.detach(),
        graph.pointer,
        mode="sum",
        per_sample_weights=weights.detach(),
        include_last_offset=True,
    )


def _sample(graph: Adjacency, at_target: Tensor, at_source: Tensor) -> Tensor:
    with warnings.catch_warnings(action="ignore"):  # torch calls its CSR support beta
        zeros, size = at_target.new_zeros(len(graph.source)), (graph.size, graph.size)
        pattern = torch.sparse_csr_tensor(graph.pointer, graph.source, zeros, size, device=zeros.device)
    values: Tensor = torch.sparse.sampled_addmm(pattern, at_target, at_source.T, beta=0).values()
    return values
