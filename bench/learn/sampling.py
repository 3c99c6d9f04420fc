"""Random masks. Their sizes are known on the host, so drawing one never waits for the device."""

import torch
from torch import Tensor


def choose(count: int, among: int, device: torch.device) -> Tensor:
    """`count` distinct indices below `among`."""
    return torch.randperm(among, device=device)[:count]


def choose_each(rate: float, among: int, device: torch.device) -> Tensor:
    """Each index below `among` independently, with probability `rate`."""
    count = torch.binomial(torch.tensor(float(among), device="cpu"), torch.tensor(rate, device="cpu"))
    return choose(int(count), among, device)


def random_pairs(count: int, among: int, device: torch.device) -> Tensor:
    return torch.randint(among, (2, count), device=device)


def mean(values: Tensor) -> Tensor:
    """The mean, or zero when a mask came out empty."""
    return values.sum() / max(len(values), 1)
