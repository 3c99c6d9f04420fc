import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from bench.learn.batches import make_batches
from bench.learn.features import category_tables
from bench.learn.text import PRETRAINED, encode
from bench.learn.training import Training
from bench.method import Run
from bench.spatial.graphs import road_graph
from tests.reference.dense_graph import Dense
from tests.support import method


@given(st.integers(1, 3000), st.integers(0, 9))
def test_batches_hold_whole_cells_and_every_edge(town, size, seed):
    view = town.view
    graph = road_graph(view.xy, view.roads, view.grid)
    batches = make_batches(
        graph, view.categories.codes, category_tables(view.categories, None, "cpu"), size, seed
    )
    assert sorted(np.concatenate([batch.nodes for batch in batches])) == list(range(len(graph)))
    assert sum(len(set(graph.cell[batch.nodes])) for batch in batches) == len(set(graph.cell))
    edges = np.concatenate([batch.nodes[batch.graph.edges.T.numpy()] for batch in batches])
    assert sorted(edges.tolist()) == graph.edges.tolist()


@pytest.mark.parametrize("features", ["bert", "one-hot"])
def test_features_are_the_place_in_the_cell_and_a_vector_for_each_level(town, features):
    batch = method("maskpoi", features=features).batches(town.view, Run())[0]
    dense, poi = Dense.of(batch).x, batch.nodes < len(town.view)
    np.testing.assert_allclose(dense[poi, :2], town.view.xy[batch.nodes[poi]] % 500 / 500, atol=1e-6)
    assert not dense[~poi, 2:].any()
    torch.testing.assert_close(
        batch.x.column_totals(batch.graph.degree), batch.graph.degree @ dense.abs(), rtol=1e-5, atol=1e-5
    )
    if features == "bert":
        path = town.view.categories.paths[town.view.categories.codes[batch.nodes[poi][0]]]
        np.testing.assert_array_equal(dense[poi][0, 2:], encode(path, "hashed").ravel())
    else:
        assert (dense[poi, 2:].sum(1) == 3).all()


@pytest.mark.parametrize("name", ["bert-multilingual", "minilm"])
def test_pretrained_vectors_equal_the_plain_model_and_are_encoded_once(mirror, monkeypatch, tmp_path, name):
    import transformers

    texts, source = ["fast food", "北京大学", "", "fast food"], PRETRAINED[name]
    vectors = encode(texts, name)
    tokenizer = transformers.AutoTokenizer.from_pretrained(source.repository, revision=source.revision)
    network = transformers.AutoModel.from_pretrained(source.repository, revision=source.revision)
    for text, vector in zip(texts, vectors, strict=True):
        states = network(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].detach()
        np.testing.assert_allclose(
            vector, states[0] if source.pooling == "cls" else states.mean(0), atol=1e-4
        )

    with monkeypatch.context() as patch:
        patch.delattr("bench.learn.text._run_model")
        np.testing.assert_array_equal(encode(texts[::-1], name), vectors[::-1])
    monkeypatch.setenv("POIBENCH_HOME", str(tmp_path))
    np.testing.assert_array_equal(encode(["car wash", "bus stop", texts[0]], name)[2], vectors[0])


def test_early_stopping_goes_back_to_the_best_epoch():
    model, seen = torch.nn.Linear(1, 1), []

    def error():
        seen.append(model.bias.item())
        return [3, 1, 2, 2, 0][len(seen) - 1]

    Training().fit(model, lambda: [model.bias.sum()], Run(), error, patience=2)
    assert len(seen) == 4
    assert model.bias.item() == seen[1]
