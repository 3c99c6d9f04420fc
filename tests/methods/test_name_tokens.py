import os
import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bench.learn.name_tokens import END, MOST_TOKENS, PAD, START, UNKNOWN, tokenise, word_pieces

SCHOOLS = np.array([f"{word} School" for word in ("Ash", "Elm", "Oak", "Fir", "Yew", "Box")], dtype=object)


def test_odd_names_are_tokenised_as_text():
    names = np.array(["", "7", "NA", "NA", "🍜", "头" + "长" * 498 + "尾", "头尾"], dtype=object)
    tokens = tokenise(names, np.arange(7))
    assert (tokens != PAD).sum(axis=1).tolist() == [2, 3, 4, 4, 3, MOST_TOKENS, 4]
    assert tokens[4, 1] == UNKNOWN
    assert tokens[5, [1, -2]].tolist() == tokens[6, 1:3].tolist()


def test_a_common_word_is_one_token_in_any_case_and_a_rare_one_is_spelt():
    names = np.append(SCHOOLS, ["SCHOOL", "(school)", "elm"])
    pieces = word_pieces(names, np.arange(6))
    assert pieces[6] == pieces[7][2:3] == ["▁school"]
    assert pieces[8] == ["▁", "e", "l", "m"]
    assert tokenise(names, np.arange(6))[6, :4].tolist()[2:] == [END, PAD]


def test_unnamed_pois_do_not_decide_the_script():
    tokens = tokenise(np.append(SCHOOLS, [""] * 50), np.arange(6))
    np.testing.assert_array_equal(tokens[:6], tokenise(SCHOOLS, np.arange(6)))


def test_only_training_names_make_the_vocabulary():
    names = np.append(SCHOOLS, [f"Zug {number}" for number in range(20)])
    tokens = tokenise(names, np.arange(6))
    np.testing.assert_array_equal(tokens[:6], tokenise(SCHOOLS, np.arange(6)))
    assert tokens[6, 2:5].tolist() == [UNKNOWN] * 3


def test_ties_between_merges_fall_the_same_way_in_every_process():
    program = (
        "import itertools, numpy; from bench.learn.name_tokens import tokenise;"
        "names = numpy.array([''.join((*p, ' ', *p[::-1])) for p in itertools.permutations('abcdef')]);"
        "print(tokenise(names, numpy.arange(720)).tolist())"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"RAYON_NUM_THREADS": n})
        for n in "13"
    )
    assert first == second


@given(st.lists(st.text(max_size=60).map("{} x".format) | st.text(max_size=3), min_size=1, max_size=12))
def test_every_name_is_one_unbroken_row(names):
    tokens = tokenise(np.array(names, dtype=object), np.arange(len(names) // 2))
    for row in tokens:
        length = np.count_nonzero(row)
        assert (row[0], row[length - 1]) == (START, END)
        assert not np.isin(row[1 : length - 1], [PAD, START, END]).any()
