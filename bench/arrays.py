"""Array plumbing that NumPy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def ragged_range(counts: Array) -> tuple[Array, Array]:
    """For counts [2, 0, 3]: the owners [0, 0, 2, 2, 2] and the positions [0, 1, 0, 1, 2]."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def unique_edges(edges: Array) -> Array:
    """Each undirected edge once, as sorted rows (low, high), without loops."""
    edges = np.sort(edges[edges[:, 0] != edges[:, 1]].astype(np.int64), axis=1)
    keys = np.sort(edges[:, 0] << 32 | edges[:, 1])
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
