"""The TF-IDF of a region's categories, with each region as a document."""

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer

from bench.learn.category_density import UsesCategories
from bench.method import AboutMethod, Array, CityView, Regions, Run

ABOUT = AboutMethod(home=("clustering",), paper="A baseline of the KDE-MGAE paper", cost=1)


class TfIdf(UsesCategories):
    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        return np.asarray(TfidfTransformer().fit_transform(self.counts(city, regions)).toarray())
