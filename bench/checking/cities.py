"""Small cities of the kinds that break methods."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike

from bench.city.view import Categories, CategoryPath, CityView
from bench.spatial.grid import CELL_METRES, Bounds

ROAD = [shapely.LineString([(0, 50), (400, 50)])]
ODD_NAMES = ["", "x", "NA", "None", "7", "🍜", "长" * 500]


def view_of(
    xy: ArrayLike,
    roads: Sequence[shapely.LineString] = (),
    names: Sequence[str] = (),
    paths: Sequence[CategoryPath | None] = (),
    bounds: Bounds = (0, 0, 1000, 1000),
) -> CityView:
    """Unless they are given, two names and two categories take turns."""
    xy = np.array(xy, dtype=float)
    return CityView(
        bounds=bounds,
        xy=xy,
        names=np.array(names or [f"place {index % 2}" for index in range(len(xy))], dtype=object),
        categories=Categories.of(paths or [("shop", f"kind {index % 2}") for index in range(len(xy))]),
        roads=np.array(roads, dtype=object),
        main_road=np.zeros(len(roads), dtype=bool),
        barriers=np.array([], dtype=object),
        synthetic=True,
    )


ODD_CITIES = {
    "one POI": view_of([(10, 10)]),
    "two POIs": view_of([(10, 10), (20, 20)]),
    "each POI alone in its cell": view_of([(10, 10), (900, 900)]),
    "POIs in a straight line": view_of([(i, i) for i in range(1, 9)], ROAD),
    "40 POIs at one place, and a lone last one": view_of([(100, 100)] * 40 + [(900, 900)], ROAD),
    "names that are empty, emoji or 500 long": view_of(
        [(10 * i, 7 * i % 30) for i in range(14)], ROAD, ODD_NAMES * 2
    ),
    "a POI without a category": view_of([(9, 1), (2, 8), (30, 30)], paths=[("a",), None, ("b",)]),
}


def lottery(side: int, classes: int) -> CityView:
    """One POI a cell. Categories are drawn by lot, so no name or neighbour says anything of them."""
    rng = np.random.default_rng()  # new each time, so that what a method kept of an earlier check is no use
    xy = (np.indices((side, side)).reshape(2, -1).T + rng.uniform(0.2, 0.8, (side**2, 2))) * CELL_METRES
    return view_of(
        xy,
        names=[f"{number:x}" for number in rng.integers(2**32, size=len(xy))],
        paths=[(f"kind {code}",) for code in rng.permutation(len(xy)) % classes],
        bounds=(0, 0, side * CELL_METRES, side * CELL_METRES),
    )
