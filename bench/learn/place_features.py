"""Features of a POI's surroundings. None of them counts the categories of the POI's own group."""

from collections.abc import Iterator

import numpy as np
import torch
import torch.nn.functional as F
from pydantic import Field, PositiveFloat, PositiveInt
from scipy import sparse
from sklearn.preprocessing import normalize
from torch import Tensor, nn

from bench.learn.training import Training
from bench.method import Array, CityView, Method, Question, Run
from bench.spatial.grid import Grid
from bench.spatial.neighbours import nearest_others

BATCH_POIS = 256
HIDDEN = 256
PARTS = 3


class UsesGridFeatures(Method):
    cell_sizes: tuple[PositiveFloat, ...] = Field((100, 250, 500, 1000), min_length=1)
    """In metres."""

    def grid_features(self, city: CityView, question: Question) -> sparse.csr_array:
        """At each scale, the TF-IDF of the other POIs' categories in the POI's cell."""
        own, group, scales = city.categories.one_hot(), question.group_of(len(city)), []

        def totals(key: Array) -> tuple[sparse.csr_array, Array]:
            part = np.unique(key, return_inverse=True)[1]
            return sparse.csr_array((np.ones(len(city)), (part, np.arange(len(city))))) @ own, part

        for size in self.cell_sizes:
            counts, cell = totals(Grid(city.bounds, size).cell_of(city.xy))
            namesakes, part = totals(cell * len(city) + group)
            rarity = np.log((1 + counts.shape[0]) / (1 + (counts > 0).sum(axis=0))) + 1
            scales.append(normalize((counts[cell] - namesakes[part]).log1p() @ sparse.diags_array(rarity)))
        return sparse.hstack(scales, "csr") / np.sqrt(len(scales))


class UsesGps2Vec(Method, Training):
    lattice: PositiveInt = 20
    """The GPS encoding's cells along each side of the city."""
    neighbours: PositiveInt = 20
    """The network learns the categories of this many nearest POIs."""
    epochs: PositiveInt = 12

    def gps2vec_features(self, city: CityView, question: Question, run: Run) -> Array:
        """The mix of categories that a network predicts from a soft grid encoding of the place.

        A network learns a POI's label from its neighbours' targets, so each third of the POIs is described
        by one that never saw that third's labels.
        """
        part = np.random.default_rng(run.seed).permutation(len(city))[question.group_of(len(city))] % PARTS
        features = np.zeros((len(city), len(city.categories)), dtype=np.float32)
        for rows in (np.flatnonzero(part == index) for index in np.unique(part)):
            codes = city.categories.codes.copy()
            codes[rows] = len(city.categories)
            features[rows] = self._predicted_mix(city, codes, rows, run)
        return features

    def _predicted_mix(self, city: CityView, known: Array, asked: Array, run: Run) -> Array:
        near = known[nearest_others(city.xy, self.neighbours)]
        codes = torch.as_tensor(near, device=run.device)
        cells = (city.xy - city.bounds[:2]) / np.subtract(city.bounds[2:], city.bounds[:2]) * self.lattice
        places = torch.as_tensor(cells, dtype=torch.float32, device=run.device)
        centres = torch.cartesian_prod(*[torch.arange(self.lattice, device=run.device) + 0.5] * 2)
        layers = nn.Linear(len(centres), HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU()
        network = nn.Sequential(*layers, nn.Linear(HIDDEN, len(city.categories))).to(run.device)

        def log_mix(places: Tensor) -> Tensor:
            return F.log_softmax(network(torch.cdist(places, centres).neg_().exp_()), dim=1)

        def losses() -> Iterator[Tensor]:
            for rows in torch.randperm(len(city), device=run.device).split(BATCH_POIS):
                # The padding is the column of hidden neighbours, which count for nothing.
                yield -F.pad(log_mix(places[rows]), (0, 1)).gather(1, codes[rows]).sum() / BATCH_POIS

        self.fit(network, losses, run)
        with torch.no_grad():  # square roots of shares have unit length
            return torch.cat([(log_mix(part) / 2).exp().cpu() for part in places[asked].split(8192)]).numpy()
