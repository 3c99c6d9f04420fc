"""A Transformer encoder over a name's tokens, like the one inside GeoDFNet."""

from pydantic import PositiveFloat, PositiveInt
from torch import nn

from bench.learn.name_reader import NameAnnotator, NameTransformer
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Vaswani et al. (2017). Attention Is All You Need",
    cost=45,
)


class Transformer(NameAnnotator):
    layers: PositiveInt = 2
    learning_rate: PositiveFloat = 1e-3

    def network(self) -> tuple[nn.Module, int]:
        return NameTransformer(self.width, self.layers), self.width
