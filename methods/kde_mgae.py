"""KDE-MGAE: category densities that stop at barriers, through a marginalised graph autoencoder."""

import numpy as np
from pydantic import Field
from scipy import sparse

from bench.learn.category_density import UsesDensity
from bench.learn.denoising import Denoising, denoise
from bench.method import AboutMethod, Array, CityView, Regions, Run
from bench.spatial.parcels import facing_pairs

ABOUT = AboutMethod(
    home=("clustering",),
    paper="Identification of Urban Functional Zones Based on POI Density and Marginalized Graph Autoencoder",
    cost=8,
    default_for=("zones",),
)


class KdeMgae(UsesDensity, Denoising):
    thinning: float = Field(0, ge=0, lt=1)
    """The share of POIs to leave out at random, for the paper's study of sparse data."""

    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        pairs, size = facing_pairs(regions), len(regions)
        links = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), (size, size))
        links = links + links.T + sparse.eye_array(size)
        scale = sparse.diags_array(links.sum(axis=1) ** -0.5)
        left_out = np.flatnonzero(np.random.default_rng(run.seed).random(len(city)) < self.thinning)
        vectors = self.density(city.hide(left_out), regions)
        for _ in range(self.layers):
            vectors = denoise(vectors, scale @ links @ scale, self.noise, self.penalty)
        return vectors
