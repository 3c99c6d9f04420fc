"""A pyramid of residual convolutions that halves a name's length at each block."""

import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor, nn

from bench.learn.name_reader import NameAnnotator
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Johnson and Zhang (2017). Deep Pyramid Convolutional Neural Networks for Text Categorization",
    cost=40,
)


class Dpcnn(NameAnnotator):
    blocks: PositiveInt = 2
    """Two blocks see about 15 tokens; the paper's seven are for whole documents."""

    def network(self) -> tuple[nn.Module, int]:
        return Network(self.width, self.blocks), self.width


class Network(nn.Module):
    def __init__(self, width: int, blocks: int) -> None:
        super().__init__()

        def convolution() -> nn.Module:
            return nn.Conv1d(width, width, 3, padding=1)

        self.region = convolution()
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.ReLU(), convolution(), nn.ReLU(), convolution()) for _ in range(blocks)
        )

    def forward(self, embedded: Tensor) -> Tensor:
        states: Tensor = self.region(embedded.mT)
        for block in self.blocks:
            # Padded pooling leaves a length of one as it is, so no name is too short for the pyramid.
            states = F.max_pool1d(states + block(states), 3, stride=2, padding=1)
        return states.amax(2)
