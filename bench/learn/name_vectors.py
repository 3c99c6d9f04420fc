"""Pretrained vectors of POI names."""

import numpy as np

from bench.learn.text import TextModel, encode
from bench.method import Array, CityView, Method

HASHED_WIDTH = 384


class UsesNameVectors(Method):
    name_model: TextModel = "minilm"
    """Stands in for the STPA paper's Tencent vectors. A synthetic city always uses `hashed`."""

    def name_vectors(self, city: CityView, device: str) -> Array:
        """One row a POI, centred on the named POIs' mean and scaled to unit length."""
        vectors = encode(
            city.names.tolist(), "hashed" if city.synthetic else self.name_model, device, HASHED_WIDTH
        )
        named = city.names != ""
        vectors -= vectors[named].sum(axis=0) / max(int(named.sum()), 1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
        return vectors
