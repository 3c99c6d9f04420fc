"""What the maps share."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import shapely
from matplotlib import font_manager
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


def fonts() -> list[str]:
    return [name for name in FONTS if name in font_manager.get_font_names()]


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
