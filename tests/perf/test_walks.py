"""Walks beside the node2vec package, which `scripts/test -e walks` installs."""

import random
import time

import numpy as np
import pytest

from bench.method import PoiEmbedder, Run
from tests.support import evaluate, method

node2vec = pytest.importorskip("node2vec")


@pytest.mark.parametrize("side", ["ours", "node2vec"])
def test_walks(benchmark, large_city, side):
    import networkx

    benchmark.group = f"walks in {large_city.info.name}"
    chosen = method("node2vec")
    graph = chosen.graph_of(large_city.view)
    if side == "ours":
        walks = benchmark.pedantic(
            lambda: chosen.walker(graph.edges, len(graph)).walks(5, 20, np.random.default_rng(0)), rounds=2
        )
    else:
        peer = networkx.empty_graph(len(graph))
        peer.add_edges_from(graph.edges.tolist())
        random.seed(0)
        options = {"walk_length": 20, "num_walks": 5, "p": chosen.p, "q": chosen.q, "quiet": True}
        words = benchmark.pedantic(lambda: node2vec.Node2Vec(peer, **options).walks)
        walks = np.array([walk + walk[-1:] * (20 - len(walk)) for walk in words], dtype=np.int32)
    assert walks.shape == (5 * len(graph), 20)
    if large_city.info.synthetic:
        return

    start = time.process_time()
    vectors = chosen.skip_gram(walks, len(graph), Run())
    seconds = time.process_time() - start

    class Trained(PoiEmbedder):
        def embed_pois(self, city, run):
            return vectors[: len(city)]

    r2, kl = (
        evaluate(task, large_city, Trained()).scores.pooled for task in ("population", "functional-zone")
    )
    print(
        f"\n{side}: skip-gram {seconds:.0f} s, R² {r2['r2']:.3f}, KL {kl['kl']:.3f}"
    )
