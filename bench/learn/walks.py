"""Random walks, all advanced together, with node2vec's second-order bias."""

import numpy as np
from scipy import sparse

from bench.arrays import Array, ragged_range

WALKS_AT_ONCE = 16_384
REJECTION_ROUNDS = 8


class Walker:
    """Walks on an undirected graph. A node without edges stays where it is.

    From `here`, having come from `before`, an edge's weight is divided by p if it leads back, left as it
    is if it leads to a neighbour of `before`, and divided by q otherwise.
    """

    def __init__(
        self, edges: Array, size: int, weights: Array | None = None, p: float = 1, q: float = 1
    ) -> None:
        alone = np.flatnonzero(np.bincount(edges.ravel(), minlength=size) == 0)
        own = np.ones(len(edges)) if weights is None else weights
        ends = np.concatenate([edges, edges[:, ::-1], np.column_stack([alone, alone])]).T
        graph = sparse.csr_array((np.concatenate([own, own, np.ones(len(alone))]), tuple(ends)), (size, size))
        self.graph, self.degree, self.weighted = graph, np.diff(graph.indptr), weights is not None
        self.neighbour = graph.indices.astype(np.int64)
        self.running_weight = np.concatenate([[0], np.cumsum(graph.data)])
        self.back, self.near, self.far = np.array([1 / p, 1, 1 / q]) / max(1 / p, 1, 1 / q)

    def walks(self, each: int, length: int, rng: np.random.Generator) -> Array:
        """`each` walks of `length` nodes from every node, one a row, in random order."""
        starts = np.repeat(np.arange(len(self.degree)), each)
        walks = np.empty((len(starts), length), dtype=np.int32)
        rows = rng.permutation(len(starts))
        # Walks that start together stay in one part of the graph, and so in the processor's cache.
        for first in range(0, len(starts), WALKS_AT_ONCE):
            path = [starts[first : first + WALKS_AT_ONCE]]
            while len(path) < length:
                plain = len(path) == 1 or self.back == self.near == self.far
                path.append(self._propose(path[-1], rng) if plain else self._step(path[-2], path[-1], rng))
            walks[rows[first : first + WALKS_AT_ONCE]] = np.array(path, dtype=np.int32).T
        return walks

    def _propose(self, here: Array, rng: np.random.Generator) -> Array:
        first, degree, draw = self.graph.indptr[here], self.degree[here], rng.random(len(here))
        if not self.weighted:
            return np.asarray(self.neighbour[first + (draw * degree).astype(np.int64)])
        return np.asarray(self.neighbour[_pick(self.running_weight, first, degree, draw)])

    def _bias(self, before: Array, there: Array) -> Array:
        bias = np.where(self.graph[before, there] > 0, self.near, self.far) if len(there) else np.empty(0)
        return np.where(there == before, self.back, bias)

    def _step(self, before: Array, here: Array, rng: np.random.Generator) -> Array:
        """Rejection sampling, until listing all the choices of a walk would have been quicker."""
        there, waiting, rounds = np.empty_like(here), np.arange(len(here)), 0
        while len(waiting):
            rounds += 1
            there[waiting] = self._propose(here[waiting], rng)
            waiting = waiting[rng.random(len(waiting)) >= self._bias(before[waiting], there[waiting])]
            if rounds % REJECTION_ROUNDS == 0:
                listed = self.degree[here[waiting]] <= rounds
                there[waiting[listed]] = self._exact(before[waiting[listed]], here[waiting[listed]], rng)
                waiting = waiting[~listed]
        return there

    def _exact(self, before: Array, here: Array, rng: np.random.Generator) -> Array:
        degree = self.degree[here]
        walk, choice = ragged_range(degree)
        entry = self.graph.indptr[here][walk] + choice
        odds = self.graph.data[entry] * self._bias(before[walk], self.neighbour[entry])
        running = np.concatenate([[0], np.cumsum(odds / np.bincount(walk, odds)[walk])])
        picked = _pick(running, np.cumsum(degree) - degree, degree, rng.random(len(here)))
        return np.asarray(self.neighbour[entry[picked]])


def _pick(running: Array, first: Array, count: Array, draw: Array) -> Array:
    """In each range of a running total, the entry at the quantile `draw`."""
    target = running[first] + draw * (running[first + count] - running[first])
    return np.asarray(np.minimum(np.searchsorted(running, target, side="right") - 1, first + count - 1))
