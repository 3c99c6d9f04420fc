"""Word2vec's skip-gram with negative sampling, as matrix products over many walks at once.

The loss and the start are word2vec's. There, each pair draws its own window and negatives.
Here a pair weighs its chance of falling in the window, and a few walks share their negatives.
"""

import math

import numpy as np
import torch
from torch import Tensor

from bench.method import Array, Run

NEGATIVES = 5
"""What a pair's negatives weigh in all."""
NOISE_POWER = 0.75
"""A node is drawn as a negative by its count to this power."""
WALKS_A_GROUP, DRAWS_A_WALK = 4, 16
"""A group pools its negatives, since one walk alone would push them all one way."""
FIRST_RATE, LAST_RATE = 0.05, 0.0001
"""FastText's start. From word2vec's 0.025, a city's few short walks end long before the loss settles."""
PAIRS_A_STRETCH = 100
MOST_GROUPS_A_STEP, NODES_FOR_EACH_GROUP = 32, 800
LARGEST_SWAY = 4
"""Of a logit in one step. Without a limit, a hub sums many pairs' steps, overshoots and diverges."""


class Table:
    """One vector a node."""

    def __init__(self, vectors: Tensor) -> None:
        self.vectors, self.sway = vectors, vectors.new_zeros(len(vectors))

    def __getitem__(self, nodes: Tensor) -> Tensor:
        return self.vectors.index_select(0, nodes.flatten()).view(*nodes.shape, -1)

    def move(self, nodes: Tensor, steps: Tensor, sway: Tensor) -> None:
        """Take the steps, shortened for a node whose steps together would sway its logits too far."""
        rows = nodes.flatten()
        whole = self.sway.index_add_(0, rows, sway.flatten()).index_select(0, rows)
        self.sway.index_fill_(0, rows, 0)
        self.vectors.index_add_(
            0, rows, steps.flatten(0, 1).div_((whole / LARGEST_SWAY).clamp(min=1)[:, None])
        )


def skip_gram(walks: Array, size: int, width: int, window: int, epochs: int, run: Run) -> tuple[Array, Array]:
    """Each node's vector as a centre and as a context."""
    rng, stretch = np.random.default_rng(run.seed), max(1, PAIRS_A_STRETCH // window)
    start = (2 * rng.random((size, width), dtype=np.float32) - 1) / width
    centres = Table(torch.as_tensor(start, device=run.device))
    contexts = Table(torch.zeros_like(centres.vectors))
    odds = np.bincount(walks.ravel(), minlength=size) ** NOISE_POWER
    chances = odds / odds.sum()
    # In a small graph, the walks of a large step would overlap and all learn from stale vectors.
    at_once = WALKS_A_GROUP * int(np.clip(size // NODES_FOR_EACH_GROUP, 1, MOST_GROUPS_A_STEP))
    on_device, firsts = torch.as_tensor(walks, device=run.device), range(0, walks.shape[1], stretch)
    places = torch.arange(walks.shape[1], device=run.device)
    for passes, first in enumerate([*firsts] * epochs):
        own, around = slice(first, first + stretch), slice(max(first - window, 0), first + stretch + window)
        together = chance_in_window(places[own, None] - places[around], window)
        noise = torch.as_tensor(_negatives(chances, len(walks), rng), device=run.device)
        for row in range(0, len(walks), at_once):
            done, rows = (passes + row / len(walks)) / (epochs * len(firsts)), slice(row, row + at_once)
            nodes = on_device[rows, own].long(), on_device[rows, around].long(), noise[rows].long()
            descend(centres, contexts, *nodes, together * (FIRST_RATE + (LAST_RATE - FIRST_RATE) * done))
            run.progress(done)
    return centres.vectors.cpu().numpy(), contexts.vectors.cpu().numpy()


def _negatives(chances: Array, walks: int, rng: np.random.Generator) -> Array:
    """A row for each walk. They are drawn in parts, since `choice` takes 16 bytes a draw."""
    draws = np.empty((walks, DRAWS_A_WALK), np.int32)
    for part in np.array_split(draws, 16):
        part[:] = rng.choice(len(chances), part.shape, p=chances)
    return draws


def chance_in_window(offsets: Tensor, window: int) -> Tensor:
    """Word2vec draws each centre's reach evenly from 1 to `window`."""
    return ((window + 1 - offsets.abs()) / window).clamp(min=0) * (offsets != 0)


def descend(
    centres: Table, contexts: Table, own: Tensor, around: Tensor, noise: Tensor, rates: Tensor
) -> None:
    """Pull each walk's centres and contexts together, and push each group's centres and negatives apart."""
    groups = len(own) // math.gcd(len(own), WALKS_A_GROUP)
    noise = noise.view(groups, -1)
    centre, context, negative = centres[own], contexts[around], contexts[noise]
    pooled = centre.view(groups, -1, centre.shape[2])
    against = rates.sum(1, keepdim=True).repeat(len(own) // groups, 1) * NEGATIVES / noise.shape[1]
    pull = (centre @ context.mT).neg_().sigmoid_().mul_(rates)
    push = (pooled @ negative.mT).sigmoid_().mul_(against)
    steps = (pull @ context).view_as(pooled).baddbmm_(push, negative, alpha=-1)
    of_centre, of_context, of_negative = (rows.norm(dim=2).square() for rows in (centre, context, negative))
    centres.move(own, steps, _sway(pull, of_context).view(groups, -1) + _sway(push, of_negative))
    contexts.move(around, pull.mT @ centre, _sway(pull.mT, of_centre))
    contexts.move(noise, (push.mT @ pooled).neg_(), _sway(push.mT, of_centre.view(groups, -1)))


def _sway(shares: Tensor, squared_norms: Tensor) -> Tensor:
    """How far these shares of its partners' vectors can move a node's logits."""
    return torch.bmm(squared_norms[:, None], shares.mT)[:, 0]
