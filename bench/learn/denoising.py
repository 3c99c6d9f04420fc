"""A linear denoising autoencoder, with the noise averaged out in closed form."""

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt
from scipy import sparse

from bench.arrays import Array
from bench.settings import Settings


class Denoising(Settings):
    layers: PositiveInt = 3
    noise: float = Field(0.4, ge=0, lt=1)
    penalty: PositiveFloat = 1e-5


def denoise(x: Array, mixing: sparse.csr_array, noise: float, penalty: float) -> Array:
    """[M·X, 1]·W, for the W that minimises E‖X − [M·X̃, 1]·W‖² + penalty·‖W‖².

    X̃ is X with each entry zeroed with probability `noise`, and M is `mixing`.
    """
    mixed = np.column_stack([mixing @ x, np.ones(len(x))])
    expected = mixed * np.append(np.full(x.shape[1], 1 - noise), 1)
    variance = np.append(noise * (1 - noise) * (mixing.power(2).sum(axis=0) @ x**2), 0)
    weights = np.linalg.solve(expected.T @ expected + np.diag(variance + penalty), expected.T @ x)
    return np.asarray(mixed @ weights)
