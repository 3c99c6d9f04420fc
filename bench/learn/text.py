"""Pretrained vectors of short texts. Each distinct text is encoded once, and kept on disk."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib import metadata
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
import torch
from filelock import FileLock
from torch import Tensor

from bench.arrays import Array
from bench.errors import InputError
from bench.files import digest, home

TextModel = Literal["bert-multilingual", "bert-chinese", "minilm", "hashed"]


class Pretrained(NamedTuple):
    repository: str
    revision: str
    pooling: Literal["cls", "mean"]


PRETRAINED = {
    "bert-multilingual": Pretrained(
        "google-bert/bert-base-multilingual-cased", "3f076fdb1ab68d5b2880cb87a0886f315b8146f8", "cls"
    ),
    "bert-chinese": Pretrained(
        "google-bert/bert-base-chinese", "8f23c25b06e129b6c986331a13d8d025a92cf0ea", "cls"
    ),
    "minilm": Pretrained(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "mean",
    ),
}
BATCH_TEXTS = {"cpu": 16, "cuda": 512}
MOST_TOKENS = 48


def encode(texts: Sequence[str], model: TextModel, device: str = "cpu", hashed_width: int = 768) -> Array:
    """One float32 row a text. `hashed` is character n-grams, which need no download."""
    if model == "hashed" or not len(texts):
        return _hashed(texts, hashed_width)
    source = PRETRAINED[model]
    # The last digits of a vector depend on all of these.
    arithmetic = device, torch.get_num_threads(), metadata.version("torch"), metadata.version("transformers")
    path = home() / "text" / f"{model}-{digest(source, MOST_TOKENS, *arithmetic)}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    distinct = sorted(set(texts))
    with FileLock(path.with_suffix(".lock")), closing(sqlite3.connect(path)) as cache:
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
        lookup = "SELECT vector FROM vectors WHERE text = ?"
        vectors = {text: row[0] for text in distinct if (row := cache.execute(lookup, (text,)).fetchone())}
        if missing := [text for text in distinct if text not in vectors]:
            for batch in _run_model(missing, source, device):
                with cache:
                    cache.executemany("INSERT INTO vectors VALUES (?, ?)", batch.items())
                vectors.update(batch)
    return np.stack([np.frombuffer(vectors[text], dtype=np.float32) for text in texts])


def _hashed(texts: Sequence[str], width: int) -> Array:
    from sklearn.feature_extraction.text import HashingVectorizer

    grams = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 4), n_features=width, dtype=np.float32)
    return np.asarray(grams.transform([*texts, ""]).toarray()[:-1])


def _run_model(texts: list[str], source: Pretrained, device: str) -> Iterator[dict[str, bytes]]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # Loading may draw random numbers, and a run must not depend on what was cached.
    with torch.random.fork_rng(devices=[]):
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                source.repository, revision=source.revision
            )
            network = transformers.AutoModel.from_pretrained(source.repository, revision=source.revision)
        except OSError as error:
            raise InputError(
                f"Could not load {source.repository} from Hugging Face. Check the network or HF_ENDPOINT."
            ) from error
    network.to(device).eval()
    size = BATCH_TEXTS[device]
    tokens = dict(
        zip(texts, tokenizer(texts, truncation=True, max_length=MOST_TOKENS)["input_ids"], strict=True)
    )
    for _, alike in groupby(
        sorted(texts, key=lambda text: len(tokens[text])), lambda text: len(tokens[text])
    ):
        group = list(alike)
        for start in range(0, len(group), size):
            batch = group[start : start + size]
            # Full batches of one length: a text's vector is then the same whatever it is encoded with.
            ids = torch.tensor([tokens[text] for text in (batch * size)[:size]], device=device)
            with torch.inference_mode():
                states: Tensor = network(input_ids=ids).last_hidden_state
            pooled = (states[:, 0] if source.pooling == "cls" else states.mean(1)).cpu().numpy()
            yield {text: vector.tobytes() for text, vector in zip(batch, pooled, strict=False)}
