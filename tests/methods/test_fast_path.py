"""Each graph network computes the same function as its dense PyG form."""

from dataclasses import replace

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
