"""An epoch of each graph network beside its dense PyG form: the same cells, mask rates and optimiser."""

import pytest

from bench.learn.training import train_epoch
from bench.method import Run
from tests.reference.dense_graph import TWINS, Dense
from tests.support import method

# MaskPOI is timed on whole epochs. Batches are alike, so a few of them stand for a baseline's epoch.
BASELINE_BATCHES = 5


@pytest.fixture(scope="module")
def batches(large_city):
    fast = method("maskpoi").batches(large_city.view, Run())
    return [(batch, Dense.of(batch)) for batch in fast]


@pytest.mark.parametrize("side", ["ours", "dense"])
@pytest.mark.parametrize("name", TWINS)
def test_epoch(benchmark, large_city, batches, name, side):
    benchmark.group = f"{name} in {large_city.info.name}"
    batches = batches if name == "maskpoi" else batches[:BASELINE_BATCHES]
    chosen = method(name)
    if name == "unimp" and side == "ours":
        batches = [(chosen.within_reach(batch), dense) for batch, dense in batches]
    fast = chosen.build(batches[0][0].x)
    model = fast if side == "ours" else TWINS[name](fast)
    optimiser = chosen.optimiser(model)

    def losses():
        for batch, dense in batches:
            arguments = batch if side == "ours" else dense, *fast.draw(batch)
            # Both sides of GCA share one contrastive loss, so only its encoder is timed.
            yield sum(view.sum() for view in model.views(*arguments)) if name == "gca" else model(*arguments)

    rounds = {"rounds": 3, "warmup_rounds": 1} if side == "ours" else {}
    benchmark.pedantic(lambda: train_epoch(model, optimiser, losses()), **rounds)


@pytest.mark.parametrize("graph", ["road", "delaunay"])
def test_building_the_graph(benchmark, large_city, graph):
    benchmark.group = f"graph of {large_city.info.name}"
    assert len(benchmark.pedantic(method("maskpoi", graph=graph).graph_of, [large_city.view]).edges)
