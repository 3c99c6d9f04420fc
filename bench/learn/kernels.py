"""Turns blocks of features into vectors on which a linear model acts as a kernel machine."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.stats import ortho_group

from bench.arrays import Array

LANDMARKS = 2000
ROWS_AT_ONCE = 4096
MOST_SPREADS = 5


@dataclass(frozen=True, eq=False)
class Scaler:
    """Scales by the `usual` rows alone, so that a sea of empty cells around a city changes nothing."""

    usual: Array

    def join(self, *blocks: Array, keep: int | None = None) -> Array:
        """The blocks side by side, centred, with a mean square length of 1; cut to `keep` components."""
        joined = np.hstack(blocks, dtype=np.float32)
        joined -= joined[self.usual].mean(axis=0)
        if keep and joined.shape[1] > keep:
            sample = joined[self.usual]
            joined = joined @ np.linalg.eigh(sample.T @ sample)[1][:, -keep:]
        length = np.sqrt(np.square(joined[self.usual]).sum(axis=1).mean())
        return joined / length if length > 1e-4 else np.zeros_like(joined)

    def even(self, *blocks: Array) -> Array:
        """Like `join`, for columns in different units: each counts the same."""
        columns = (self.join(column[:, None]) for column in np.hstack(blocks).T)
        return self.join(*(column.clip(-MOST_SPREADS, MOST_SPREADS) for column in columns))


def kernel_map(
    kernel: Callable[[Array, Array], Array], rows: int, usual: Array, width: int, seed: int
) -> Array:
    """Nyström vectors, whose dot products approach `kernel(some rows, other rows)`.

    They are turned at random. A probe that standardises columns would otherwise raise the kernel's faintest
    directions to the level of its strongest.
    """
    rng = np.random.default_rng(seed)
    landmarks = rng.permutation(usual)[:LANDMARKS]
    top = max(0, len(landmarks) - width), len(landmarks) - 1
    values, axes = linalg.eigh(kernel(landmarks, landmarks), subset_by_index=top)
    axes = axes / np.sqrt(values.clip(min=1e-6 * values[-1] + 1e-12))
    projection = (axes @ ortho_group.rvs(width, random_state=rng)[: len(values)]).astype(np.float32)
    parts = np.array_split(np.arange(rows), -(-rows // ROWS_AT_ONCE))
    return np.vstack([kernel(part, landmarks) @ projection for part in parts])
