"""What the maps share."""

import io
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache
from itertools import cycle

import numpy as np
import shapely
from matplotlib import colormaps, font_manager, rc_context
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.path import Path

from bench.arrays import Array

FONTS = ("DejaVu Sans", "Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "WenQuanYi Micro Hei")


def polygon_paths(polygons: Array) -> list[Path]:
    """One for each shape, holes and all."""
    parts, shape = shapely.get_parts(shapely.orient_polygons(polygons), return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    xy, ring = shapely.get_coordinates(rings, return_index=True)
    codes = np.where(np.diff(ring, prepend=-1), Path.MOVETO, Path.LINETO)
    cuts = np.searchsorted(shape[part[ring]], np.arange(1, len(polygons)))
    return [Path(*piece) for piece in zip(np.split(xy, cuts), np.split(codes, cuts), strict=True)]


def class_colours(classes: Sequence[str], palette: Sequence[int]) -> dict[str, Array]:
    """`palette` numbers colours of tab20. Water is blue and green land is green, as readers expect."""
    expected, others = {"water": 1, "green": 5}, cycle(palette)
    words = (next((word for word in expected if word in name.lower()), None) for name in classes)
    numbers = (expected.pop(word) if word else next(others) for word in words)
    return {name: np.array(colormaps["tab20"](number)) for name, number in zip(classes, numbers, strict=True)}


def fonts() -> list[str]:
    return [name for name in FONTS if name in font_manager.get_font_names()]


def plain_text() -> AbstractContextManager[None]:
    """Text made inside is drawn as it is, in whichever installed font has its characters."""
    return rc_context({"text.parse_math": False, "font.family": fonts()})


def png_of(figure: Figure) -> bytes:
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(picture, format="png")
    return picture.getvalue()


def can_draw(text: str) -> bool:
    """Whether the installed fonts have all its characters."""
    return _letters().issuperset(map(ord, text))


def add_legend(figure: Figure, marks: Sequence[Artist], columns: int) -> None:
    """Below the figure, with its labels as plain text."""
    legend = figure.legend(
        handles=marks, loc="outside lower center", ncols=columns, frameon=False, prop={"family": fonts()}
    )
    for text in legend.get_texts():
        text.set_parse_math(False)


@cache
def _letters() -> set[int]:
    return {
        code for name in fonts() for code in font_manager.get_font(font_manager.findfont(name)).get_charmap()
    }
