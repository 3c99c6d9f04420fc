"""Each baseline's own model code, with its published settings, against its published accuracy on Cora."""

import shutil

import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from torch_geometric.datasets import Planetoid

from bench.learn.adjacency import Adjacency
from bench.learn.batches import Batch
from bench.learn.features import CategoryTables, NodeFeatures
from bench.learn.skip_gram import skip_gram
from bench.learn.walks import Walker
from bench.method import Run
from tests.reference.word2vec import gensim_skip_gram
from tests.support import method

torch.set_flush_denormal(True)

# The published accuracy; whether the authors scale each node's words to sum to one; the settings.
PUBLISHED = {
    "deepwalk": (
        67.2,
        False,
        {"walks": 10, "walk_length": 40, "dimension": 64, "objective": "hierarchical-softmax"},
    ),
    "gae": (71.5, True, {"hidden": 32, "dimension": 16, "activation": "relu", "epochs": 200}),
    "dgi": (82.3, True, {"dimension": 512, "epochs": 300}),
    "graphmae": (84.2, False, {"dimension": 512, "epochs": 1500, "dropout": 0.2, "attention_dropout": 0.1}),
    "maskgae": (84.3, False, {"epochs": 500, "dropout": 0.8, "decoder_dropout": 0.2}),
    "gca": (81.9, True, {"hidden": 256, "activation": "relu", "epochs": 200, "contrast_nodes": 2708}),
}


@pytest.fixture(scope="module")
def cora(mirror, tmp_path_factory):
    if not (mirror.parent / "samples/cora").is_dir():
        pytest.skip("needs Cora's Planetoid files in samples/cora, beside the mirror")
    root = tmp_path_factory.mktemp("planetoid")
    shutil.copytree(mirror.parent / "samples/cora", root / "Cora/raw")
    return Planetoid(root, "Cora", split="public")[0]


def embed(name, cora, seed):
    _, scaled, settings = PUBLISHED[name]
    chosen, nodes = method(name, **settings), torch.arange(cora.num_nodes)
    edges = cora.edge_index[:, cora.edge_index[0] < cora.edge_index[1]]
    if name == "deepwalk":
        return chosen.embed_graph(edges.T.numpy(), len(nodes), Run(seed))
    # Every node is a category of its own, and has no position.
    words = cora.x / cora.x.sum(1, keepdim=True) if scaled else cora.x
    x = NodeFeatures(CategoryTables.of([words.to_sparse()], [nodes]), nodes, torch.empty(len(nodes), 0))
    torch.manual_seed(seed)
    return chosen.embed_nodes([Batch(nodes.numpy(), x, Adjacency.of(edges, len(nodes)))], Run(seed))


def accuracy(vectors, cora):
    """A linear probe on unit vectors, with its penalty chosen on the validation nodes."""
    train, check, test = (
        (normalize(vectors)[mask], cora.y[mask]) for mask in (cora.train_mask, cora.val_mask, cora.test_mask)
    )
    probes = [
        LogisticRegression(C=strength, max_iter=2000).fit(*train) for strength in np.logspace(-2, 3, 11)
    ]
    return 100 * max(probes, key=lambda probe: probe.score(*check)).score(*test)


@pytest.mark.parametrize("name", PUBLISHED)
def test_accuracy_is_within_three_points(cora, name):
    scores = [accuracy(embed(name, cora, seed), cora) for seed in range(3)]
    print(f"\n{name}: {np.mean(scores):.1f} ± {np.std(scores, ddof=1):.1f}; published {PUBLISHED[name][0]}")
    assert np.mean(scores) == pytest.approx(PUBLISHED[name][0], abs=3)


def test_our_skip_gram_is_as_accurate_as_gensims(cora):
    walker = Walker(cora.edge_index[:, cora.edge_index[0] < cora.edge_index[1]].T.numpy(), cora.num_nodes)
    walks = [walker.walks(5, 20, np.random.default_rng(seed)) for seed in range(10)]
    ours, peer = (
        [accuracy(train(w, cora.num_nodes, 128, 5, 1, Run(seed))[0], cora) for seed, w in enumerate(walks)]
        for train in (skip_gram, gensim_skip_gram)
    )
    print("", *(f"{np.mean(scores):.1f} ± {np.std(scores, ddof=1):.1f}" for scores in (ours, peer)), sep="\n")
    assert np.mean(ours) > np.mean(peer) - 1
