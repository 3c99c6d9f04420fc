"""What the methods that run skip-gram on random walks share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from gensim.models import Word2Vec
from pydantic import Field, PositiveInt

from bench.learn.graph_method import GraphMethod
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
        return self.skip_gram(walks, size, run)

    def skip_gram(self, walks: Array, size: int, run: Run) -> Array:
        hierarchical = self.objective == "hierarchical-softmax"
        # One worker and integer words: gensim is repeatable only so.
        model = Word2Vec(
            vector_size=self.dimension,
            window=self.window,
            sg=1,
            hs=int(hierarchical),
            negative=0 if hierarchical else 5,
            sample=0,
            min_count=0,
            workers=1,
            seed=run.seed,
        )
        model.build_vocab_from_freq(dict(enumerate(np.bincount(walks.ravel(), minlength=size).tolist())))
        model.train(_Sentences(walks, self.epochs, run), total_examples=len(walks), epochs=self.epochs)
        return np.asarray(model.wv.vectors[[model.wv.key_to_index[node] for node in range(size)]])


@dataclass
class _Sentences:
    """The walks as the lists that gensim reads, made a thousand at a time."""

    walks: Array
    epochs: int
    run: Run
    served: int = 0

    def __iter__(self) -> Iterator[list[int]]:
        for start in range(0, len(self.walks), 1000):
            part = self.walks[start : start + 1000]
            yield from part.tolist()
            self.served += len(part)
            self.run.progress(self.served / (self.epochs * len(self.walks)))
