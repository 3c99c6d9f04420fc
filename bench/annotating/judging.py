"""Has a method classify every POI without seeing its label, fold by fold."""

import logging
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bench.annotating.calibration import Calibration, as_logits
from bench.arrays import Array
from bench.entrant import Entrant
from bench.errors import InputError
from bench.method import CityView, Question
from bench.splitting import name_groups, stratified_parts
from bench.task import ClassifyingTask

log = logging.getLogger(__name__)
FOLDS = 5
SMALLEST_CLASS = 5
MOST_SCORES = 500_000_000
OTHER_FROM, OWN_BELOW = 0.7, 0.05
"""A label is suspect when the confidence in another class reaches the first, and its own chance is small."""
SURE = 0.9


@dataclass(frozen=True)
class Reliability:
    """On the labelled POIs, each classified while its own label was hidden."""

    checked: int
    accuracy: float
    sure_share: float
    """Of them, those with a confidence of 90% or more."""
    sure_accuracy: float | None


def judge(city: CityView, entrant: Entrant, task: ClassifyingTask) -> tuple[pd.DataFrame, Reliability]:
    """One row a POI, with the columns that `annotate` adds."""
    codes, known = city.categories.codes, np.flatnonzero(city.categories.known)
    common = np.flatnonzero(np.bincount(codes[known], minlength=1) >= SMALLEST_CLASS)
    if len(common) < 2:
        raise InputError(
            f"There is too little to learn from: {len(known):,} of {len(city):,} POIs have a category, "
            f"and there are {len(city.categories):,} different ones. It takes two categories of "
            f"{SMALLEST_CLASS} POIs each. Is --category-column right?"
        )
    if len(common) * len(city) > MOST_SCORES:
        raise InputError(
            f"{len(city):,} POIs in {len(common):,} categories pass the limit of {MOST_SCORES:,} scores. "
            "Choose a coarser --level, or a part of the city."
        )
    truth, named = pd.Index(common).get_indexer(codes), city.names != ""
    # A short path was padded by repeating its last level.
    names = np.array([*(" > ".join(dict.fromkeys(path)) for path in city.categories.paths), ""], dtype=object)
    held_out, of_missing = _logits(
        city, entrant, task, truth, tuple(np.array(city.categories.labels)[common].tolist())
    )

    calibration = Calibration.fit(held_out, truth[known], named[known])
    chances = np.empty((len(city), len(common)), dtype=np.float32)
    chances[known] = calibration.chances(held_out)
    chances[~city.categories.known] = sum(map(calibration.chances, of_missing)) / len(of_missing)
    likeliest, confidence = calibration.likeliest(chances, named)

    right, sure = likeliest[:, 0] == truth, confidence[:, 0] >= SURE
    # A category too rare to learn is never the answer, so nothing can be said against it.
    unlikely = (truth >= 0) & (chances[np.arange(len(city)), truth] < OWN_BELOW)
    suspect = unlikely & ~right & (confidence[:, 0] >= OTHER_FROM)
    guesses, confidence = names[common][likeliest], np.floor(confidence * 1000) / 1000
    table = {
        "annotation": np.select([~city.categories.known, suspect], ["filled", "suspect"], "kept"),
        "final_category": np.where(city.categories.known, names[codes], guesses[:, 0]),
        "predicted_category": guesses[:, 0],
        "confidence": confidence[:, 0],
    }
    for rank in range(1, likeliest.shape[1]):
        table |= {f"runner_up_{rank}": guesses[:, rank], f"runner_up_{rank}_confidence": confidence[:, rank]}
    right, sure = right[known], sure[known]
    sure_accuracy = float(right[sure].mean()) if sure.any() else None
    return pd.DataFrame(table), Reliability(
        len(known), float(right.mean()), float(sure.mean()), sure_accuracy
    )


def _logits(
    city: CityView, entrant: Entrant, task: ClassifyingTask, truth: Array, classes: tuple[str, ...]
) -> tuple[Array, list[Array]]:
    """Of the labelled POIs, each from the fold that hid it; and of the others, from every fold."""
    known, missing = (np.flatnonzero(city.categories.known == state) for state in (True, False))
    groups, seed = name_groups(city.xy[known], city.names[known]), entrant.run.seed
    part = stratified_parts(truth[known], groups, FOLDS, seed)
    if len(np.unique(part)) < FOLDS:
        raise InputError("Nearly all the labelled POIs share one name and place, so nothing can be checked.")
    held_out, of_missing = np.empty((len(known), len(classes)), dtype=np.float32), []
    for fold in range(FOLDS):
        log.info("Training %d of %d", fold + 1, FOLDS)
        learn, hidden = (part != fold) & (truth[known] >= 0), known[part == fold]
        labels = truth[known[learn]]
        validation = stratified_parts(labels, groups[learn], 10, seed) == 9
        targets = np.concatenate([hidden, missing])
        question = Question(classes, known[learn], labels, validation, targets, groups[learn])
        logits = as_logits(task.class_scores(entrant, city, question))
        held_out[part == fold] = logits[: len(hidden)]
        of_missing.append(logits[len(hidden) :].copy())
    return held_out, of_missing
