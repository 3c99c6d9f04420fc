"""An epoch of STPA and of GeoDFNet in Beijing, beside the transcription of its paper."""

import numpy as np
import pytest

from bench.learn.training import train_epoch
from bench.method import Run
from bench.spatial.delaunay import delaunay_edges
from tests.reference.dense_annotators import GeoDfNet, Stpa
from tests.support import method, task


@pytest.mark.parametrize("side", ["ours", "transcription"])
@pytest.mark.parametrize("name", ["stpa", "geodfnet"])
def test_epoch(benchmark, beijing, name, side):
    benchmark.group = f"{name} in beijing"
    question = task("annotation").pose(beijing, "standard", 0)[0]
    city, chosen, rng = beijing.view.hide(question.targets), method(name), np.random.default_rng(0)
    model = chosen.build(city, question, Run())
    if side != "ours":
        model = Stpa(model, city, delaunay_edges(city.xy)) if name == "stpa" else GeoDfNet(model, city)
    optimiser = chosen.optimiser(model)
    rounds = {"rounds": 3, "warmup_rounds": 1} if side == "ours" else {}
    benchmark.pedantic(
        lambda: train_epoch(model, optimiser, chosen.losses(model, question, rng, Run())), **rounds
    )
