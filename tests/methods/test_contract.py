"""What every registered method must do. A new file is tested here without being named."""

import pytest
import torch

from bench import registry
from bench.checking.cities import view_of
from bench.checking.suite import checks
from bench.entrant import Entrant
from bench.method import Run
from tests.reference.dense_graph import TWINS
from tests.support import brief, method

EVERY_METHOD = pytest.mark.parametrize("name", registry.methods())


@EVERY_METHOD
def test_it_passes_the_suite_that_check_runs(name):
    suite = list(checks(registry.methods()[name], brief(name)))
    assert len(suite) > 10
    for check in suite:
        check.run()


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
