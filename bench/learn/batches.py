"""A city's graph as batches of whole cells. No edge leaves a cell, so batching loses nothing."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from bench.arrays import Array
from bench.learn.adjacency import Adjacency
from bench.learn.features import CategoryTables, NodeFeatures
from bench.spatial.graphs import PoiGraph


@dataclass(frozen=True, eq=False)
class Batch:
    nodes: Array
    """Each node's number in the whole graph."""
    x: NodeFeatures
    graph: Adjacency

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def device(self) -> torch.device:
        return self.x.code.device

    def around(self, chosen: Tensor, hops: int) -> "Batch":
        """The part within `hops` edges of the nodes that the mask `chosen` marks."""
        for _ in range(hops):
            chosen = self.graph.total(chosen[self.graph.source].float()) > 0
        nodes, edges = chosen.nonzero()[:, 0], self.graph.edges
        inner = torch.searchsorted(nodes, edges[:, chosen[edges].all(0)])
        return Batch(self.nodes[nodes.cpu().numpy()], self.x.select(nodes), Adjacency.of(inner, len(nodes)))


def make_batches(graph: PoiGraph, codes: Array, tables: CategoryTables, size: int, seed: int) -> list[Batch]:
    """Deal the cells, in random order, into equal batches of about `size` nodes that live on the device."""
    cells, cell = np.unique(graph.cell, return_inverse=True)
    place = np.random.default_rng(seed).permutation(len(cells))[cell]
    counts = np.bincount(place)
    batch = ((np.cumsum(counts) - counts) * max(1, round(len(graph) / size)) // len(graph))[place]

    order = np.argsort(place, kind="stable")
    edges = np.argsort(order)[graph.edges]
    edges = edges[np.argsort(edges[:, 0], kind="stable")]
    starts = np.unique(batch[order], return_index=True)[1]
    code = np.pad(codes, (0, len(graph) - graph.pois), constant_values=len(tables))
    batches = []
    for start, nodes, own_edges in zip(
        starts,
        np.split(order, starts[1:]),
        np.split(edges, np.searchsorted(edges[:, 0], starts[1:])),
        strict=True,
    ):
        x = NodeFeatures.of(tables, code[nodes], graph.position[nodes])
        local = torch.as_tensor(np.ascontiguousarray(own_edges.T) - start, device=x.code.device)
        batches.append(Batch(nodes, x, Adjacency.of(local, len(nodes))))
    return batches
