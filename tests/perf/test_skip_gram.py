"""Skip-gram beside gensim's, on one walk from each node."""

import numpy as np
import pytest

from bench.learn.skip_gram import skip_gram
from bench.method import Run
from tests.reference.word2vec import gensim_skip_gram
from tests.support import method


@pytest.mark.parametrize("train", [skip_gram, gensim_skip_gram])
def test_skip_gram(benchmark, large_city, train):
    benchmark.group = f"skip-gram in {large_city.info.name}"
    chosen = method("deepwalk")
    graph = chosen.graph_of(large_city.view)
    walks = chosen.walker(graph.edges, len(graph)).walks(1, chosen.walk_length, np.random.default_rng(0))
    vectors, _ = benchmark.pedantic(train, [walks, len(graph), chosen.dimension, chosen.window, 1, Run()])
    assert vectors.shape == (len(graph), chosen.dimension)
