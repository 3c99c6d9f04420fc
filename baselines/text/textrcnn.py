"""Each token with its left and right context from an LSTM, mixed and max-pooled."""

import torch
from torch import Tensor, nn

from bench.learn.name_reader import NameAnnotator
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Lai, Xu, Liu and Zhao (2015). Recurrent Convolutional Neural Networks for Text Classification",
    cost=30,
)


class TextRcnn(NameAnnotator):
    def network(self) -> tuple[nn.Module, int]:
        return Network(self.width), 2 * self.width


class Network(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width, batch_first=True, bidirectional=True)
        self.mix = nn.Linear(3 * width, 2 * width)

    def forward(self, embedded: Tensor) -> Tensor:
        return torch.tanh(self.mix(torch.cat([embedded, self.lstm(embedded)[0]], dim=2)).amax(1))
