"""Who is held out. Folds depend on the city alone, never on the method."""

from dataclasses import dataclass

import numpy as np

from bench.arrays import Array
from bench.errors import NotApplicableError

FOLDS = 10
INNER_FOLDS = 3
BLOCK_METRES = 4000.0
FEWEST_BLOCKS = 30


@dataclass(frozen=True)
class Split:
    """Row numbers. `inner` holds (fit, check) pairs within `train`, for a probe to choose its settings."""

    fold: int
    train: Array
    test: Array
    inner: list[tuple[Array, Array]]


def block_folds(xy: Array) -> Array:
    """Deal square blocks into ten folds of like size, and return each place's fold."""
    if len(np.unique(xy.round(), axis=0)) < FEWEST_BLOCKS:
        raise NotApplicableError(f"it has {len(xy)} labelled units, and block folds need {FEWEST_BLOCKS}")
    # The half metre keeps a regular lattice of places off the borders, where rounding would decide.
    offsets, side = xy - xy.min(axis=0) + 0.5, BLOCK_METRES
    while (block := np.unique(offsets // side, axis=0, return_inverse=True)[1]).max() + 1 < FEWEST_BLOCKS:
        side *= 0.9
    return deal(block, FOLDS)


def deal(group: Array, folds: int) -> Array:
    """Give each group, largest first and otherwise at random, to the fold that is smallest so far."""
    sizes, loads = np.bincount(group), np.zeros(folds)
    shuffled = np.random.default_rng(0).permutation(len(sizes))
    fold_of = np.empty(len(sizes), dtype=np.int64)
    for index in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of[index] = loads.argmin()
        loads[fold_of[index]] += sizes[index]
    return np.asarray(fold_of[group])


def block_splits(xy: Array) -> list[Split]:
    fold = block_folds(xy)
    return [_split(fold, held_out) for held_out in range(FOLDS)]


def final_split(xy: Array) -> Split:
    """One that trains on every unit."""
    return _split(block_folds(xy), FOLDS)


def _split(fold: Array, held_out: int) -> Split:
    train = np.flatnonzero(fold != held_out)
    part = (fold[train] - held_out) % FOLDS % INNER_FOLDS
    inner = [(train[part != index], train[part == index]) for index in range(INNER_FOLDS)]
    return Split(held_out, train, np.flatnonzero(fold == held_out), inner)


def random_split(units: int, seed: int) -> Split:
    """The MaskPOI paper's 80/10/10. The validation tenth chooses settings, and is not trained on."""
    if units < FEWEST_BLOCKS:
        raise NotApplicableError(f"it has {units} labelled units, and the split needs {FEWEST_BLOCKS}")
    tenth = round(units / 10)
    test, check, train = np.split(np.random.default_rng(seed).permutation(units), [tenth, 2 * tenth])
    return Split(seed, train, np.sort(test), [(train, check)])
