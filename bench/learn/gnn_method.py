"""What the graph neural networks share, so that a method's file holds only its model and its loss."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Literal

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from bench.learn.batches import Batch, make_batches
from bench.learn.encoder import Encoder
from bench.learn.features import NodeFeatures, category_tables
from bench.learn.graph_method import GraphMethod
from bench.learn.text import TextModel
from bench.learn.training import Training
from bench.method import Array, CityView, Run


class GraphModel(nn.Module):
    encoder: Encoder

    def draw(self, batch: Batch) -> tuple[Tensor, ...]:
        """One step's random choices, apart from the loss so that a reference can be given the same."""
        return ()

    def forward(self, batch: Batch, *drawn: Tensor) -> Tensor:
        """The loss."""
        raise NotImplementedError

    def embed(self, batch: Batch) -> Tensor:
        return self.encoder.forward(self.encoder.project(batch.x), batch.graph)

    def losses(self, batches: list[Batch]) -> Iterator[Tensor]:
        for index in torch.randperm(len(batches), device="cpu").tolist():
            if len(batches[index]) > 1:  # a lone node teaches nothing, and breaks batch norm
                yield self(batches[index], *self.draw(batches[index]))


class FeatureMethod(GraphMethod):
    """Runs a model on nodes that carry their category and their place in the cell."""

    features: Literal["bert", "one-hot"] = "bert"
    text_model: TextModel = "bert-multilingual"
    """Encodes the categories' names. A synthetic city always uses `hashed`."""
    batch_nodes: PositiveInt = 10_000

    @abstractmethod
    def build(self, x: NodeFeatures) -> GraphModel:
        """A new model for features like `x`."""

    def learn(self, model: GraphModel, batches: list[Batch], run: Run) -> None:
        """Train the model; by default, not at all."""

    def batches(self, city: CityView, run: Run) -> list[Batch]:
        text_model: TextModel = "hashed" if city.synthetic else self.text_model
        tables = category_tables(city.categories, text_model if self.features == "bert" else None, run.device)
        return make_batches(self.graph_of(city), city.categories.codes, tables, self.batch_nodes, run.seed)

    def embed_nodes(self, batches: list[Batch], run: Run) -> Array:
        model = self.build(batches[0].x).to(run.device)
        self.learn(model, batches, run)
        model.eval()
        vectors = None
        with torch.no_grad():
            for batch in batches:
                part = model.embed(batch).cpu().numpy()
                if vectors is None:
                    vectors = np.empty((sum(map(len, batches)), part.shape[1]), dtype=np.float32)
                vectors[batch.nodes] = part
        return np.asarray(vectors)

    def embed_pois(self, city: CityView, run: Run) -> Array:
        return self.embed_nodes(self.batches(city, run), run)[: len(city)]


class GnnMethod(FeatureMethod, Training):
    def learn(self, model: GraphModel, batches: list[Batch], run: Run) -> None:
        self.fit(model, lambda: model.losses(batches), run)
