"""Every method trains on its device: checked here without a GPU, and against the CPU where there is one."""

import sys

import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode

from bench import registry
from bench.entrant import Entrant, repeatable
from bench.learn import training
from bench.learn.annotator import NeuralAnnotator
from bench.learn.text import encode
from bench.method import Annotator, Method, Run
from tests.reference.dense_graph import TWINS
from tests.support import brief, method, task

GPU = "cuda"
CLASSES = {name: file.load(Method) for name, file in registry.methods().items()}
TRAINED = [name for name, kind in CLASSES.items() if issubclass(kind, training.Training)]
CROSSINGS = {
    *("as_tensor", "tensor", "item", "tolist", "cpu", "numpy", "to", "nonzero", "unique", "masked_select"),
    *("__int__", "__bool__", "__float__", "__index__"),
}


class HostTraffic(TorchFunctionMode):
    """Notes each call that, on a GPU, would send data to it or wait for its answer."""

    def __init__(self):
        super().__init__()
        self.steps, self.found = 0, set()

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, caller = function.__name__, sys._getframe(1).f_code.co_name
        index = args[1] if name in ("__getitem__", "__setitem__") else ()
        from_host = any(
            isinstance(part, np.ndarray | list) or getattr(part, "dtype", None) is torch.bool
            for part in (index if isinstance(index, tuple) else [index])
        )
        is_cast = name == "to" and isinstance(args[-1], torch.dtype)
        # These two draw on the host alone: the size of a mask, and the order of batches.
        if (from_host or (name in CROSSINGS and not is_cast)) and caller not in ("choose_each", "losses"):
            self.found.add(f"{name} in {caller}")
        return function(*args, **(kwargs or {}))


def score(city, chosen, device="cpu"):
    name = "annotation" if isinstance(chosen, Annotator) else "functional-zone"
    with repeatable(device, threads=1):
        outcome = task(name).evaluate(city, Entrant(chosen, Run(0, device)), "standard", "linear")
    return outcome.scores.pooled["accuracy" if name == "annotation" else "cosine"]


@pytest.mark.parametrize("name", TRAINED)
def test_no_step_crosses_to_the_host_or_makes_a_tensor_off_the_device(named_town, monkeypatch, name):
    traffic, train_epoch = HostTraffic(), training.train_epoch

    def watched(losses):
        losses = iter(losses)
        while True:
            # A tensor made without naming a device lands on `meta`, and cannot be mixed with the others.
            with torch.device("meta"), traffic:
                loss = next(losses, None)
            if loss is None:
                return
            assert loss.isfinite().item()
            traffic.steps += 1
            yield loss

    monkeypatch.setattr(training, "train_epoch", lambda *given: train_epoch(*given[:2], watched(given[2])))
    score(named_town, brief(name))
    assert traffic.steps
    assert not traffic.found


def test_the_watch_catches_a_round_trip():
    values = torch.ones(3)
    with HostTraffic() as traffic:
        values.sum().item(), values[np.arange(2)], values[values > 0], torch.as_tensor([1])
    assert {call.split()[0] for call in traffic.found} == {"item", "__getitem__", "as_tensor"}


@pytest.mark.gpu
@pytest.mark.parametrize("name", CLASSES)
def test_a_method_scores_on_the_gpu_as_on_the_cpu_and_repeats(named_town, name):
    """The two devices draw different random numbers, so they agree as two seeds do."""
    first, again = (score(named_town, method(name), GPU) for _ in range(2))
    assert first == pytest.approx(again, abs=1e-3)
    assert first == pytest.approx(score(named_town, method(name)), abs=0.1)


@pytest.mark.gpu
@pytest.mark.parametrize("name", TWINS)
def test_the_gpu_computes_the_same_loss(town, name):
    chosen = method(name)
    on_cpu, on_gpu = (chosen.batches(town.view, Run(device=device))[0] for device in ("cpu", GPU))
    model = chosen.build(on_cpu.x)
    drawn = model.draw(on_cpu)
    expected = model(on_cpu, *drawn).item()
    assert model.to(GPU)(on_gpu, *(part.to(GPU) for part in drawn)).item() == pytest.approx(
        expected, rel=1e-3
    )


@pytest.mark.gpu
@pytest.mark.parametrize(
    "name", [name for name, kind in CLASSES.items() if issubclass(kind, NeuralAnnotator)]
)
def test_the_gpu_computes_the_same_logits(named_town, name):
    question = task("annotation").pose(named_town, "standard", 0)[0]
    model = method(name).build(named_town.view.hide(question.targets), question, Run()).eval()
    expected = model.apply_to(question.targets)
    np.testing.assert_allclose(model.to(GPU).apply_to(question.targets), expected, atol=1e-2)


@pytest.mark.gpu
@pytest.mark.parametrize("model", ["minilm", "bert-multilingual"])
def test_the_gpu_encodes_the_same_text(model):
    texts = ["bakery", "北京大学", ""]
    np.testing.assert_allclose(encode(texts, model, GPU), encode(texts, model), atol=1e-2)
