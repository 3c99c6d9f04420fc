"""Skip-gram on random walks with a second-order bias.

The paper tunes p and q on labels, which no method here sees. The defaults are its setting for
finding communities.
"""

from pydantic import PositiveFloat

from bench.learn.walk_method import WalkMethod
from bench.learn.walks import Walker
from bench.method import AboutMethod, Array

ABOUT = AboutMethod(
    home=("population", "functional-zone"),
    paper="Grover and Leskovec (2016). node2vec: Scalable Feature Learning for Networks",
    cost=40,
)


class Node2Vec(WalkMethod):
    p: PositiveFloat = 1
    """Above 1, a walk turns back less often."""
    q: PositiveFloat = 0.5
    """Below 1, a walk moves outwards more often."""

    def walker(self, edges: Array, size: int) -> Walker:
        return Walker(edges, size, p=self.p, q=self.q)
