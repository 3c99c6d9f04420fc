"""What roads, railways and rivers say of a place. They speak where there are no POIs."""

from dataclasses import dataclass

import numpy as np
import shapely

from bench.method import Array, CityView
from bench.spatial.fields import Places
from bench.spatial.lines import cut_at_multiples, segments_of

PIECE_METRES = 50
BLOCK_SIZES = (2e4, 1e5)
LARGEST_BLOCK = 4e6
IN_THE_STREET = (np.log(5000), 0.3, 0.5)
"""The shape that stands for land in no block: a sliver."""


@dataclass(frozen=True, eq=False)
class Streets:
    places: Places
    pieces: list[Array]
    """Of minor roads, main roads and barriers: each short piece's middle."""
    lengths: list[Array]
    """Each piece's km. Those of minor roads also come turned by four times their bearing."""
    marks: Array
    """Road vertices, and the centres of blocks."""
    kinds: Array
    """For each mark, which it is: a dead end, a bend, a fork, a crossing, or a block of each size."""
    shape: Array
    """Of the block at each place: log area, roundness and squareness."""

    @classmethod
    def of(cls, city: CityView, places: Places) -> "Streets":
        layers = city.roads[~city.main_road], city.roads[city.main_road], city.barriers
        pieces = [cut_at_multiples(segments_of(lines), PIECE_METRES) for lines in layers]
        steps = [(piece[:, 1] - piece[:, 0]) @ [1, 1j] / 1000 for piece in pieces]
        lengths = [np.abs(step)[:, None] for step in steps]
        turned = lengths[0] * np.exp(4j * np.angle(steps[0]))[:, None]
        lengths[0] = np.hstack([lengths[0], turned.real, turned.imag])

        vertices, degree = np.unique(segments_of(city.roads).round() @ [1, 1j], return_counts=True)
        blocks = city.parcels()
        marks = np.vstack([np.column_stack([vertices.real, vertices.imag]), blocks.centres])
        kind = np.concatenate([degree.clip(max=4) - 1, 4 + np.searchsorted(BLOCK_SIZES, blocks.areas)])
        roundness = 4 * np.pi * blocks.areas / shapely.length(blocks.shapes) ** 2
        squareness = blocks.areas / shapely.area(shapely.oriented_envelope(blocks.shapes))
        shapes = np.column_stack([np.log(blocks.areas.clip(max=LARGEST_BLOCK)), roundness, squareness])
        shape = places.mean @ np.vstack([shapes, IN_THE_STREET])[blocks.locate(places.samples)]
        return cls(places, [piece.mean(axis=1) for piece in pieces], lengths, marks, np.eye(7)[kind], shape)

    def pattern(self, scale: float) -> Array:
        """Root densities of minor roads, main roads, barriers and marks; then the street grid's direction."""
        layers = *zip(self.pieces, self.lengths, strict=True), (self.marks, self.kinds)
        minor, *others = (self.places.density(xy, values, scale) for xy, values in layers)
        return np.hstack([np.sqrt(np.hstack([minor[:, :1], *others])), minor[:, 1:] / (minor[:, :1] + 1)])

    def log_distances(self) -> Array:
        """To a minor road, a main road and a barrier."""
        return np.hstack([self.places.log_distance(xy) for xy in self.pieces])
