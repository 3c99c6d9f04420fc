"""Names as bags of their parts, in any script."""

import re

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from bench.arrays import Array

MOST_GRAMS = 50_000


def name_grams(names: Array) -> sparse.csr_array:
    """Character 1- to 3-grams, and at half the weight a name's words and its two ends."""
    distinct, name = np.unique(names, return_inverse=True)
    options = {"sublinear_tf": True, "use_idf": False, "max_features": MOST_GRAMS}
    characters = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), **options).fit_transform(
        " " + distinct + " "
    )
    ends = TfidfVectorizer(analyzer=_words_and_ends, **options).fit_transform(distinct)
    return sparse.csr_array(sparse.hstack([characters, 0.5 * ends], "csr"))[name]


def _words_and_ends(name: str) -> list[str]:
    """What follows a bracket names the branch, and not the kind of place."""
    stem = re.split("[(（]", name.lower())[0].strip()
    ends = [*(f"{stem[-size:]}$" for size in (1, 2, 3, 4)), *(f"^{stem[:size]}" for size in (1, 2))]
    return [f"={stem}", *ends, *stem.split()]
