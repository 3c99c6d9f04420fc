import numpy as np
import pytest
import torch
from gensim.models import Word2Vec
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.functional import logsigmoid

from bench.learn.skip_gram import Table, chance_in_window, descend, skip_gram
from bench.learn.walks import Walker
from bench.method import Run
from tests.reference.word2vec import gensim_skip_gram, loss_on_new_walks
from tests.support import method

NODES = np.arange(1200)
GRAPHS = {
    "paths": np.column_stack([NODES, NODES + 1])[NODES % 20 < 19],
    "hubs": np.column_stack([NODES[3:] % 3, NODES[3:]]),
    "pairs": NODES.reshape(-1, 2),
}


@pytest.mark.parametrize("window", [1, 3, 9])
def test_a_pair_weighs_what_word2vec_draws_on_average(window):
    offsets = np.subtract.outer(range(6), range(6))
    drawn = np.mean([(abs(offsets) <= reach) & (offsets != 0) for reach in range(1, window + 1)], axis=0)
    np.testing.assert_allclose(chance_in_window(torch.as_tensor(offsets), window), drawn, rtol=1e-6)


@pytest.mark.parametrize(("walks", "groups"), [(8, 2), (3, 3)])
def test_a_step_descends_the_gradient_of_word2vecs_loss(walks, groups):
    torch.manual_seed(0)
    before = [torch.randn(30, 6, requires_grad=True) for _ in range(2)]
    own, around, noise = (torch.randint(30, (walks, count)) for count in (3, 5, 4))
    rates = torch.rand(3, 5) / 500
    after = [Table(vectors.detach().clone()) for vectors in before]
    descend(*after, own, around, noise, rates)

    centres, contexts = before
    pools = noise.view(groups, -1).repeat_interleave(walks // groups, 0)
    for walk, i, j in np.ndindex(walks, 3, 5):
        logits = contexts @ centres[own[walk, i]]
        likelihood = logsigmoid(logits[around[walk, j]]) + 5 * logsigmoid(-logits[pools[walk]]).mean()
        (rates[i, j] * likelihood).backward()
    for old, new in zip(before, after, strict=True):
        torch.testing.assert_close(new.vectors, old + old.grad)


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize(("each", "length", "window"), [(15, 20, 5), (1, 80, 10)])
def test_it_lowers_the_loss_as_far_as_gensim(graph, each, length, window):
    """With enough walks for both to settle: the two leave their start near zero at different times."""
    walker = Walker(GRAPHS[graph], len(NODES))
    walks = walker.walks(each, length, np.random.default_rng(0))
    ours, peer = (
        loss_on_new_walks(*train(walks, len(NODES), 32, window, 1, Run()), walker)
        for train in (skip_gram, gensim_skip_gram)
    )
    assert ours < peer + 0.1


@settings(max_examples=15)
@given(st.integers(1, 12), st.integers(2, 60), st.integers(1, 200), st.integers(1, 3))
def test_no_graph_or_window_makes_it_diverge(size, length, window, epochs):
    walks = Walker(np.column_stack([0 * NODES, NODES])[1:size], size).walks(
        2, length, np.random.default_rng(0)
    )
    assert np.abs(skip_gram(walks, size, 8, window, epochs, Run())).max() < 10


def test_every_tensor_is_made_on_the_runs_device():
    walks = Walker(GRAPHS["pairs"][:20], 40).walks(2, 30, np.random.default_rng(0))
    with torch.device("meta"):
        found = skip_gram(walks, 40, 8, 5, 1, Run())
    np.testing.assert_array_equal(found, skip_gram(walks, 40, 8, 5, 1, Run()))


@pytest.mark.parametrize("objective", ["negative-sampling", "hierarchical-softmax"])
def test_a_nodes_nearest_vector_is_its_neighbours(objective):
    chosen = method("deepwalk", objective=objective, dimension=16, epochs=5)
    vectors = torch.as_tensor(chosen.embed_graph(GRAPHS["paths"][:190], 200, Run()))
    nearest = torch.cdist(vectors, vectors).fill_diagonal_(torch.inf).argmin(1).numpy()
    assert np.mean(abs(nearest - NODES[:200]) <= 2) > 0.95


def test_the_softmax_tree_puts_the_most_visited_node_nearest_its_root(monkeypatch):
    models, train = [], Word2Vec.train
    monkeypatch.setattr(
        Word2Vec, "train", lambda model, *a, **k: models.append(model) or train(model, *a, **k)
    )
    star = np.column_stack([np.delete(NODES[:40], 17), np.full(39, 17)])
    method("deepwalk", objective="hierarchical-softmax").embed_graph(star, 40, Run())
    assert len(models[0].wv.get_vecattr("17", "code")) == 1
