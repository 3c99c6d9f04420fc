"""A bidirectional LSTM over a name's tokens, read at its two final states."""

from torch import Tensor, nn

from bench.learn.name_reader import NameAnnotator
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Liu, Qiu and Huang (2016). Recurrent Neural Network for Text Classification "
    "with Multi-Task Learning",
    cost=30,
)


class TextRnn(NameAnnotator):
    def network(self) -> tuple[nn.Module, int]:
        return Network(self.width), 2 * self.width


class Network(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width, batch_first=True, bidirectional=True)

    def forward(self, embedded: Tensor) -> Tensor:
        final: Tensor = self.lstm(embedded)[1][0]
        return final.transpose(0, 1).flatten(1)
