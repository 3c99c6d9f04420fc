"""Each POI's category, and the mix of categories around it."""

import numpy as np

from bench.learn.counting import category_columns
from bench.method import AboutMethod, Array, CityView, PoiEmbedder, Run
from bench.spatial.neighbours import nearest_others

ABOUT = AboutMethod(home=("population", "functional-zone"), paper="", cost=2)


class Starter(PoiEmbedder):
    neighbours: int = 10  # each annotated attribute is a setting: --set neighbours=20

    def embed_pois(self, city: CityView, run: Run) -> Array:
        """One row for each POI. `city` also has `names`, `roads` and `barriers`."""
        own = category_columns(city.categories).astype(np.float32).toarray()
        around = np.zeros_like(own)
        for neighbour in nearest_others(city.xy, self.neighbours).T:
            around += own[neighbour] / self.neighbours
        return np.hstack([own, around])
