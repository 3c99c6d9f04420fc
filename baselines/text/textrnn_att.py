"""A bidirectional LSTM over a name's tokens, pooled by attention."""

import torch
from torch import Tensor, nn

from bench.learn.name_reader import NameAnnotator
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Zhou, Shi, Tian, Qi, Li, Hao and Xu (2016). Attention-Based Bidirectional Long Short-Term Memory "
    "Networks for Relation Classification",
    cost=30,
)


class TextRnnAttention(NameAnnotator):
    def network(self) -> tuple[nn.Module, int]:
        return Network(self.width), self.width


class Network(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width, batch_first=True, bidirectional=True)
        self.query = nn.Parameter(torch.zeros(width, 1))

    def forward(self, embedded: Tensor) -> Tensor:
        states = torch.add(*self.lstm(embedded)[0].chunk(2, dim=2))
        return ((states.tanh() @ self.query).softmax(1) * states).sum(1).tanh()
