"""Maps of truth, prediction and error."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection
from matplotlib.colors import CenteredNorm, Normalize, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from scipy.spatial import KDTree

from bench.arrays import Array
from bench.drawing import add_legend, class_colours, plain_text, png_of, polygon_paths

PANEL_INCHES = 4.4
PALETTE = [2, 6, 8, 10, 12, 16, 18, 0, 3, 7, 9, 11, 13, 17, 19]
OTHER, RIGHT, WRONG = (0.6, 0.6, 0.6, 1), "#d9d9d9", "#c1272d"
MOST_DOTS = 60_000


def draw_answers(
    title: str,
    places: Array,
    answers: pd.DataFrame,
    key: Sequence[str] | str,
    everywhere: tuple[Array, Array] | None = None,
) -> bytes:
    """A PNG of held-out `answers`. Other places and their predictions may take the middle map.

    Places are polygons, or rows of x and y. Answers are class names, or numbers or shares whose `key` is
    their unit or their classes.
    """
    truth, held_out = (np.array(answers[column].tolist()) for column in ("truth", "prediction"))
    all_places, predicted = everywhere or (places, held_out)
    with plain_text():
        figure = Figure(figsize=(3 * PANEL_INCHES, PANEL_INCHES + 1.6), dpi=100, layout="constrained")
        left, middle, right = figure.subplots(1, 3, sharex=True, sharey=True)
        if truth.ndim == 1 and truth.dtype.kind == "f":
            scale = {"cmap": "YlGnBu", "norm": PowerNorm(0.7, 0, np.quantile(truth, 0.99) or 1)}
            _paint(left, places, array=truth, **scale)
            _bar(figure, _paint(middle, all_places, array=predicted, **scale), [left, middle], str(key))
            error = held_out - truth
            spread = CenteredNorm(halfrange=np.quantile(np.abs(error), 0.98) or 1)
            shades = _paint(right, places, array=error, cmap="RdBu_r", norm=spread)
            _bar(figure, shades, [right], "prediction − truth")
        else:
            if truth.ndim == 2:
                error = np.abs(held_out - truth).sum(axis=1) / 2
                shades = _paint(right, places, array=error, cmap="OrRd", norm=Normalize(0, 1))
                _bar(figure, shades, [right], "share of the area that is misjudged")
                truth, predicted = (np.array(key)[shares.argmax(axis=1)] for shares in (truth, predicted))
                left.set_xlabel("the largest share")
            else:
                _paint(right, places, facecolors=np.where(held_out == truth, RIGHT, WRONG))
                right.set_xlabel("red is wrong")
            commonest = pd.Series(truth).value_counts().index[: len(PALETTE)]
            colours = np.vstack([*class_colours(list(commonest), PALETTE).values(), OTHER])
            _paint(left, places, facecolors=colours[commonest.get_indexer(truth)])
            _paint(middle, all_places, facecolors=colours[commonest.get_indexer(predicted)])
            marks = [
                Patch(color=tuple(colour), label=name[-30:])
                for name, colour in zip(commonest, colours, strict=False)
            ]
            marks += [Patch(color=OTHER, label="others")] * (not {*truth, *predicted} <= set(commonest))
            add_legend(figure, marks, columns=6)
        for axes, name in (
            (left, "Truth: white has no label"),
            (middle, "Prediction"),
            (right, "Error when held out"),
        ):
            axes.set(title=name, aspect="equal", xticks=[], yticks=[])
        figure.suptitle(title)
        return png_of(figure)


def _paint(axes: Axes, places: Array, **colouring: Any) -> Collection:
    if places.ndim == 1:
        shades = PathCollection(polygon_paths(places), linewidths=0, antialiaseds=False, **colouring)
        axes.update_datalim(np.concatenate([path.vertices for path in shades.get_paths()]))
        axes.add_collection(shades, autolim=False)
        axes.autoscale_view()
        return shades
    # Squares as wide as the places are apart, so that a grid closes up.
    step = len(places) // MOST_DOTS + 1
    apart = np.median(KDTree(places[::step]).query(places[::step], [2])[0])
    side = np.clip(1.3 * apart / (np.ptp(places, axis=0).max() or 1) * PANEL_INCHES * 60, 1.8, 24)
    colour = colouring.pop("array" if "array" in colouring else "facecolors")[::step]
    x, y = places[::step].T
    return axes.scatter(x, y, s=side**2, c=colour, marker="s", linewidths=0, **colouring)


def _bar(figure: Figure, shades: Collection, axes: list[Axes], label: str) -> None:
    figure.colorbar(
        shades, ax=axes, location="bottom", shrink=0.8 / len(axes), label=label, ticks=MaxNLocator(4)
    )
