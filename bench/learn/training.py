"""The one training loop."""

import math
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Annotated

import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from bench.method import Run
from bench.settings import Settings

Rate = Annotated[float, Field(ge=0, le=1)]


class Training(Settings):
    epochs: PositiveInt = 100
    learning_rate: PositiveFloat = 1e-3
    weight_decay: NonNegativeFloat = 0
    anneal: bool = False
    """Lower the learning rate to zero along a cosine."""

    def optimiser(self, model: nn.Module) -> torch.optim.Optimizer:
        return torch.optim.Adam(
            model.parameters(), self.learning_rate, weight_decay=self.weight_decay, fused=True
        )

    def fit(
        self,
        model: nn.Module,
        losses: Callable[[], Iterable[Tensor]],
        run: Run,
        error: Callable[[], float] | None = None,
        patience: int = 5,
    ) -> None:
        """Train with Adam. `losses` yields an epoch's losses lazily, one a step.

        Given a held-out `error`, stop after `patience` epochs without a new low, and go back to the lowest.
        """
        optimiser = self.optimiser(model)
        lowest, best_epoch, best_state = math.inf, 0, None
        for epoch in range(self.epochs):
            if self.anneal:
                optimiser.param_groups[0]["lr"] = (
                    self.learning_rate * math.cos(math.pi / 2 * epoch / self.epochs) ** 2
                )
            train_epoch(model, optimiser, losses())
            model.eval()
            run.progress((epoch + 1) / self.epochs)
            if error is not None:
                with torch.no_grad():
                    now = error()
                if now < lowest:
                    lowest, best_epoch, best_state = now, epoch, deepcopy(model.state_dict())
                elif epoch - best_epoch >= patience:
                    break
        if best_state is not None:
            model.load_state_dict(best_state)


def train_epoch(model: nn.Module, optimiser: torch.optim.Optimizer, losses: Iterable[Tensor]) -> None:
    model.train()
    for loss in losses:
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
