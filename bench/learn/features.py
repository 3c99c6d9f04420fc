"""The node feature matrix X, kept as small tables and never built.

A node's features are its position, then one vector for each level of its category. A city has few
categories, so products with X are products with the tables, followed by a lookup.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from bench.arrays import Array
from bench.city.view import Categories
from bench.learn.text import TextModel, encode


@dataclass(frozen=True, eq=False)
class CategoryTables:
    tables: tuple[Tensor, ...]
    """For each level, one vector a category of that level; dense or sparse."""
    rows: tuple[Tensor, ...]
    """For each level, the row of its table that each of the finest categories uses."""
    squared_norms: Tensor
    """For each of the finest categories, and last for a node without one."""

    @classmethod
    def of(cls, tables: list[Tensor], rows: list[Tensor]) -> "CategoryTables":
        norms = [(table * table).sum(1).to_dense()[row] for table, row in zip(tables, rows, strict=True)]
        return cls(tuple(tables), tuple(rows), F.pad(torch.stack(norms).sum(0), (0, 1)))

    def __len__(self) -> int:
        return len(self.rows[0])


def category_tables(categories: Categories, model: TextModel | None, device: str) -> CategoryTables:
    """Each level's name as `model` encodes it or, with no model, as a one-hot vector."""
    each_once = Categories(categories.paths, np.arange(len(categories)))
    tables, rows = [], []
    for depth in range(1, categories.depth + 1):
        level = each_once.at_level(depth)
        words = [path[-1].replace("_", " ") for path in level.paths]
        table = torch.from_numpy(encode(words, model, device)) if model else torch.eye(len(level)).to_sparse()
        tables.append(table.to(device))
        rows.append(torch.as_tensor(level.codes, device=device))
    return CategoryTables.of(tables, rows)


@dataclass(frozen=True, eq=False)
class NodeFeatures:
    categories: CategoryTables
    code: Tensor
    """Each node's finest category; `len(categories)` gives a zero vector."""
    position: Tensor

    @classmethod
    def of(cls, categories: CategoryTables, code: Array, position: Array) -> "NodeFeatures":
        device = categories.squared_norms.device
        return cls(
            categories, torch.as_tensor(code, device=device), torch.as_tensor(position).float().to(device)
        )

    def __len__(self) -> int:
        return len(self.code)

    @property
    def known(self) -> Tensor:
        """For each node, whether it has a category."""
        return self.code < len(self.categories)

    @property
    def widths(self) -> list[int]:
        return [self.position.shape[1], *(table.shape[1] for table in self.categories.tables)]

    @property
    def width(self) -> int:
        return sum(self.widths)

    def select(self, nodes: Tensor) -> "NodeFeatures":
        return replace(
            self, code=self.code.index_select(0, nodes), position=self.position.index_select(0, nodes)
        )

    def with_tables(self, tables: list[Tensor]) -> "NodeFeatures":
        """Other inputs for `@`. `cosine` keeps the norms of the true features."""
        return replace(self, categories=replace(self.categories, tables=tuple(tables)))

    def dropout(self, rate: float) -> "NodeFeatures":
        """Drop entries of the tables, so nodes of one category lose the same ones."""
        return self.with_tables([_dropout(table, rate) for table in self.categories.tables])

    def __matmul__(self, weight: Tensor) -> Tensor:
        """X · weight."""
        for_position, *for_levels = weight.split(self.widths)
        by_category = weight.new_zeros(len(self.categories), weight.shape[1])
        for table, rows, part in zip(self.categories.tables, self.categories.rows, for_levels, strict=True):
            by_category = by_category + (table @ part).index_select(0, rows)
        return F.pad(by_category, (0, 0, 0, 1)).index_select(0, self.code).addmm_(self.position, for_position)

    def cosine(self, inputs: Tensor, decoder: Tensor) -> Tensor:
        """For each node, the cosine of its features and `inputs · decoderᵀ`, with neither built."""
        own = self.categories.squared_norms.index_select(0, self.code) + self.position.square().sum(1)
        decoded: Tensor = _SquaredNorms.apply(inputs, decoder)  # type: ignore[no-untyped-call]
        dots: Tensor = torch.linalg.vecdot(inputs, self @ decoder)
        return dots * (own * decoded).clamp(min=1e-16).rsqrt()

    def column_totals(self, weights: Tensor) -> Tensor:
        """|X|ᵀ · weights, for one weight a node."""
        by_category = weights.new_zeros(len(self.categories) + 1).index_add_(0, self.code, weights)[:-1]
        levels = [
            table.abs().t() @ weights.new_zeros(len(table)).index_add_(0, rows, by_category)
            for table, rows in zip(self.categories.tables, self.categories.rows, strict=True)
        ]
        return torch.cat([weights @ self.position.abs(), *levels])


class _SquaredNorms(torch.autograd.Function):
    """The squared norms of the rows of U·Dᵀ, as u(DᵀD)uᵀ. Symmetry saves a third of autograd's work."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, decoder: Tensor) -> Tensor:
        through = inputs @ (decoder.T @ decoder)
        ctx.save_for_backward(inputs, decoder, through)
        norms: Tensor = torch.linalg.vecdot(inputs, through)
        return norms

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor]:
        inputs, decoder, through = ctx.saved_tensors
        twice = 2 * grad[:, None]
        return twice * through, decoder @ (inputs.T @ (twice * inputs))


def _dropout(table: Tensor, rate: float) -> Tensor:
    if not table.is_sparse:
        return F.dropout(table, rate)
    table = table.clone()
    F.dropout(table.values(), rate, inplace=True)
    return table
