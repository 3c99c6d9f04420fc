"""Walks beside the node2vec package, which `scripts/test -e walks` installs."""

import random

import networkx
import numpy as np
import pytest

from tests.support import method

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
    graph = method("node2vec").graph_of(large_city.view)
    walks = benchmark.pedantic(walk, [graph])
    assert len(walks) == 5 * len(graph)
