"""The probes that are trained by gradient descent: an MLP, and the MaskPOI paper's Set2Set pooling."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bench.arrays import ragged_range
from bench.learn.training import Training
from bench.method import Array, Run

from ..folds import Split

TRAINING = Training(epochs=200, learning_rate=1e-3, weight_decay=1e-4)
PATIENCE = 10
BATCH_UNITS = 64
HIDDEN = 256
SET2SET_STEPS = 3


def mlp(features: Array, truth: Array, split: Split, run: Run) -> Array:
    torch.manual_seed(run.seed)
    inputs = torch.as_tensor(features, dtype=torch.float32, device=run.device)
    network = nn.Sequential(nn.Linear(features.shape[1], HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, truth[0].size))
    return _train_and_predict(network, lambda units: network(inputs[units]), truth, split, run)


def set2set(members: Array, sizes: Array, truth: Array, split: Split, run: Run) -> Array:
    """Trained pooling and a linear layer. `members` holds each unit's `sizes` vectors, unit after unit."""
    from torch_geometric.nn.aggr import Set2Set

    torch.manual_seed(run.seed)
    inputs, starts = (
        torch.as_tensor(members, dtype=torch.float32, device=run.device),
        np.cumsum(sizes) - sizes,
    )
    pool, head = Set2Set(members.shape[1], SET2SET_STEPS), nn.Linear(2 * members.shape[1], truth[0].size)

    def forward(units: Array) -> Tensor:
        unit, position = ragged_range(sizes[units])
        index = torch.as_tensor(unit, device=run.device)
        out: Tensor = head(pool(inputs[starts[units][unit] + position], index, dim_size=len(units)))
        return out

    return _train_and_predict(nn.ModuleList([pool, head]), forward, truth, split, run)


def _train_and_predict(
    network: nn.Module, forward: Callable[[Array], Tensor], truth: Array, split: Split, run: Run
) -> Array:
    """Each inner split trains a network, stopped early on its own check rows. Their answers are averaged."""
    shares = truth.ndim == 2
    centre, spread = (0, 1) if shares else (truth[split.train].mean(), truth[split.train].std() or 1)
    target = torch.as_tensor((truth - centre) / spread, dtype=torch.float32, device=run.device)
    target, rng = target.view(len(truth), -1), np.random.default_rng(run.seed)
    start = {name: value.clone() for name, value in network.to(run.device).state_dict().items()}

    def loss(units: Array) -> Tensor:
        return (F.cross_entropy if shares else F.mse_loss)(forward(units), target[units])

    def answer(fit: Array, check: Array) -> Array:
        def losses() -> Iterator[Tensor]:
            return map(loss, np.array_split(rng.permutation(fit), -(-len(fit) // BATCH_UNITS)))

        network.load_state_dict(start)
        TRAINING.fit(
            network, losses, replace(run, progress=Run.progress), lambda: loss(check).item(), PATIENCE
        )
        with torch.no_grad():
            output = forward(split.test).double().cpu()
        return output.softmax(1).numpy() if shares else np.maximum(output[:, 0].numpy() * spread + centre, 0)

    return np.asarray(np.mean([answer(fit, check) for fit, check in split.inner], axis=0))
