"""K-means on region vectors, and the choice of k."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from bench.arrays import Array

CANDIDATES = range(3, 20)
RESTARTS = 10
SILHOUETTE_SAMPLE = 4000


@dataclass(frozen=True)
class Clusters:
    k: int
    labels: Array
    sse: float
    silhouette: float | None


def cluster(vectors: Array, k: int, seed: int) -> Clusters:
    """There are fewer than k clusters where there are fewer distinct vectors."""
    vectors = vectors.astype(np.float32)
    distinct = len(np.unique(np.vecdot(vectors, np.sqrt(np.arange(2, vectors.shape[1] + 2)))))
    model = KMeans(min(k, distinct), n_init=RESTARTS, random_state=seed).fit(vectors)
    sample = np.random.default_rng(0).permutation(len(vectors))[:SILHOUETTE_SAMPLE]
    defined = 1 < len(np.unique(model.labels_[sample])) < len(sample)
    silhouette = float(silhouette_score(vectors[sample], model.labels_[sample])) if defined else None
    return Clusters(k, model.labels_, float(model.inertia_), silhouette)


def scan(vectors: Array, seed: int) -> list[Clusters]:
    return [cluster(vectors, k, seed) for k in CANDIDATES]


def choose(tried: list[Clusters]) -> Clusters:
    """The best silhouette within one of the elbow, where the SSE curve lies farthest below its chord."""
    sse = np.array([clusters.sse for clusters in tried])
    elbow = int(np.argmax(np.linspace(sse[0], sse[-1], len(sse)) - sse))
    return max(tried[max(elbow - 1, 0) : elbow + 2], key=lambda clusters: clusters.silhouette or -1)
