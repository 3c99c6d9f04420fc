"""Marginalised stacked denoising autoencoders on the same densities as KDE-MGAE, with no graph.

Depth, noise and penalty are KDE-MGAE's. As in the paper, a vector joins the input and every layer.
"""

import numpy as np
from scipy import sparse

from bench.learn.category_density import UsesDensity
from bench.learn.denoising import Denoising, denoise
from bench.method import AboutMethod, Array, CityView, Regions, Run

ABOUT = AboutMethod(
    home=("clustering",),
    paper="Chen, Xu, Weinberger and Sha (2012). Marginalized Denoising Autoencoders for Domain Adaptation",
    cost=8,
)


class Msda(UsesDensity, Denoising):
    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        layers, alone = [self.density(city, regions)], sparse.eye_array(len(regions), format="csr")
        for _ in range(self.layers):
            layers.append(np.tanh(denoise(layers[-1], alone, self.noise, self.penalty)))
        return np.hstack(layers)
