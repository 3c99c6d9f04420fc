"""Gensim's skip-gram, and the loss that both it and ours lower."""

import numpy as np
from gensim.models import Word2Vec


def gensim_skip_gram(walks, size, width, window, epochs, run):
    model = Word2Vec(vector_size=width, window=window, sg=1, sample=0, min_count=0, workers=1, seed=run.seed)
    # Words are text: gensim confuses integer words with ranks, and draws negatives by the wrong counts.
    sentences = walks.astype(str).tolist()
    model.build_vocab(sentences)
    model.train(sentences, total_examples=len(walks), epochs=epochs)
    rows = [model.wv.key_to_index[str(node)] for node in range(size)]
    return model.wv.vectors[rows], model.syn1neg[rows]


def loss_on_new_walks(centres, contexts, walker):
    """For a window of five, and five negatives. Vectors of zeros give 6 ln 2, or 4.16."""
    rng = np.random.default_rng(99)
    walks = walker.walks(1, 12, rng)
    apart = rng.integers(1, rng.integers(1, 6, len(walks)) + 1)
    centre, context = centres[walks[:, 6]], contexts[walks[np.arange(len(walks)), 6 + apart]]
    true, false = np.vecdot(centre, context), np.vecdot(centre, rng.permutation(context))
    return np.logaddexp(0, -true).mean() + 5 * np.logaddexp(0, false).mean()
