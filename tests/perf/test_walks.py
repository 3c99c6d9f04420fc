"""Walks beside the node2vec package, which `scripts/test -e walks` installs."""

import random
import time

import networkx
import numpy as np
import pytest

from bench.method import PoiEmbedder, Run
from tests.support import evaluate, method

node2vec = pytest.importorskip("node2vec")


def our_walks(graph):
    return method("node2vec").walker(graph.edges, len(graph)).walks(5, 20, np.random.default_rng(0))


def peer_walks(graph):
    network, settings = networkx.empty_graph(len(graph)), method("node2vec")
    network.add_edges_from(graph.edges.tolist())
    random.seed(0)
    return node2vec.Node2Vec(
        network, walk_length=20, num_walks=5, p=settings.p, q=settings.q, quiet=True
    ).walks


@pytest.mark.parametrize("walk", [our_walks, peer_walks])
def test_walks(benchmark, large_city, walk):
    benchmark.group = f"walks in {large_city.info.name}"
    chosen = method("node2vec")
    graph = chosen.graph_of(large_city.view)
    walks = benchmark.pedantic(walk, [graph])
    assert len(walks) == 5 * len(graph)
    if walk is our_walks or large_city.info.synthetic:
        return

    # The peer's walks through the same skip-gram, to set beside node2vec's row on the leaderboard.
    walks = np.array([steps + steps[-1:] * (20 - len(steps)) for steps in walks], dtype=np.int32)
    start = time.process_time()
    vectors = chosen.skip_gram(walks, len(graph), Run())
    seconds = time.process_time() - start

    class Trained(PoiEmbedder):
        def embed_pois(self, city, run):
            return vectors[: len(city)]

    r2, kl = (
        evaluate(task, large_city, Trained()).scores.pooled for task in ("population", "functional-zone")
    )
    print(f"\nskip-gram {seconds:.0f} s, R² {r2['r2']:.3f}, KL {kl['kl']:.3f}")
