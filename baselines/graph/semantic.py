"""Category vectors from walks on the Delaunay graph, with siblings in the category tree pulled together.

The walks' settings, the five negatives and the siblings' weight are those of the authors' code. The
skip-gram loss is summed exactly over a table of co-occurrences, in place of sampled batches.
"""

import numpy as np
import torch
import torch.nn.functional as F
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from bench.learn.skip_gram import NOISE_POWER
from bench.learn.training import Training
from bench.learn.walks import Walker
from bench.method import AboutMethod, Array, CityView, PoiEmbedder, Run
from bench.spatial.closeness import closeness
from bench.spatial.delaunay import delaunay_edges

ABOUT = AboutMethod(
    home=("population", "functional-zone"),
    paper="Huang, Cui, Chen, Zhang and Yao (2022). Estimating urban functional distributions with "
    "semantics preserved POI embedding",
    cost=6,
)
NEGATIVES = 5


class Semantic(PoiEmbedder, Training):
    dimension: PositiveInt = 128
    walks: PositiveInt = 5
    walk_length: int = Field(10, ge=2)
    p: PositiveFloat = 0.5
    q: PositiveFloat = 0.5
    crossing: PositiveFloat = 0.4
    """Scales the weight of an edge between two cells."""
    sibling_weight: NonNegativeFloat = 1e-8
    epochs: PositiveInt = 300
    learning_rate: PositiveFloat = 0.01

    def embed_pois(self, city: CityView, run: Run) -> Array:
        together = torch.as_tensor(self.co_occurrences(city, run), dtype=torch.float32, device=run.device)
        noise = together.sum(0) ** NOISE_POWER
        apart = NEGATIVES * together.sum(1, keepdim=True) * noise / noise.sum().clamp(min=1e-9)
        parent = np.unique([" > ".join(path[:-1]) for path in city.categories.paths], return_inverse=True)[1]
        families = [
            torch.as_tensor(np.flatnonzero(parent == index), device=run.device) for index in np.unique(parent)
        ]
        centres, contexts = (nn.Parameter(0.1 * torch.randn(len(together), self.dimension)) for _ in range(2))
        model = nn.ParameterList([centres, contexts]).to(run.device)

        def loss() -> Tensor:
            logits = model[0] @ model[1].T
            skip_gram = (together * F.softplus(-logits) + apart * F.softplus(logits)).sum()
            spread = sum(F.pdist(model[0].index_select(0, family)).sum() for family in families)
            return skip_gram + self.sibling_weight / 2 * spread**2

        self.fit(model, lambda: [loss()], run)
        return np.asarray(F.pad(model[0].detach(), (0, 0, 0, 1)).cpu().numpy()[city.categories.codes])

    def co_occurrences(self, city: CityView, run: Run) -> Array:
        """How often, in the average walk, it starts at one category (row) and meets another (column)."""
        edges = delaunay_edges(city.xy)
        first_cell, second_cell = city.grid.cell_of(city.xy)[edges].T
        weights = closeness(city.xy, edges) * np.where(first_cell == second_cell, 1, self.crossing)
        walker = Walker(edges, len(city), weights, self.p, self.q)
        codes = city.categories.codes[
            walker.walks(self.walks, self.walk_length, np.random.default_rng(run.seed))
        ]
        size = len(city.categories) + 1
        counts = np.bincount((codes[:, :1] * size + codes[:, 1:]).ravel(), minlength=size**2)
        return np.asarray(counts.reshape(size, size)[:-1, :-1] / len(codes))
