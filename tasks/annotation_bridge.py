"""Gets class scores from a method of any role, with the targets' categories taken out first."""

import numpy as np

from bench.about import Probe
from bench.entrant import Entrant
from bench.method import Annotator, Array, CityView, PoiEmbedder, Question
from bench.splitting import stratified_parts

from .folds import INNER_FOLDS, Split
from .probes import predict


def class_scores(entrant: Entrant, city: CityView, question: Question, probe: Probe) -> Array:
    """One row a target."""
    if isinstance(entrant.method, Annotator):
        return entrant.annotate(city.hide(question.targets), question)

    # A vector must not hold its own POI's label, so the probe learns from POIs that are hidden too.
    groups = question.train if question.groups is None else question.groups
    quarter = stratified_parts(question.labels, groups, 4, entrant.run.seed) == 0
    labels, rows = question.labels[quarter], np.concatenate([question.train[quarter], question.targets])
    if isinstance(entrant.method, PoiEmbedder):
        vectors = entrant.embed_pois(city.hide(rows))[rows]
    else:
        vectors = entrant.embed_regions(city.hide(rows), city.grid.regions())[
            city.grid.cell_of(city.xy[rows])
        ]

    part = stratified_parts(labels, groups[quarter], INNER_FOLDS, entrant.run.seed)
    inner = [(np.flatnonzero(part != index), np.flatnonzero(part == index)) for index in range(INNER_FOLDS)]
    truth = np.zeros((len(rows), len(question.classes)))
    truth[np.arange(len(labels)), labels] = 1
    split = Split(0, np.arange(len(labels)), np.arange(len(labels), len(rows)), inner)
    return predict(probe, vectors, truth, split, entrant.run)
