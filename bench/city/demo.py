"""A synthetic city of any size, with planted zones that shape its POIs and its population."""

from itertools import product

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from bench.arrays import Array
from bench.city.info import CityInfo
from bench.city.model import City, assemble
from bench.spatial.grid import CELL_METRES, Grid

THEMES = ("homes", "food", "shops", "works", "schools", "health", "leisure", "transit")
# For each zone: relative POI density, people per km², and the weight of each theme.
ZONES = {
    "residential": (1.0, 16000, (14, 2, 1, 0.2, 1, 1, 0.3, 1)),
    "commercial": (1.8, 8000, (0.5, 8, 10, 0.5, 0.3, 0.5, 0.5, 1)),
    "industrial": (0.8, 2000, (0.3, 1, 0.5, 14, 0.2, 0.2, 0.2, 3)),
    "public": (1.0, 5000, (0.5, 1, 0.5, 0.2, 10, 7, 0.5, 1)),
    "green": (0.6, 500, (0.3, 1, 0.3, 0.2, 0.3, 0.2, 14, 1)),
}
BLOCK_METRES = 250.0
DISTRICT_METRES = 1600.0
MOST_CATEGORIES = 587
ORIGIN = np.array([400_000.0, 4_000_000.0])
SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]


def generate_city(pois: int, *, categories: int | None = None, seed: int = 0) -> City:
    """The city spreads to 8 km, then fills up to 470 POIs per km², then spreads again."""
    rng = np.random.default_rng(seed)
    kilometres = max(3, min(8, np.sqrt(pois / 45)), np.sqrt(pois / 470))
    side = round(kilometres * 1000 / CELL_METRES) * CELL_METRES
    info = CityInfo(name="demo", crs="EPSG:32650", bounds=(*ORIGIN, *(ORIGIN + side)), synthetic=True)

    junctions = _junctions(side, rng)
    rings = np.stack([junctions[:-1, :-1], junctions[1:, :-1], junctions[1:, 1:], junctions[:-1, 1:]], axis=2)
    rings = rings.reshape(-1, 4, 2)
    zone = _zones(rings.mean(axis=1), side, rng)
    streets = np.concatenate([junctions, junctions.transpose(1, 0, 2)])
    land_use = pd.DataFrame({"geometry": shapely.polygons(rings), "use": np.array(list(ZONES))[zone]})
    across = np.linspace(0, side, int(side / 100) + 1)
    river = ORIGIN + np.column_stack([across, side * (0.4 + 0.08 * np.sin(across / 900))])
    return assemble(
        info,
        _pois(pois, categories or int(np.clip(pois // 150, 16, MOST_CATEGORIES)), rings, zone, rng),
        roads=pd.DataFrame(
            {
                "geometry": shapely.linestrings(streets),
                "main": np.arange(len(streets)) % len(junctions) % 8 == 4,
            }
        ),
        barriers=pd.DataFrame({"geometry": [shapely.linestrings(river)]}),
        land_use=land_use[rng.random(len(land_use)) < 0.9],
        population=_population(Grid(info.bounds), rings.mean(axis=1), zone, rng),
    )


def _junctions(side: float, rng: np.random.Generator) -> Array:
    ticks = np.arange(0, side + 1, BLOCK_METRES)
    lattice = np.stack(np.meshgrid(ticks, ticks, indexing="ij"), axis=-1)
    lattice[1:-1, 1:-1] += rng.uniform(-50, 50, lattice[1:-1, 1:-1].shape)
    return np.asarray(ORIGIN + lattice)


def _zones(blocks: Array, side: float, rng: np.random.Generator) -> Array:
    districts = max(len(ZONES), round((side / DISTRICT_METRES) ** 2))
    seats = rng.choice(blocks, districts, replace=False)
    return np.asarray(KDTree(seats).query(blocks)[1] % len(ZONES))


def _words(count: int, syllables: int, rng: np.random.Generator) -> Array:
    return np.asarray(
        np.array(SYLLABLES, dtype=object)[rng.integers(len(SYLLABLES), size=(count, syllables))].sum(1)
    )


def _pois(count: int, categories: int, rings: Array, zone: Array, rng: np.random.Generator) -> pd.DataFrame:
    density, _, mixes = (np.array(column) for column in zip(*ZONES.values(), strict=True))
    block = rng.choice(len(rings), count, p=density[zone] / density[zone].sum())
    u, v = rng.uniform(0.05, 0.95, (2, count))
    xy = np.einsum("kn,nkd->nd", [(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], rings[block])

    rank, theme = np.divmod(np.arange(categories), len(THEMES))
    groups, leaves = (
        _words(categories, 3, rng)[rank // 3 * 3 * len(THEMES) + theme],
        _words(categories, 4, rng),
    )
    category = np.empty(count, dtype=np.int64)
    for kind, mix in enumerate(mixes):
        inside = zone[block] == kind
        weight = mix[theme] / (rank + 2)
        category[inside] = rng.choice(categories, inside.sum(), p=weight / weight.sum())
    category[: min(count, categories)] = np.arange(min(count, categories))

    # Most names give the category away, some only its parent, and some nothing.
    clues = np.stack([leaves[category], groups[category], _words(count, 2, rng)])
    names = _words(count, 2, rng) + " " + clues[rng.choice(3, count, p=[0.7, 0.15, 0.15]), np.arange(count)]
    return pd.DataFrame(
        {
            "id": rng.permutation(count).astype(str),
            "x": xy[:, 0],
            "y": xy[:, 1],
            "name": np.where(rng.random(count) < 0.05, "", names),
            "category_1": np.array(THEMES)[theme[category]],
            "category_2": groups[category],
            "category_3": leaves[category],
            "target": True,
        }
    )


def _population(grid: Grid, blocks: Array, zone: Array, rng: np.random.Generator) -> pd.DataFrame:
    per_km2 = np.array([people for _, people, _ in ZONES.values()])[zone]
    residents = per_km2 * (BLOCK_METRES / 1000) ** 2 * rng.lognormal(0, 0.3, len(blocks))
    people = np.bincount(grid.cell_of(blocks), residents, len(grid))
    return pd.DataFrame({"geometry": grid.regions().shapes, "people": people})
