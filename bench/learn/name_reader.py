"""The networks that read a name and nothing else."""

from abc import abstractmethod

import torch
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor, nn

from bench.learn.annotator import Buffer, Classifier, NeuralAnnotator, Rows
from bench.learn.name_tokens import MOST_TOKENS, PAD, tokenise
from bench.learn.training import Rate
from bench.method import Array, CityView, Question, Run

HEADS = 4


class NameReader(Classifier):
    """Embeds names and hands them to `network`. A batch's names have one length, so nothing is padded."""

    shape_of: Array

    def __init__(self, tokens: Array, network: nn.Module, width: int, dropout: float) -> None:
        super().__init__()
        self.tokens, self.shape_of = Buffer(tokens), (tokens != PAD).sum(axis=1)
        self.embedding = nn.Parameter(0.1 * torch.randn(tokens.max() + 1, width))
        self.dropout, self.network = nn.Dropout(dropout), network

    def read(self, rows: Rows) -> Tensor:
        tokens = self.tokens[rows][:, : rows.shape]
        embedded = self.embedding.index_select(0, tokens.flatten()).unflatten(0, tokens.shape)
        vectors: Tensor = self.dropout(self.network(self.dropout(embedded)))
        return vectors


class NameAnnotator(NeuralAnnotator):
    width: int = Field(128, gt=0, multiple_of=HEADS)
    dropout: Rate = 0.3
    learning_rate: PositiveFloat = 2e-3

    @abstractmethod
    def network(self) -> tuple[nn.Module, int]:
        """A module from (names, tokens, width) to one vector a name, and that vector's size."""

    def reader(self, network: nn.Module, city: CityView, question: Question) -> NameReader:
        tokens = tokenise(city.names, question.train[~question.validation])
        return NameReader(tokens, network, self.width, self.dropout)

    def build(self, city: CityView, question: Question, run: Run) -> Classifier:
        network, size = self.network()
        model = self.reader(network, city, question)
        model.head = nn.Linear(size, len(question.classes))
        return model


class TransformerAnnotator(NameAnnotator):
    """GeoDFNet and its baseline both start here, so they differ only in what GeoDFNet adds."""

    layers: PositiveInt = 2
    learning_rate: PositiveFloat = 1e-3

    def network(self) -> tuple[nn.Module, int]:
        return NameTransformer(self.width, self.layers), self.width


class NameTransformer(nn.Module):
    """A Transformer encoder, averaged over the tokens."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.from_start, self.from_end = (
            nn.Parameter(0.02 * torch.randn(MOST_TOKENS, width)) for _ in range(2)
        )
        layer = nn.TransformerEncoderLayer(
            width, HEADS, 2 * width, dropout=0, batch_first=True, norm_first=True
        )
        self.encoder = nn.TransformerEncoder(layer, layers, nn.LayerNorm(width), enable_nested_tensor=False)

    def forward(self, embedded: Tensor) -> Tensor:
        # Positions count from both ends, since the word that tells the category is mostly at one.
        length = embedded.shape[1]
        states: Tensor = self.encoder(embedded + self.from_start[:length] + self.from_end[:length].flip(0))
        return states.mean(1)
