"""Names as characters, and the models that read nothing else."""

from abc import abstractmethod
from collections import Counter

import numpy as np
import torch
from pydantic import Field, PositiveFloat
from torch import Tensor, nn

from bench.learn.annotator import Buffer, Classifier, NeuralAnnotator, Rows
from bench.learn.training import Rate
from bench.method import Array, CityView, Question, Run

PAD, UNKNOWN, START, END = range(4)
MOST_TOKENS = 32
VOCABULARY = 10_000
HEADS = 4


def tokenise(names: Array, train: Array) -> Array:
    """One row a name: START, its characters, END, then PAD. A long name keeps both its ends.

    The vocabulary is the characters that the training names use twice or more, so UNKNOWN gets trained.
    """
    half = MOST_TOKENS // 2 - 1
    short = [name if len(name) <= 2 * half else name[:half] + name[-half:] for name in names]
    counts = Counter("".join(short[row] for row in train)).most_common(VOCABULARY)
    code = {character: END + 1 + rank for rank, (character, count) in enumerate(counts) if count > 1}
    tokens = np.full((len(names), MOST_TOKENS), PAD)
    for row, name in zip(tokens, short, strict=True):
        row[: len(name) + 2] = [START, *(code.get(character, UNKNOWN) for character in name), END]
    return tokens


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
        characters = self.embedding.index_select(0, tokens.flatten()).unflatten(0, tokens.shape)
        vectors: Tensor = self.dropout(self.network(self.dropout(characters)))
        return vectors


class CharacterAnnotator(NeuralAnnotator):
    width: int = Field(128, gt=0, multiple_of=HEADS)
    dropout: Rate = 0.3
    learning_rate: PositiveFloat = 2e-3

    @abstractmethod
    def network(self) -> tuple[nn.Module, int]:
        """A module from (names, characters, width) to one vector a name, and that vector's size."""

    def build(self, city: CityView, question: Question, run: Run) -> Classifier:
        network, size = self.network()
        tokens = tokenise(city.names, question.train[~question.validation])
        model = NameReader(tokens, network, self.width, self.dropout)
        model.head = nn.Linear(size, len(question.classes))
        return model


class NameTransformer(nn.Module):
    """A Transformer encoder, averaged over the characters."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.from_start, self.from_end = (
            nn.Parameter(0.02 * torch.randn(MOST_TOKENS, width)) for _ in range(2)
        )
        layer = nn.TransformerEncoderLayer(
            width, HEADS, 2 * width, dropout=0, batch_first=True, norm_first=True
        )
        self.encoder = nn.TransformerEncoder(layer, layers, nn.LayerNorm(width), enable_nested_tensor=False)

    def forward(self, characters: Tensor) -> Tensor:
        # Positions count from both ends, since the word that tells the category is mostly at one.
        length = characters.shape[1]
        states: Tensor = self.encoder(characters + self.from_start[:length] + self.from_end[:length].flip(0))
        return states.mean(1)
