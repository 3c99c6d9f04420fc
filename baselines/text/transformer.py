"""A Transformer encoder over a name's tokens, like the one inside GeoDFNet."""

from bench.learn.name_reader import TransformerAnnotator
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("annotation",),
    paper="Vaswani et al. (2017). Attention Is All You Need",
    cost=45,
)


class Transformer(TransformerAnnotator):
    pass
