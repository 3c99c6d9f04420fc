"""Each graph network computes the same function as its dense PyG form."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from bench.learn.features import CategoryTables
from bench.method import Run
from tests.reference.dense_graph import TWINS, Dense
from tests.support import method

CASES = [
    *((name, {}) for name in TWINS),
    *(("maskpoi", {"encoder": encoder}) for encoder in ("sage", "gin", "gat")),
    ("maskpoi", {"graph": "delaunay", "features": "one-hot"}),
    ("unimp", {"graph": "delaunay", "features": "one-hot"}),
]


@pytest.fixture
def doubles():
    torch.set_default_dtype(torch.float64)
    yield
    torch.set_default_dtype(torch.float32)


@pytest.mark.parametrize(("name", "settings"), CASES)
def test_loss_and_gradients_equal_the_dense_reference(town, doubles, name, settings):
    torch.manual_seed(0)
    chosen = method(name, dimension=16, batch_nodes=500, **settings)
    batch = chosen.batches(town.view.hide(list(range(0, 500, 7))), Run())[0]
    tables = CategoryTables.of(
        [table.double() for table in batch.x.categories.tables], batch.x.categories.rows
    )
    batch = replace(batch, x=replace(batch.x, categories=tables, position=batch.x.position.double()))
    fast = chosen.build(batch.x)
    for parameter in fast.parameters():  # so that no bias or token hides behind a zero
        parameter.data += 0.05 * torch.randn_like(parameter)
    twin, drawn = TWINS[name](fast), fast.draw(batch)

    ours, theirs = fast(batch, *drawn), twin(Dense.of(batch), *drawn)
    ours.backward()
    theirs.backward()

    assert ours.item() == pytest.approx(theirs.item(), rel=1e-7)
    assert sum(own.numel() for own, _, _ in twin.ties) == sum(p.numel() for p in fast.parameters())
    for own, parameter, view in twin.ties:
        torch.testing.assert_close(view(parameter.grad).reshape(own.shape), own.grad, rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize("layers", [2, 3])
def test_unimp_loses_nothing_by_training_near_its_labels_only(town, layers):
    chosen = method("unimp", dimension=16, layers=layers)
    whole = chosen.batches(town.view.hide(np.flatnonzero(np.arange(len(town.view)) % 5)), Run())[0]
    near, model = chosen.within_reach(whole), chosen.build(whole.x)
    masked = model.draw(whole)[0]
    losses = model(whole, masked), model(near, masked[np.isin(whole.nodes, near.nodes)])
    assert len(near) < 0.9 * len(whole)
    torch.testing.assert_close(*losses)
    torch.testing.assert_close(*(torch.autograd.grad(loss, list(model.parameters())) for loss in losses))


def test_unimp_trains_where_a_batch_has_no_label(town):
    city = town.view.hide(np.arange(1, len(town.view)))
    assert np.isfinite(method("unimp", dimension=16, batch_nodes=500, epochs=1).embed_pois(city, Run())).all()
