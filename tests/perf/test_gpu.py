"""MaskPOI's 100 epochs at 206,000 POIs on a GPU, beside the dense reference on the same card."""

import time

import pytest
import torch

from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.entrant import repeatable
from bench.method import Run
from tests.reference.dense_graph import TWINS, Dense
from tests.support import method

pytestmark = [pytest.mark.gpu, pytest.mark.benchmark(timer=time.perf_counter)]
GPU, CITY, EPOCHS = "cuda", "demo-206000", 100


@pytest.mark.parametrize("side", ["ours", "dense"])
def test_maskpoi(benchmark, side):
    benchmark.group = "100 epochs of maskpoi on a GPU"
    chosen, run = method("maskpoi", epochs=EPOCHS), Run(device=GPU)
    batches = chosen.batches(open_city(prepare(CITY)).view, run)
    fast = chosen.build(batches[0].x).to(GPU)
    with torch.device(GPU):
        model = fast if side == "ours" else TWINS["maskpoi"](fast).to(GPU)
        inputs = batches if side == "ours" else list(map(Dense.of, batches))

    def train():
        pairs = list(zip(inputs, batches, strict=True))
        chosen.fit(model, lambda: (model(given, *fast.draw(batch)) for given, batch in pairs), run)
        return sum(parameter.sum() for parameter in model.parameters()).item()  # waits for the card

    with repeatable(GPU, threads=1):
        assert torch.tensor(benchmark.pedantic(train)).isfinite()
