"""Where things go in the site's charts. The templates draw them as SVG."""

import math
from typing import NamedTuple

from bench.report.board import Board, Entry

WIDTH, HEIGHT = 640, 340
LEFT, RIGHT, TOP, BOTTOM = 52, 24, 14, 44
LETTER_WIDTH, LINE_HEIGHT = 6.6, 13


class Bar(NamedTuple):
    """In percent of the bar's box."""

    low: float
    middle: float
    high: float
    zero: float


class Dot(NamedTuple):
    entry: Entry
    x: float
    y: float
    label: tuple[float, float] | None
    """None where it would cover another."""


class CostChart(NamedTuple):
    dots: list[Dot]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    box: tuple[int, int, int, int] = (LEFT, TOP, WIDTH - RIGHT, HEIGHT - BOTTOM)
    size: tuple[int, int] = (WIDTH, HEIGHT)


def interval_bars(board: Board) -> dict[Entry, Bar]:
    """Each entry's difference from the best, on one scale."""
    ends = [0.0, *(end for found in board.to_best.values() for end in (found.low, found.high))]
    low, span = min(ends), max(ends) - min(ends) or 1
    return {
        entry: Bar(
            *(round(4 + 92 * (at - low) / span, 1) for at in (found.low, found.difference, found.high, 0))
        )
        for entry, found in board.to_best.items()
    }


def cost_chart(board: Board) -> CostChart:
    """Score against seconds, with better always upwards."""
    costs = [math.log10(max(entry.seconds, 0.1)) for entry in board.ranked]
    merits = list(map(board.merit, board.ranked))
    first, last = math.floor(min(costs)), math.floor(max(costs)) + 1
    rough = (max(merits) - min(merits) or 0.1) / 5
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
    lowest, highest = math.floor(min(merits) / step), math.floor(max(merits) / step) + 1

    def x_of(cost: float) -> float:
        return round(LEFT + (cost - first) / (last - first) * (WIDTH - LEFT - RIGHT), 1)

    def y_of(merit: float) -> float:
        return round(TOP + (highest - merit / step) / (highest - lowest) * (HEIGHT - TOP - BOTTOM), 1)

    points = [(x_of(cost), y_of(merit)) for cost, merit in zip(costs, merits, strict=True)]
    taken, dots = [(x - 4, x + 4, y) for x, y in points], []
    for entry, (x, y) in zip(board.ranked, points, strict=True):
        width = LETTER_WIDTH * len(entry.method)
        beside = [(x + 7, y), (x - 7 - width, y)]
        free = (
            (round(start, 1), round(row, 1))
            for start, row in [*beside, *((x - width / 2, y + rise) for rise in (-LINE_HEIGHT, LINE_HEIGHT))]
            if start >= LEFT and start + width <= WIDTH
            if not any(
                start < end + 2 and begin < start + width + 2 and abs(row - at) < LINE_HEIGHT - 1
                for begin, end, at in taken
            )
        )
        if label := next(free, None):
            taken.append((label[0], label[0] + width, label[1]))
        dots.append(Dot(entry, x, y, label))
    return CostChart(
        dots,
        [(x_of(power), f"{10.0**power:g}") for power in range(first, last + 1)],
        [(y_of(at * step), f"{board.sign * at * step:zg}") for at in range(lowest, highest + 1)],
    )
