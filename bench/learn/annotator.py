"""What the neural annotators share: batches, early stopping on the validation POIs, and prediction."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor, nn

from bench.learn.selection import validation_error
from bench.learn.training import Training
from bench.method import Annotation, Annotator, Array, CityView, Question, Run

PREDICTED_AT_ONCE = 512


class Rows(NamedTuple):
    """A batch of the city's POIs."""

    numbers: Tensor
    shape: int
    """The `shape_of` that they share. It stays on the host, where it decides the size of tensors."""


class Classifier(nn.Module):
    """Takes rows of the city. Its inputs are buffers, so they move to the device with it."""

    head: nn.Module
    shape_of: Array | None = None
    """For each POI, a number that a batch must share, such as the length of its name."""

    def read(self, rows: Rows) -> Tensor:
        """The vectors that `head` turns into logits."""
        raise NotImplementedError

    def forward(self, rows: Rows) -> Tensor:
        logits: Tensor = self.head(self.read(rows))
        return logits

    def batches(self, rows: Array, size: int) -> list[Array]:
        """Positions in `rows`, in even batches of at most `size` that each have one shape."""
        shapes = np.zeros(len(rows)) if self.shape_of is None else self.shape_of[rows]
        alike = [np.flatnonzero(shapes == shape) for shape in np.unique(shapes)]
        return [batch for group in alike for batch in np.array_split(group, -(-len(group) // size))]

    def on_device(self, batches: list[Array]) -> list[Rows]:
        """Batches of rows, sent in one piece so that no step waits for the host."""
        index = torch.as_tensor(np.concatenate(batches), device=next(self.parameters()).device)
        shapes = [0 if self.shape_of is None else int(self.shape_of[rows[0]]) for rows in batches]
        return list(map(Rows, index.split(list(map(len, batches))), shapes))

    @torch.no_grad()
    def apply_to(self, rows: Array, *, vectors: bool = False) -> Array:
        """The logits of many rows, or their vectors."""
        if not (batches := self.batches(rows, PREDICTED_AT_ONCE)):
            return np.empty((0, 0), dtype=np.float32)
        parts = map(
            self.read if vectors else self.forward, self.on_device([rows[batch] for batch in batches])
        )
        return np.asarray(torch.cat(list(parts)).float().cpu().numpy()[np.argsort(np.concatenate(batches))])


class Buffer(nn.Module):
    """One row of input for each POI. It is left out of the snapshots that early stopping takes."""

    values: Tensor

    def __init__(self, values: Array) -> None:
        super().__init__()
        tensor = torch.as_tensor(values)
        dtype = torch.get_default_dtype() if tensor.is_floating_point() else torch.int64
        self.register_buffer("values", tensor.to(dtype), persistent=False)

    def __getitem__(self, rows: Rows) -> Tensor:
        return self.values.index_select(0, rows.numbers)


class NeuralAnnotator(Annotator, Training):
    epochs: PositiveInt = 60
    patience: PositiveInt = 6
    """Stop after this many epochs without a better score on the validation POIs."""
    batch_size: PositiveInt = 64

    @abstractmethod
    def build(self, city: CityView, question: Question, run: Run) -> Classifier: ...

    def sample(self, labels: Array, rng: np.random.Generator) -> Array:
        """One epoch's positions among the training POIs."""
        return np.arange(len(labels))

    def class_weights(self, counts: Array) -> Array:
        return np.ones(len(counts))

    def losses(
        self, model: Classifier, question: Question, rng: np.random.Generator, run: Run
    ) -> Iterator[Tensor]:
        """An epoch's order is drawn and sent to the device before its first step."""
        rows, labels = question.train[~question.validation], question.labels[~question.validation]
        drawn = rng.permutation(self.sample(labels, rng))
        rows, labels = rows[drawn], labels[drawn]
        weights = self.class_weights(np.bincount(labels, minlength=len(question.classes)))
        weight = torch.as_tensor(weights, dtype=torch.get_default_dtype(), device=run.device)
        batches = model.batches(rows, self.batch_size)
        batches = [batches[index] for index in rng.permutation(len(batches))]
        truths = torch.as_tensor(labels[np.concatenate(batches)], device=run.device).split(
            [*map(len, batches)]
        )
        steps = zip(model.on_device([rows[batch] for batch in batches]), truths, strict=True)
        # A sum, so that a POI counts the same in a short batch as in a full one.
        return (
            F.cross_entropy(model(batch), truth, weight, reduction="sum") / self.batch_size
            for batch, truth in steps
        )

    def trained(self, city: CityView, question: Question, run: Run) -> Classifier:
        model, rng = self.build(city, question, run).to(run.device), np.random.default_rng(run.seed)
        checked, truth = question.train[question.validation], question.labels[question.validation]
        error = (lambda: validation_error(truth, model.apply_to(checked))) if len(checked) else None
        self.fit(model, lambda: self.losses(model, question, rng, run), run, error, self.patience)
        return model

    def target_scores(self, model: Classifier, question: Question) -> Array:
        return model.apply_to(question.targets).reshape(len(question.targets), len(question.classes))

    def annotate(self, city: CityView, question: Question, run: Run) -> Annotation:
        model = self.trained(city, question, run)
        scores = self.target_scores(model, question)
        return Annotation(scores, lambda: model.apply_to(np.arange(len(city)), vectors=True))
