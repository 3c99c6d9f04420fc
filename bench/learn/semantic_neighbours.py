"""The training POIs with the most similar names, and STPA's attention over their labels."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from bench.learn.annotator import Buffer, Rows
from bench.method import Array, Question

SIMILARITIES_AT_ONCE = 1 << 25


def most_similar(vectors: Array, among: Array, group: Array, k: int, device: str) -> tuple[Array, Array]:
    """Each unit vector's k nearest in `among`, outside its group: their places, and their distances."""
    queries = torch.as_tensor(vectors, device=device)
    members = sparse.csr_array(
        (np.ones(len(among)), (group[among], range(len(among)))), (len(group), len(among))
    )
    candidates, k = queries[among].T.contiguous(), min(k, len(among) - int(members.sum(axis=1).max()))
    found, distances = np.empty((len(vectors), k), dtype=np.int64), np.empty((len(vectors), k), vectors.dtype)
    step = max(1, SIMILARITIES_AT_ONCE // len(among))
    block = queries.new_empty(min(step, len(vectors)), len(among))
    for start in range(0, len(vectors), step):
        part = slice(start, start + step)
        similarity = torch.mm(queries[part], candidates, out=block[: len(group[part])])
        similarity[members[group[part]].nonzero()] = -torch.inf
        best = similarity.topk(k)
        found[part], distances[part] = best.indices.cpu().numpy(), 1 - best.values.cpu().numpy()
    return found, distances


class SemanticAttention(nn.Module):
    """Each class's share of a POI's semantic neighbours, weighted by a learnt function of their distances."""

    def __init__(self, vectors: Array, question: Question, k: int, device: str) -> None:
        super().__init__()
        neighbours, distances = most_similar(
            vectors, question.train, question.group_of(len(vectors)), k, device
        )
        self.labels, self.distances = Buffer(question.labels[neighbours]), Buffer(distances)
        self.classes, k = len(question.classes), neighbours.shape[1]
        self.weight, self.bias = nn.Parameter(-torch.eye(k)), nn.Parameter(torch.zeros(k))

    def forward(self, rows: Rows) -> Tensor:
        attention = torch.addmm(self.bias, self.distances[rows], self.weight).softmax(1)
        return attention.new_zeros(len(attention), self.classes).scatter_add(1, self.labels[rows], attention)
