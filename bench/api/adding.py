"""`add-city`."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import shapely

from bench import registry
from bench.about import Datum
from bench.api import Names
from bench.city.catalog import OwnCity, new_city
from bench.city.info import CityInfo
from bench.city.model import LAYERS, City
from bench.city.own.build import build_city
from bench.city.own.install import install
from bench.city.own.recipe import Recipe, read_recipe
from bench.city.tally import Tally
from bench.report.city_map import draw_city, land_uses
from bench.spatial.grid import CELL_METRES
from bench.text import printable

log = logging.getLogger(__name__)
SHOWN_CATEGORIES = 8


@dataclass(frozen=True)
class Added:
    """What an import made. Print it for the summary."""

    info: CityInfo
    tallies: dict[str, Tally]
    tasks: list[str]
    """Those whose layers the city has."""
    manifest: Path
    map: Path
    summary: str

    def __str__(self) -> str:
        return self.summary


def add_city(
    name: str | Path,
    *,
    pois: Names | None = None,
    osm: str | Path | None = None,
    roads: str | Path | None = None,
    population: str | Path | None = None,
    land_use: str | Path | None = None,
    name_column: str | None = None,
    category_column: str | Sequence[str] | None = None,
    population_column: str | None = None,
    land_use_column: str | None = None,
    datum: Datum | None = None,
    roads_datum: Datum | None = None,
    land_use_datum: Datum | None = None,
    crs: str | None = None,
    encoding: str | None = None,
    bbox: str | Sequence[float] | None = None,
) -> Added:
    """Make a city from files, in place of any earlier one of that name.

    `name` may be a manifest, NAME.toml, whose values the other arguments override.
    """
    arguments = locals()
    given = {key: arguments[key] for key in Recipe.model_fields if arguments[key] is not None}
    manifest = Path(name).expanduser() if str(name).lower().endswith(".toml") else None
    own = new_city(manifest.stem if manifest else str(name))
    recipe = Recipe.of(given).found_in(Path.cwd())
    if manifest:
        recipe = read_recipe(manifest).model_copy(update={key: getattr(recipe, key) for key in given})

    log.info("Reading the files of %s", own.name)
    city, tallies = build_city(own.name, recipe)
    # A manifest that was edited where it lies keeps its comments.
    in_place = manifest and not given and manifest.resolve() == own.manifest_file.resolve()
    text = own.manifest_file.read_bytes() if in_place else recipe.to_toml().encode()
    info = install(own, city, text, draw_city(city))
    tasks = [task.name for task in registry.tasks().values() if not task.about.lacking(info.layers)]
    return Added(info, tallies, tasks, own.manifest_file, own.map_file, _summary(own, city, tallies, tasks))


def _summary(own: OwnCity, city: City, tallies: dict[str, Tally], tasks: list[str]) -> str:
    west, south, east, north = city.info.bounds
    lon, lat = city.lon_lat(city.pois[["x", "y"]].median().to_numpy()[None])[0]
    lines = [
        f"{own.name}: {(east - west) / 1000:g} × {(north - south) / 1000:g} km around longitude {lon:.3f}, "
        f"latitude {lat:.3f} ({city.info.crs}), version {city.info.version}"
    ]
    facts = {"pois": _categories(city), "land_use": _classes(city), "population": _people(city)}
    for name in (name for name in LAYERS if name in tallies):
        tally, title = tallies[name], "POIs" if name == "pois" else name.replace("_", " ").capitalize()
        kept = "" if name == "population" else f", {len(getattr(city, name)):,} kept"
        lines += ["", f"{title}: {tally.read:,} read{kept}"]
        lines += [f"  {count:,} dropped: {reason}" for reason, count in tally.dropped.most_common()]
        lines += [f"  {fact}" for fact in [*facts.get(name, []), *tally.notes]]
    lines += ["", f"Tasks now possible: {', '.join(tasks) or 'none'}"]
    for task in registry.tasks().values():
        if missing := task.about.lacking([layer for layer in LAYERS if len(getattr(city, layer))]):
            lines.append(
                f"  {task.name} needs {' and '.join('--' + layer.replace('_', '-') for layer in missing)}"
            )
    lines += [
        f"Map: {own.map_file}",
        f"Manifest: {own.manifest_file}",
        f"Next: poibench run --task all --city {own.name}",
    ]
    return "\n".join(map(printable, lines))


def _categories(city: City) -> list[str]:
    levels = city.pois.filter(like="category_")
    levels = levels[levels["category_1"] != ""]
    counts = [len(levels.iloc[:, : depth + 1].drop_duplicates()) for depth in range(levels.shape[1])]
    top = levels["category_1"].value_counts()
    shown = [f"{name} {count:,}" for name, count in top.head(SHOWN_CATEGORIES).items()]
    return [
        f"{(city.pois['name'] != '').sum():,} have a name",
        f"categories by level: {' > '.join(f'{count:,}' for count in counts)}",
        f"largest: {', '.join(shown)}",
    ]


def _classes(city: City) -> list[str]:
    uses = [f"{number} {use}" for number, use in enumerate(land_uses(city), 1)]
    return [f"classes: {', '.join(uses)}"] if uses else []


def _people(city: City) -> list[str]:
    units = city.population.dropna()
    if units.empty:
        return []
    areas = shapely.area(units["geometry"].to_numpy())
    kind = "cells of 500 m" if (areas == CELL_METRES**2).all() else "of the source's own, coarser units"
    return [f"{units['people'].sum():,.0f} people in {len(units):,} {kind}"]
