"""A city's layers drawn over each other, with a close-up in which a shift between them is plain."""

import numpy as np
import pandas as pd
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from bench.arrays import Array
from bench.city.model import City
from bench.drawing import add_legend, can_draw, class_colours, png_of, polygon_paths
from bench.spatial.grid import Bounds, Grid
from bench.spatial.lines import segments_of

CLOSE_UP_METRES = 2500
MOST_DOTS = 200_000
POI, ROAD, BARRIER = "#b2182b", "#333333", "#2166ac"
# Pale colours first, so that POIs and roads stand out on the commonest land uses.
PALETTE = [3, 9, 17, 13, 11, 15, 19, 2, 8, 16, 12, 10, 14, 18, 4, 0]


def draw_city(city: City) -> bytes:
    """A PNG: the whole city, its busiest part and, if it has one, its population."""
    figure = Figure(figsize=(6.5 * (3 if len(city.population) else 2), 7.4), dpi=120, layout="constrained")
    whole, close, *third = figure.subplots(1, 3 if len(city.population) else 2)
    uses = class_colours(land_uses(city), PALETTE)
    west, south, *_ = busiest = _busiest(city)
    _draw(whole, city, city.info.bounds, uses, weight=0.3)
    _draw(close, city, busiest, uses, weight=1)
    whole.add_patch(Rectangle((west, south), CLOSE_UP_METRES, CLOSE_UP_METRES, fill=False, lw=1.5, zorder=5))
    whole.set_title("The study area")
    close.set_title("Its busiest part" + (": POIs should line the roads" if len(city.roads) else ""))
    for axes in third:
        _population(figure, axes, city)
    _legend(figure, city, uses)
    return png_of(figure)


def land_uses(city: City) -> list[str]:
    """The commonest first."""
    return list(city.land_use["use"].value_counts().index)


def _busiest(city: City) -> Bounds:
    grid = Grid(city.info.bounds, CLOSE_UP_METRES / 2)
    xy = city.pois[["x", "y"]].to_numpy()
    cell = grid.cell_of(xy)
    x, y = np.median(xy[cell == np.bincount(cell).argmax()], axis=0)
    return x - grid.size, y - grid.size, x + grid.size, y + grid.size


def _draw(axes: Axes, city: City, bounds: Bounds, uses: dict[str, Array], weight: float) -> None:
    def seen(layer: pd.DataFrame) -> pd.DataFrame:
        return layer[shapely.intersects(shapely.envelope(layer["geometry"].to_numpy()), shapely.box(*bounds))]

    for use, land in seen(city.land_use).groupby("use"):
        if "area" in land:
            xy = shapely.get_coordinates(land["geometry"].to_numpy())
            axes.scatter(xy[:, 0], xy[:, 1], s=60 * weight**3, color=uses[use], marker="s", lw=0)
        else:
            axes.add_collection(
                PathCollection(polygon_paths(land["geometry"].to_numpy()), facecolors=uses[use], lw=0),
                autolim=False,
            )
    roads = seen(city.roads)
    main = roads["main"].astype(bool)
    for lines, colour, width in (
        (roads[~main], ROAD, 0.5),
        (roads[main], ROAD, 1.8),
        (seen(city.barriers), BARRIER, 1.8),
    ):
        segments = list(segments_of(lines["geometry"].to_numpy()))
        axes.add_collection(
            LineCollection(segments, colors=colour, lw=width * weight, zorder=2), autolim=False
        )
    _dots(axes, city, bounds, weight)


def _dots(axes: Axes, city: City, bounds: Bounds, weight: float) -> None:
    xy = city.pois[["x", "y"]].to_numpy()
    xy = xy[((xy >= bounds[:2]) & (xy <= bounds[2:])).all(axis=1)]
    size = np.clip(100 / np.sqrt(len(xy) + 1), 0.8, 3.5) * np.sqrt(weight)
    axes.plot(*xy[:: len(xy) // MOST_DOTS + 1].T, "o", ms=size, mew=0, color=POI, zorder=3)
    axes.set(xlim=bounds[::2], ylim=bounds[1::2], aspect="equal", xticks=[], yticks=[])
    axes.set_xlabel(f"{(bounds[2] - bounds[0]) / 1000:g} km")


def _population(figure: Figure, axes: Axes, city: City) -> None:
    units = city.population.dropna()
    density = units["people"].to_numpy() / shapely.area(units["geometry"].to_numpy()) * 1e6
    shades = PathCollection(
        polygon_paths(units["geometry"].to_numpy()),
        array=density,
        cmap="YlGnBu",
        norm=PowerNorm(0.5),
        lw=0,
        alpha=0.7,
    )
    axes.add_collection(shades, autolim=False)
    _dots(axes, city, city.info.bounds, weight=0.3)
    axes.set_title("Population: white has no label")
    figure.colorbar(shades, ax=axes, shrink=0.6, label="people per km²")


def _legend(figure: Figure, city: City, uses: dict[str, Array]) -> None:
    marks: list[Line2D | Patch] = [Line2D([], [], marker="o", ls="", color=POI, label="POIs")]
    for layer, colour, label in (
        (city.roads, ROAD, "roads"),
        (city.barriers, BARRIER, "railways and rivers"),
    ):
        marks += [Line2D([], [], color=colour, label=label)] if len(layer) else []
    for number, (use, shade) in enumerate(list(uses.items())[: len(PALETTE)], 1):
        # The summary numbers the classes too, for scripts that no installed font can draw.
        name = use[:24] if can_draw(use) else "(see the summary)"
        marks.append(Patch(color=tuple(shade), label=f"{number} {name}"))
    add_legend(figure, marks, columns=7)
