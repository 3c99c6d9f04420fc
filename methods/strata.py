"""Categories and streets at several distances under one kernel; for annotation, stacked evidence."""

from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances

from bench.learn.counting import broad_categories, common_categories
from bench.learn.kernels import Scaler, kernel_map
from bench.learn.name_grams import name_grams
from bench.learn.name_vectors import UsesNameVectors
from bench.learn.neighbour_votes import category_mixes, neighbour_weights, votes
from bench.learn.stacking import discriminant, stack
from bench.learn.streets import Streets
from bench.learn.svm import screened_margins
from bench.learn.training import Training
from bench.method import (
    AboutMethod,
    Annotation,
    Annotator,
    Array,
    CityView,
    PoiEmbedder,
    Question,
    RegionEmbedder,
    Regions,
    Run,
)
from bench.spatial.fields import Places
from bench.splitting import name_groups, stratified_parts

ABOUT = AboutMethod(
    home=("population", "functional-zone", "annotation", "clustering"),
    paper="The poibench project's own method",
    cost=15,
    default_for=("embed", "annotate", "predict"),
    developed_on=("beijing",),
    disclosure="Its design was guided by scores in Beijing, Nanjing, Las Palmas and the demo city. "
    "Singapore and New York were each scored once, after it was frozen.",
)
SCALES = (125, 250, 500, 1000, 2000, 4000)
SETTLED_METRES, POSITION_METRES = 1000, 4000
BROADEST, COMPONENTS = 24, 16
FAINT = 1e-3
FOLDS, ENOUGH_HELD_OUT, SVM_COST = 5, 30_000, 0.7


class Strata(PoiEmbedder, RegionEmbedder, Annotator, UsesNameVectors, Training):
    without: tuple[Literal["pois", "streets", "position", "name-vectors", "neighbours"], ...] = ()
    """Parts to leave out, for an ablation. The last two are annotation's."""
    dimension: int = Field(384, ge=2)
    epochs: PositiveInt = 12
    learning_rate: PositiveFloat = 0.01
    anneal: bool = True

    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        """K-means takes a vector as it is and a probe standardises it, so the probe's part is made faint."""
        own = regions.total(city.xy, common_categories(city))
        for_clusters, for_probes = self.describe(city, Places.over(regions, city.bounds), own, run)
        return np.hstack([*for_clusters, FAINT * for_probes])

    def embed_pois(self, city: CityView, run: Run) -> Array:
        own = common_categories(city).astype(np.float32).toarray()
        return self.describe(city, Places.at(city.xy, city.bounds), own, run)[1]

    def describe(self, city: CityView, places: Places, own: Array, run: Run) -> tuple[list[Array], Array]:
        """Each place as a few numbers that part its zones, and as many that a linear probe can bend."""
        remoteness = places.log_distance(city.xy, (1, 4, 16))
        scaler = Scaler(np.flatnonzero(remoteness[:, 0] <= max(np.log(SETTLED_METRES), remoteness.min())))
        zones, likeness = Stratum([], [])
        amounts, activity = np.zeros((len(own), 1)), np.ones((len(own), 1))
        if "pois" not in self.without:
            (zones, likeness), amounts, activity = poi_stratum(city, places, own, remoteness, scaler)
        if "streets" not in self.without:
            streets = street_stratum(Streets.of(city, places), scaler)
            zones, likeness = zones + streets.zones, likeness + streets.likeness
        features = scaler.join(amounts[:, :0], *likeness)
        position = (places.mean @ places.samples - city.bounds[:2]) * ("position" not in self.without)

        def kernel(some: Array, others: Array) -> Array:
            alike = np.exp(-0.5 * euclidean_distances(features[some], features[others])) if likeness else 0
            metres = euclidean_distances(position[some], position[others]).astype(np.float32)
            scaled = 0.5 * np.exp(-metres / POSITION_METRES) + 0.3 * amounts[some] @ amounts[others].T
            # Where there is more of everything, there is more to differ by.
            return np.asarray(alike + activity[some] * activity[others].T * scaled)

        return zones, kernel_map(kernel, len(own), scaler.usual, self.dimension, run.seed)

    def annotate(self, city: CityView, question: Question, run: Run) -> Annotation:
        train, labels, classes = question.train, question.labels, len(question.classes)
        grams = name_grams(city.names)
        nearby = [] if "neighbours" in self.without else neighbour_weights(city, question)
        views = [] if "name-vectors" in self.without else [self.name_vectors(city, run.device)]
        views += [category_mixes(city, nearby)] if nearby else []
        vectors = partial(sparse.hstack, [grams, *views])

        def verdicts(learn: Array, asked: Array) -> Array:
            known, taught = train[learn], labels[learn]
            margins = screened_margins(grams[known], taught, grams[asked], classes, SVM_COST, run.seed)
            others = [discriminant(view[known], taught, view[asked], classes) for view in views]
            return np.stack([margins.clip(min=-2), *others], dtype=np.float32)

        part = stratified_parts(labels, name_groups(city.xy[train], city.names[train]), FOLDS, run.seed)
        if not (len(question.targets) and part.any()):
            return Annotation(np.zeros((len(question.targets), classes)), vectors)
        folds = [part == fold for fold in np.unique(part)[: 1 + ENOUGH_HELD_OUT * FOLDS // len(train)]]
        passes = [*((~fold, train[fold]) for fold in folds), (part >= 0, question.targets)]
        margins, *others = np.concatenate([verdicts(learn, asked) for learn, asked in passes], axis=1)
        held_out = np.concatenate([np.flatnonzero(fold) for fold in folds])
        rows = np.concatenate([train[held_out], question.targets])

        evidence = [margins, margins - margins.max(axis=1, keepdims=True), *others]
        evidence += [
            np.log1p(np.bincount(labels, minlength=classes)),
            *votes(city, question, nearby[1:], rows),
        ]
        evidence += np.hsplit(
            np.array([(np.log1p(len(name)), name.isascii()) for name in city.names[rows]]), 2
        )
        return Annotation(stack(self, margins + 0.2 * sum(others), evidence, labels[held_out], run), vectors)


class Stratum(NamedTuple):
    """Weighted blocks of features: for k-means, and for the kernel's distance."""

    zones: list[Array]
    likeness: list[Array]


def poi_stratum(
    city: CityView, places: Places, own: Array, remoteness: Array, scaler: Scaler
) -> tuple[Stratum, Array, Array]:
    """Also the plain amounts of each category, and one number for how busy each place is."""
    join, even, narrow = scaler.join, scaler.even, partial(scaler.join, keep=COMPONENTS)
    categories, crowds, counts, roots, shares = common_categories(city), [], [], [], []
    for scale in SCALES:
        density = places.density(city.xy, categories, scale)
        found = density * (2 * np.pi * scale**2 / 1e6 + 0.1)
        crowds.append(density[:, -1:])
        counts.append(narrow(np.log1p(found)))
        roots.append(narrow(np.sqrt(found)))
        shares.append(narrow(np.sqrt(found / (found[:, -1:] + 2))))
    broad = broad_categories(city.categories)
    broadest = np.argsort(-np.bincount(broad.codes[broad.known], minlength=1), kind="stable")[:BROADEST]
    reach = join(*(places.log_distance(city.xy[broad.codes == code]) for code in broadest))
    crowding, own = even(np.log1p(np.hstack(crowds))), narrow(np.log1p(own))

    zones = [join(*shares[:3], keep=12), 0.4 * join(even(remoteness).sum(axis=1, keepdims=True))]
    likeness = [join(*shares), reach, even(remoteness), 0.7 * join(*counts), 0.5 * crowding, 0.5 * own]
    amounts = join(join(*counts[1:5]), join(*roots[1:5]), 0.7 * own, 0.5 * crowding)
    activity = (crowds[1] + 1) ** 0.25 + (crowds[3] + 1) ** 0.25
    return Stratum(zones, likeness), amounts, activity / np.sqrt(np.square(activity[scaler.usual]).mean())


def street_stratum(streets: Streets, scaler: Scaler) -> Stratum:
    even, distances = scaler.even, streets.log_distances()
    close, *patterns = (streets.pattern(scale) for scale in (60, *SCALES))
    # Land beside highways, railways and rivers, in odd shapes and off the street grid, is seldom built on.
    beside = np.hypot(*close[:, 1:3].T), -distances[:, 1:].min(axis=1).clip(max=np.log(400))
    orderly = np.hypot(*close[:, -2:].T) + np.hypot(*patterns[1][:, -2:].T), streets.shape[:, 1]
    leftover = scaler.join(even(np.column_stack([*beside, *orderly])) @ [[1], [1], [-1], [-1]])
    return Stratum([0.6 * leftover], [even(*patterns), 0.7 * even(distances), 0.7 * even(streets.shape)])
