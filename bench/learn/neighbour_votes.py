"""What a POI's nearest neighbours say of its category, weighted by distance."""

import numpy as np
from scipy import sparse

from bench.learn.counting import common_categories
from bench.method import Array, CityView, Question
from bench.spatial.neighbours import nearest_others
from bench.splitting import SAME_PLACE_METRES

NEIGHBOURS, NEIGHBOUR_SCALES = 40, (15, 60, 250)


def neighbour_weights(city: CityView, question: Question) -> list[sparse.csr_array]:
    """At each scale. A POI's namesakes nearby are left out, since a target's are hidden with it."""
    near = nearest_others(city.xy, NEIGHBOURS)
    metres = np.hypot(*(axis[near] - axis[:, None] for axis in city.xy.T)).astype(np.float32)
    name = np.unique(city.names, return_inverse=True)[1]
    asked = np.isin(np.arange(len(city)), np.append(question.train, question.targets)) & (city.names != "")
    metres[(name[near] == name[:, None]) & asked[near] & (metres <= SAME_PLACE_METRES)] = np.inf
    layout, shape = (near.ravel(), near.shape[1] * np.arange(len(city) + 1)), (len(city), len(city))
    return [sparse.csr_array((np.exp(-metres / scale).ravel(), *layout), shape) for scale in NEIGHBOUR_SCALES]


def category_mixes(city: CityView, nearby: list[sparse.csr_array]) -> Array:
    categories = common_categories(city).astype(np.float32)
    totals = [(weights @ categories).toarray() for weights in nearby]
    return np.hstack([np.sqrt(total / (total[:, -1:] + 0.5)) for total in totals])


def votes(city: CityView, question: Question, nearby: list[sparse.csr_array], rows: Array) -> list[Array]:
    """The neighbours of each class, and in all. POIs outside the question, such as unnamed ones, vote too."""
    pairs = city.categories.codes[question.train], question.labels
    class_of = sparse.csr_array(
        (np.ones(len(pairs[0])), pairs), (len(city.categories), len(question.classes))
    )
    ballots = (city.categories.one_hot() @ class_of.sign()).astype(np.float32)
    by_class = [np.sqrt((weights[rows] @ ballots).toarray()) for weights in nearby]
    return by_class + [np.log1p(weights[rows].sum(axis=1))[:, None] for weights in nearby]
