"""Names as rows of tokens: word pieces where a city's script has spaces, and characters elsewhere."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

from bench.arrays import Array

PAD, UNKNOWN, START, END = range(4)
MOST_TOKENS = 32
VOCABULARY = 10_000
RAREST_MERGE = 5
"""How often the distinct training names must use two pieces together for them to become one."""


def tokenise(names: Array, train: Array) -> Array:
    """One row a name: START, its tokens, END, then PAD. A long name keeps both its ends.

    The vocabulary is the tokens that the training names use twice or more, so UNKNOWN gets trained.
    """
    spaced = 2 * sum(" " in name for name in names) > sum(map(bool, names))
    split: Sequence[Sequence[str]] = word_pieces(names, train) if spaced else names.tolist()
    half = MOST_TOKENS // 2 - 1
    short = [name if len(name) <= 2 * half else [*name[:half], *name[-half:]] for name in split]
    counts = Counter(token for row in train for token in short[row]).most_common(VOCABULARY)
    code = {token: END + 1 + rank for rank, (token, count) in enumerate(counts) if count > 1}
    tokens = np.full((len(names), MOST_TOKENS), PAD)
    for row, name in zip(tokens, short, strict=True):
        row[: len(name) + 2] = [START, *(code.get(token, UNKNOWN) for token in name), END]
    return tokens


def word_pieces(names: Array, train: Array) -> list[list[str]]:
    """Byte-pair encoding, learnt from the training names: common words stay whole and rare ones split."""
    unseen = "[unseen]"
    tokenizer = Tokenizer(models.BPE(unk_token=unseen))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.BertPreTokenizer(), pre_tokenizers.Metaspace()]
    )
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY, min_frequency=RAREST_MERGE, special_tokens=[unseen], show_progress=False
    )
    tokenizer.train_from_iterator(sorted(set(names[train])), trainer)
    distinct = list(set(names))
    pieces = {
        name: found.tokens for name, found in zip(distinct, tokenizer.encode_batch(distinct), strict=True)
    }
    return [pieces[name] for name in names]
