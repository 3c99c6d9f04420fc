"""What the methods that run skip-gram on random walks share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field, PositiveInt

from bench.learn.graph_method import GraphMethod
from bench.learn.skip_gram import skip_gram
from bench.learn.walks import Walker
from bench.method import Array, CityView, Run


class WalkMethod(GraphMethod):
    walks: PositiveInt = 5
    """From each node."""
    walk_length: int = Field(20, ge=2, le=10_000)
    window: PositiveInt = 5
    epochs: PositiveInt = 1
    objective: Literal["negative-sampling", "hierarchical-softmax"] = "negative-sampling"

    def walker(self, edges: Array, size: int) -> Walker:
        return Walker(edges, size)

    def embed_pois(self, city: CityView, run: Run) -> Array:
        graph = self.graph_of(city)
        return self.embed_graph(graph.edges, len(graph), run)[: len(city)]

    def embed_graph(self, edges: Array, size: int, run: Run) -> Array:
        walks = self.walker(edges, size).walks(self.walks, self.walk_length, np.random.default_rng(run.seed))
        if self.objective == "hierarchical-softmax":
            return self.hierarchical(walks, size, run)
        return skip_gram(walks, size, self.dimension, self.window, self.epochs, run)[0]

    def hierarchical(self, walks: Array, size: int, run: Run) -> Array:
        """Every pair moves the tree's root, so this trains one pair at a time, on the CPU."""
        from gensim.models import Word2Vec

        # Gensim is repeatable only with one worker, and confuses integer words with their ranks.
        model = Word2Vec(
            vector_size=self.dimension,
            window=self.window,
            sg=1,
            hs=1,
            negative=0,
            sample=0,
            min_count=0,
            workers=1,
            seed=run.seed,
        )
        words = [str(node) for node in range(size)]
        model.build_vocab_from_freq(dict(zip(words, np.bincount(walks.ravel()).tolist(), strict=True)))
        model.train(_Sentences(walks, self.epochs, run), total_examples=len(walks), epochs=self.epochs)
        return np.asarray(model.wv[words])


@dataclass
class _Sentences:
    """The walks as the lists that gensim reads, made a thousand at a time."""

    walks: Array
    epochs: int
    run: Run
    served: int = 0

    def __iter__(self) -> Iterator[list[str]]:
        for start in range(0, len(self.walks), 1000):
            part = self.walks[start : start + 1000]
            yield from part.astype(str).tolist()
            self.served += len(part)
            self.run.progress(self.served / (self.epochs * len(self.walks)))
