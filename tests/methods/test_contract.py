"""What every registered method must do. A new file is tested here without being named."""

import numpy as np
import pytest
import shapely
import torch

from bench import registry
from bench.entrant import Entrant
from bench.learn.gnn_method import GnnMethod
from bench.method import Run
from bench.pooling import region_vectors
from tests.reference.dense_graph import TWINS
from tests.support import brief, method, view_of

EVERY_METHOD = pytest.mark.parametrize("name", registry.methods())
ROAD = [shapely.LineString([(0, 50), (400, 50)])]
ODD_NAMES = ["", "x", "NA", "None", "7", "🍜", "长" * 500]
ODD_CITIES = {
    "one POI": view_of([(10, 10)]),
    "two POIs": view_of([(10, 10), (20, 20)]),
    "no edges": view_of([(10, 10), (900, 900)]),
    "collinear": view_of([(i, i) for i in range(1, 9)], ROAD),
    "a mall, and a lone last POI": view_of([(100, 100)] * 40 + [(900, 900)], ROAD),
    "odd names": view_of([(10 * i, 7 * i % 30) for i in range(14)], ROAD, ODD_NAMES * 2),
    "some unknown categories": view_of([(9, 1), (2, 8), (30, 30)], paths=[("a",), None, ("b",)]),
}


def vectors(chosen, view, seed=0, device="cpu"):
    return region_vectors(Entrant(chosen, Run(seed, device)), view, view.grid.regions(), with_count=False)


@EVERY_METHOD
def test_the_same_seed_gives_the_same_vectors_whatever_ran_before(town, name):
    first = vectors(brief(name), town.view)
    vectors(brief(name), town.view, seed=1)
    np.testing.assert_array_equal(vectors(brief(name), town.view), first)


@EVERY_METHOD
@pytest.mark.parametrize("city", ODD_CITIES)
def test_odd_cities_give_finite_vectors(name, city):
    found = vectors(brief(name), ODD_CITIES[city])
    assert len(found) == 4
    assert np.isfinite(found).all()


@EVERY_METHOD
def test_it_describes_itself(name):
    file = registry.methods()[name]
    assert file.summary.endswith(".")
    assert file.about.control or (file.about.home and set(file.about.home) <= set(registry.tasks()))


@pytest.mark.parametrize(
    "settings", [{"edge_mask": 1e-9, "feature_mask": 1e-9}, {"edge_mask": 1, "feature_mask": 1}]
)
def test_masking_nothing_or_everything_gives_a_finite_loss(town, settings):
    chosen = method("maskpoi", **settings)
    batches = chosen.batches(town.view, Run())
    assert all(loss.isfinite() for loss in chosen.build(batches[0].x).losses(batches))


def test_a_poi_without_edges_keeps_its_own_row():
    def rows(last):
        view = view_of([(10, 10), (20, 30), (900, 900)], paths=[("a",), ("b",), last])
        return Entrant(method("untrained-gcn"), Run()).embed_pois(view)

    assert (rows(("a",)) == rows(("b",))).all(axis=1).tolist() == [True, True, False]


@pytest.mark.parametrize("name", TWINS)
def test_training_lowers_the_loss(town, name):
    chosen = method(name, epochs=30, dimension=32)
    torch.manual_seed(0)
    batches = chosen.batches(town.view, Run())
    model = chosen.build(batches[0].x)
    drawn = model.draw(batches[0])
    before = model(batches[0], *drawn).item()
    chosen.learn(model, batches, Run())
    assert model.train()(batches[0], *drawn).item() < before


@pytest.mark.parametrize("name", TWINS)
def test_a_step_makes_every_tensor_on_the_batchs_device(town, name):
    chosen = method(name)
    assert isinstance(chosen, GnnMethod)
    batches = chosen.batches(town.view, Run())
    model = chosen.build(batches[0].x)
    with torch.device("meta"):  # a tensor made without naming a device lands here, and cannot be mixed in
        assert all(loss.isfinite().item() for loss in model.losses(batches))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", TWINS)
def test_the_gpu_computes_the_same_loss(town, name):
    chosen = method(name)
    on_cpu, on_gpu = (chosen.batches(town.view, Run(device=device))[0] for device in ("cpu", "cuda"))
    model = chosen.build(on_cpu.x)
    drawn = model.draw(on_cpu)
    expected = model(on_cpu, *drawn).item()
    assert model.cuda()(on_gpu, *(part.cuda() for part in drawn)).item() == pytest.approx(expected, rel=1e-3)
