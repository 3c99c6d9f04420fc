"""Edge weights that fall with distance."""

import numpy as np

from bench.arrays import Array


def closeness(xy: Array, edges: Array) -> Array:
    """Each edge's log((1 + L^1.5) / (1 + l^1.5)), scaled to at most 1; L is the diagonal of the extent."""
    lengths = np.linalg.norm(xy[edges[:, 0]] - xy[edges[:, 1]], axis=1)
    # The floor keeps an edge that spans the whole extent from vanishing.
    weights = np.maximum(np.log1p(np.linalg.norm(np.ptp(xy, axis=0)) ** 1.5) - np.log1p(lengths**1.5), 1e-6)
    return np.asarray(weights / weights.max(initial=1e-6))
