"""Convolutions of several widths over a name's tokens, each max-pooled.

The paper's 100 filters a width are kept. Widths start at one, since a Chinese word may be one character.
"""

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from bench.learn.name_reader import NameAnnotator
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Kim (2014). Convolutional Neural Networks for Sentence Classification",
    cost=30,
)


class TextCnn(NameAnnotator):
    kernels: tuple[PositiveInt, ...] = Field((1, 2, 3, 4), min_length=1)
    filters: PositiveInt = 100

    def network(self) -> tuple[nn.Module, int]:
        return Network(self), self.filters * len(self.kernels)


class Network(nn.Module):
    def __init__(self, settings: TextCnn) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(
            nn.Conv1d(settings.width, settings.filters, size, padding=(size - 1) // 2)
            for size in settings.kernels
        )

    def forward(self, embedded: Tensor) -> Tensor:
        return torch.cat([convolve(embedded.mT).amax(2) for convolve in self.convolutions], dim=1).relu()
