"""A region's mix of topics, with each region as a document and its POIs' categories as the words."""

import numpy as np
from pydantic import PositiveInt
from sklearn.decomposition import LatentDirichletAllocation

from bench.learn.category_density import UsesCategories
from bench.method import AboutMethod, Array, CityView, Regions, Run

ABOUT = AboutMethod(
    home=("clustering",), paper="Blei, Ng and Jordan (2003). Latent Dirichlet Allocation", cost=10
)


class Lda(UsesCategories):
    topics: PositiveInt = 10
    epochs: PositiveInt = 20

    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        counts = self.counts(city, regions)
        model = LatentDirichletAllocation(self.topics, max_iter=self.epochs, random_state=run.seed)
        return np.asarray(model.fit(counts[counts.any(axis=1)]).transform(counts))
