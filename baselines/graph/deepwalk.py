"""Skip-gram on uniform random walks.

The paper's 80 walks of 40 suit graphs far wider than one cell. Negative sampling stands in for its
hierarchical softmax, as in the node2vec paper's comparison.
"""

from bench.learn.walk_method import WalkMethod
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("population", "functional-zone"),
    paper="Perozzi, Al-Rfou and Skiena (2014). DeepWalk: Online Learning of Social Representations",
    cost=40,
)


class DeepWalk(WalkMethod):
    pass
