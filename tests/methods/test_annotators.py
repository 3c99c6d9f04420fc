from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from bench import registry
from bench.entrant import Entrant
from bench.learn import semantic_neighbours
from bench.method import Question, Run
from methods.stpa import spatial_context
from tests.reference.dense_annotators import TWINS
from tests.support import evaluate, method, task

READ_NAMES = [
    name
    for name, file in registry.methods().items()
    if name == "ngram" or ("annotation" in file.about.home and name not in ("gsf", "gps2vec"))
]


@pytest.fixture(scope="module")
def posed(named_town):
    question = task("annotation").pose(named_town, "standard", 0)[0]
    return named_town.view.hide(question.targets), question


@pytest.mark.parametrize("name", TWINS)
def test_outputs_and_gradients_equal_the_papers_transcription(posed, name):
    torch.manual_seed(0)
    city, question = posed[0], replace(posed[1], groups=None)
    fast = method(name, dropout=0).build(city, question, Run())
    twin = TWINS[name](fast, city)
    for batch in fast.on_device(fast.batches(np.arange(len(city)), 400)):
        answers = [model(batch) for model in (fast, twin)]
        torch.testing.assert_close(*answers, atol=1e-4, rtol=1e-4)
        gradients = [torch.autograd.grad(out.square().mean(), list(fast.parameters())) for out in answers]
        torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("name", READ_NAMES)
@pytest.mark.parametrize("script", ["latin", "chinese"])
def test_names_are_learnt_in_either_script(named_town, name, script):
    if script == "chinese":
        names = named_town.pois["name"].map(lambda name: "".join(chr(0x4E00 + 7 * ord(c)) for c in name[::2]))
        named_town = replace(named_town, pois=named_town.pois.assign(name=names))
    small = {"epochs": 8, "batch_size": 32, "learning_rate": 0.005, "width": 32}
    chosen = method(name, **{key: small[key] for key in small.keys() & type(method(name)).model_fields})
    assert evaluate("annotation", named_town, chosen).scores.pooled["accuracy"] > 0.55


@pytest.mark.parametrize("name", ["gsf", "gps2vec"])
def test_place_alone_beats_the_majority(named_town, name):
    ours, constant = (
        evaluate("annotation", named_town, n).scores.pooled["accuracy"] for n in (name, "constant")
    )
    assert ours > constant + 0.1


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *(("stpa", {"views": views}) for views in ("spatial", "textual")),
        *(("stpa", {"fusion": fusion}) for fusion in ("attention", "wide-and-deep")),
        ("stpa", {"neighbours": 40}),
        *(
            ("geodfnet", {part: False})
            for part in ("feature_fusion", "decision_fusion", "weigh_classes", "resample")
        ),
        ("geodfnet", {"neighbours": 2}),
    ],
)
def test_each_ablation_changes_the_answer(posed, name, settings):
    small = {"epochs": 1} | ({"width": 8} if name == "geodfnet" else {})
    whole, ablated = (Entrant(method(name, **small, **s), Run()).annotate(*posed) for s in ({}, settings))
    assert whole.shape == ablated.shape
    assert not np.allclose(whole, ablated)


CONTEXTS = {
    "stpa": lambda city, question: spatial_context(city, question.group_of(len(city))).toarray(),
    "geodfnet": lambda *posed: method("geodfnet").build(*posed, Run()).place.codes.values.numpy(),
    "gsf": lambda *posed: method("gsf").grid_features(*posed).toarray() > 0,
    "gps2vec": lambda *posed: (
        torch.manual_seed(0),
        method("gps2vec", epochs=1).gps2vec_features(*posed, Run()),
    )[1],
}


@pytest.mark.parametrize("name", CONTEXTS)
def test_a_training_pois_context_is_what_it_would_be_as_a_target(posed, name):
    city, question = posed
    groups = np.unique(city.xy[question.train] // 150, axis=0, return_inverse=True)[1]
    question = replace(question, groups=groups)
    before = CONTEXTS[name](city, question)
    for group in np.argsort(np.bincount(groups))[[0, 1, -3, -2, -1]]:
        rows = question.train[groups == group]
        np.testing.assert_allclose(CONTEXTS[name](city.hide(rows), question)[rows], before[rows], atol=1e-12)


def test_no_semantic_neighbour_is_of_the_pois_own_group():
    vectors, group = normalize(np.random.default_rng(0).normal(size=(12, 3))), np.arange(12) // 4
    found = semantic_neighbours.most_similar(vectors, np.arange(12), group, 15, "cpu")[0]
    assert [sorted(row) for row in found] == [np.flatnonzero(group != own).tolist() for own in group]


def test_geodfnet_restores_the_class_shares_that_balancing_hid():
    class Undecided:
        def apply_to(self, rows):
            return np.tile([0.1, 0], (len(rows), 1))

    labels = (np.arange(100) >= 10).astype(int)
    question = Question(("rare", "common"), np.arange(100), labels, np.arange(100) % 5 == 0, np.array([100]))
    assert method("geodfnet").target_scores(Undecided(), question).argmax() == 1
    assert method("geodfnet", prior_powers=(0,)).target_scores(Undecided(), question).argmax() == 0


def test_semantic_neighbours_equal_scikit_learns_and_hold_no_square_matrix(monkeypatch):
    monkeypatch.setattr(semantic_neighbours, "SIMILARITIES_AT_ONCE", 50_000)
    vectors, among = normalize(np.random.default_rng(0).normal(size=(2000, 16))), np.arange(0, 2000, 2)
    with torch.profiler.profile(profile_memory=True) as profile:
        found, distances = semantic_neighbours.most_similar(vectors, among, np.arange(2000), 7, "cpu")
    assert max(event.cpu_memory_usage for event in profile.events()) <= 50_000 * 8

    peer = NearestNeighbors(n_neighbors=7, metric="cosine").fit(vectors[among])
    np.testing.assert_array_equal(found[among], peer.kneighbors()[1])
    np.testing.assert_array_equal(found[1::2], peer.kneighbors(vectors[1::2])[1])
    np.testing.assert_allclose(distances[among], peer.kneighbors()[0], atol=1e-9)


def test_quartile_resampling():
    labels = np.repeat(range(5), [2, 10, 20, 40, 500])
    drawn = method("geodfnet").sample(labels, np.random.default_rng(0))
    assert np.bincount(labels[drawn]).tolist() == [20, 10, 20, 40, 40]
    assert len(set(drawn)) == 2 + 10 + 20 + 40 + 40
