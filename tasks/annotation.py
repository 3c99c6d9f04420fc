"""Predict a POI's category from its name and place."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from bench.about import AboutTask, Probe, Protocol
from bench.city.model import City
from bench.entrant import Entrant
from bench.errors import NotApplicableError
from bench.method import Array, CityView, Question
from bench.scores import FoldScores, Scores, Test
from bench.splitting import name_groups, stratified_parts
from bench.task import ClassifyingTask, Outcome

from .annotation_bridge import class_scores
from .class_metrics import annotation_metrics, class_details

ABOUT = AboutTask(
    metrics={
        "macro_f1": "higher",
        "accuracy": "higher",
        "mrr": "higher",
        "precision": "higher",
        "recall": "higher",
        "unseen_accuracy": "higher",
    },
    folds=5,
    shares_training=False,
    serves=("annotate",),
)
FOLDS = ABOUT.folds
SMALLEST_CLASS = 50
# For each paper: the tenths to test on, the tenths to validate on, and its test.
PAPERS: dict[str, tuple[int, int, Test]] = {"stpa": (2, 1, "paired-t"), "geodfnet": (2, 3, "wilcoxon")}


class Annotation(ClassifyingTask):
    level: int = Field(3, ge=1, le=3)
    """The category level to predict: 1 is the coarsest. A city with fewer levels uses its finest."""
    paper: Literal["stpa", "geodfnet"] = "stpa"
    """Whose split and test `--protocol paper` follows."""

    def evaluate(self, city: City, entrant: Entrant, protocol: Protocol, probe: Probe) -> Outcome:
        question, truth = self.pose(city, protocol, entrant.run.seed)
        scores = class_scores(entrant, city.view, question, probe)
        predicted, names = scores.argmax(axis=1), pd.Series(city.view.names)
        unseen = ~names[question.targets].isin(names[question.train]).to_numpy()
        metrics = annotation_metrics(truth, scores, unseen)
        fold = entrant.run.seed % FOLDS if protocol == "standard" else entrant.run.seed
        classes = np.array(question.classes)
        predictions = city.pois.iloc[question.targets][["id", "x", "y"]]
        return Outcome(
            Scores(
                pooled=metrics,
                folds=[FoldScores(fold=fold, size=len(truth), metrics=metrics)],
                test="corrected-t" if protocol == "standard" else PAPERS[self.paper][2],
                details=class_details(truth, predicted, question.classes),
            ),
            predictions.assign(fold=fold, truth=classes[truth], prediction=classes[predicted]),
        )

    def class_scores(self, entrant: Entrant, city: CityView, question: Question) -> Array:
        return class_scores(entrant, city, question, "linear")

    def examples(self, city: City) -> tuple[Array, Array, tuple[str, ...]]:
        """The named POIs in classes of 50 or more: their rows, their labels and the classes."""
        categories = city.view.categories.at_level(self.level)
        named = np.array([bool(name.strip()) for name in city.view.names])
        eligible = named & categories.known & city.pois["target"].to_numpy(dtype=bool)
        large = np.flatnonzero(np.bincount(categories.codes[eligible]) >= SMALLEST_CLASS)
        if len(large) < 2:
            raise NotApplicableError(f"it needs two categories with {SMALLEST_CLASS} named POIs each")
        rows, names = np.flatnonzero(eligible & np.isin(categories.codes, large)), categories.labels
        return rows, np.searchsorted(large, categories.codes[rows]), tuple(names[code] for code in large)

    def pose(self, city: City, protocol: Protocol, seed: int) -> tuple[Question, Array]:
        """The question, and its targets' true labels."""
        rows, labels, classes = self.examples(city)
        if protocol == "standard":
            groups = name_groups(city.view.xy[rows], city.view.names[rows])
            tested = stratified_parts(labels, groups, FOLDS, seed=0) == seed % FOLDS
            validation = stratified_parts(labels[~tested], groups[~tested], 10, seed) == 0
        else:
            test_tenths, validation_tenths, _ = PAPERS[self.paper]
            groups = np.arange(len(rows))
            tenth = np.random.default_rng(seed).permutation(len(rows)) % 10
            tested = tenth < test_tenths
            validation = tenth[~tested] < test_tenths + validation_tenths
        if not tested.any() or validation.all():
            raise NotApplicableError("nearly all its POIs share one name and place, so they cannot be split")
        question = Question(
            classes, rows[~tested], labels[~tested], validation, rows[tested], groups[~tested]
        )
        return question, labels[tested]
