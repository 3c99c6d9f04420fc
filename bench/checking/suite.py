"""Each check raises if a method breaks the contract, and comes with the way to mend that."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.stats import binom
from sklearn.ensemble import ExtraTreesClassifier

from bench.checking.cities import ODD_CITIES, lottery
from bench.city.demo import generate_city
from bench.entrant import ContractError, Entrant
from bench.method import Annotator, Array, CityView, Method, PoiEmbedder, Question, RegionEmbedder, Run
from bench.registry import MethodFile
from bench.runner.fingerprint import PACKAGE, imported_names, source_hashes

LABELS = ("bench.city.model", "bench.city.store", "bench.city.prepare", "bench.shipped.tasks", "bench.task.")
LOTTERY_SIDE, LOTTERY_CLASSES = 16, 4
FALSE_ALARM = 1e-7
NOTHING = np.empty(0, dtype=np.int64)

Ask = Callable[[CityView, Array, int], Array]
"""Gives a method's answer in one role, for a city, the rows to hide in it, and a seed."""


class Check(NamedTuple):
    name: str
    advice: str
    run: Callable[[], object]
    role: str = ""
    """If a role's first check fails, its others would only fail the same way."""


def checks(file: MethodFile, method: Method, device: str = "cpu") -> Iterator[Check]:
    yield Check(
        "imports no labels",
        "Land use, population and hidden categories are the answers. Use only the `city` that you are given.",
        partial(_imports_no_labels, file),
    )
    town = _town()
    hidden = np.arange(0, len(town), 5)
    for role, ask in _roles(method, device).items():
        # An annotator gives vectors only when nothing is hidden.
        rows = NOTHING if role == "POI vectors" and not isinstance(method, PoiEmbedder) else hidden
        yield Check(
            f"{role}: right shape, finite values",
            "Return a 2-D array of finite numbers, in the order of what you were given. Some POIs' "
            "categories are hidden: their code is len(city.categories), and their row of one_hot() is zero.",
            partial(ask, town, rows, 0),
            role,
        )
        yield Check(
            f"{role}: same seed, same result",
            "Seed every generator from run.seed, as in np.random.default_rng(run.seed), "
            "and keep nothing from one call to the next.",
            partial(_repeats, ask, town, rows),
        )
        if len(rows):
            yield Check(
                f"{role}: no hidden category leaks",
                "It remembers an earlier call, in which they were not hidden. "
                "Cache nothing that depends on categories, in memory or on disk.",
                partial(_forgets, ask, role),
            )
        for name, city in ODD_CITIES.items():
            if role != "class scores" or city.categories.known.sum() > 1:
                yield Check(
                    f"{role}: {name}",
                    "Real cities have such cells, districts and folds. Look for a k larger than the number "
                    "of POIs, a division by zero, or a class that no training POI has.",
                    partial(ask, city, np.array([len(city) - 1]) if role == "class scores" else NOTHING, 0),
                )


@cache
def _town() -> CityView:
    return generate_city(500).view


def _roles(method: Method, device: str) -> dict[str, Ask]:
    def entrant(seed: int) -> Entrant:
        return Entrant(method, Run(seed, device))

    def pois(city: CityView, hidden: Array, seed: int) -> Array:
        return entrant(seed).embed_pois(city.hide(hidden))

    def regions(city: CityView, hidden: Array, seed: int) -> Array:
        return entrant(seed).embed_regions(city.hide(hidden), city.grid.regions())

    def scores(city: CityView, hidden: Array, seed: int) -> Array:
        question = Question.about(city.hide(hidden), seed)
        # The classes stay the whole city's, so one of them may have no training POI.
        labels, classes = city.categories.codes[question.train], tuple(city.categories.labels)
        asked = hidden if len(hidden) else np.arange(1)
        question = replace(question, classes=classes, labels=labels, targets=asked)
        return entrant(seed).annotate(city.hide(hidden), question)

    roles: dict[str, Ask] = {}
    if isinstance(method, PoiEmbedder) or not isinstance(method, RegionEmbedder):
        roles["POI vectors"] = pois
    if isinstance(method, RegionEmbedder):
        roles["region vectors"] = regions
    if isinstance(method, Annotator):
        roles["class scores"] = scores
    return roles


def _imports_no_labels(file: MethodFile) -> None:
    for path in source_hashes(file.path, own_file=not file.module, package=file.package):
        if path == file.path or not path.is_relative_to(PACKAGE):
            for name in imported_names(path):
                if f"{name}.".startswith(LABELS):
                    raise ContractError(f"{path.name} imports {name}, which holds or opens labels")


def _repeats(ask: Ask, city: CityView, hidden: Array) -> None:
    first, _, again = (ask(city, hidden, seed) for seed in (0, 1, 0))
    if first.shape != again.shape:
        raise ContractError(f"two runs with seed 0 gave the shapes {first.shape} and {again.shape}")
    if not np.array_equal(first, again):
        raise ContractError(f"two runs with seed 0 differ, by up to {np.abs(first - again).max():.2g}")


def _forgets(ask: Ask, role: str) -> None:
    """A process runs the region tasks, which show every category, and may then run annotation."""
    city = lottery(LOTTERY_SIDE, LOTTERY_CLASSES)
    hidden = np.flatnonzero(np.random.default_rng(0).random(len(city)) < 0.6)
    ask(city, NOTHING, 0)
    answer, truth = ask(city, hidden, 0), city.categories.codes[hidden]
    if role != "class scores":
        answer = answer[hidden if role == "POI vectors" else city.grid.cell_of(city.xy[hidden])]
    forest = ExtraTreesClassifier(30, random_state=0).fit(answer[::2], truth[::2])
    right, asked = int((forest.predict(answer[1::2]) == truth[1::2]).sum()), len(truth[1::2])
    if binom.sf(right - 1, asked, 1 / LOTTERY_CLASSES) < FALSE_ALARM:
        raise ContractError(
            f"its answer gives away {right} of {asked} hidden categories, "
            f"where chance gives {asked // LOTTERY_CLASSES}"
        )
