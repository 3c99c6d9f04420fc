"""The map of the zones, and the curves behind their number."""

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from bench.city.view import CityView
from bench.drawing import add_legend, can_draw, fonts, polygon_paths
from bench.spatial.lines import segments_of
from bench.zoning.finding import Zoning

COLOURS = colormaps["tab20"]([6, 2, 0, 4, 8, 16, 18, 10, 12, 15, 7, 3, 1, 5, 9, 17, 19, 11, 13, 14])


def draw_map(city: CityView, zoning: Zoning, title: str) -> Figure:
    figure = Figure(figsize=(10, 10 + len(zoning.names) / 8), dpi=130, layout="constrained")
    axes, (west, south, east, north) = figure.subplots(), city.bounds
    shapes = PathCollection(
        polygon_paths(zoning.units.shapes), facecolors=COLOURS[zoning.zone - 1], edgecolors="white", lw=0.15
    )
    axes.add_collection(shapes)
    lines = segments_of(np.concatenate([city.roads[city.main_road], city.barriers]))
    axes.add_collection(LineCollection(list(lines), colors="#222222", lw=0.4))
    axes.set(xlim=(west, east), ylim=(south, north), aspect="equal", xticks=[], yticks=[])
    axes.set_xlabel(
        f"{(east - west) / 1000:g} km" + (". Lines: main roads, railways, rivers" if len(lines) else "")
    )
    axes.set_title(title if can_draw(title) else "Functional zones", parse_math=False, family=fonts())
    square_km = np.bincount(zoning.zone, zoning.units.areas) / 1e6
    marks = [
        Patch(
            color=tuple(COLOURS[zone - 1]),
            label=f"{zone}. {name[:60] if can_draw(name) else '(see the table)'}: {square_km[zone]:,.0f} km²",
        )
        for zone, name in zoning.names.items()
    ]
    add_legend(figure, marks, columns=2)
    return figure


def draw_curves(zoning: Zoning) -> Figure:
    figure = Figure(figsize=(10, 3.8), dpi=130, layout="constrained")
    ks = [clusters.k for clusters in zoning.tried]
    curves = {
        "Sum of squared errors": [clusters.sse for clusters in zoning.tried],
        "Silhouette": [clusters.silhouette for clusters in zoning.tried],
    }
    for axes, (title, values) in zip(figure.subplots(1, 2), curves.items(), strict=True):
        axes.plot(ks, np.array(values, dtype=float), "o-", ms=4)
        axes.axvline(zoning.k, color="#b2182b", ls="--", label=f"{zoning.k} zones")
        axes.set(title=title, xlabel="number of zones", xticks=ks[::2])
        axes.legend(frameon=False)
    return figure
