import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.city.catalog import find_manifest
from bench.city.demo import generate_city
from bench.city.view import Categories
from bench.errors import InputError
from tests.support import evaluate


def test_a_seed_fixes_the_city(town):
    pd.testing.assert_frame_equal(generate_city(500).pois, town.pois)
    assert not generate_city(500, seed=1).pois.equals(town.pois)


def test_size_and_categories_are_as_asked():
    view = generate_city(5000, categories=587).view
    assert (len(view), len(view.categories), view.categories.depth) == (5000, 587, 3)


def test_the_planted_zones_can_be_learnt_from_pois(demo):
    assert evaluate("population", demo, "counts").scores.pooled["r2"] > 0.5
    assert evaluate("population", demo, "random").scores.pooled["r2"] < 0.25


@pytest.mark.parametrize("name", ["demo-5", "demo-999999999"])
def test_sizes_past_the_limits_are_refused(name):
    with pytest.raises(InputError, match="200 to 5,000,000"):
        find_manifest(name)


@given(
    st.lists(st.tuples(st.tuples(st.sampled_from("ab"), st.sampled_from("xyz")), st.booleans()), min_size=1)
)
def test_hiding_is_the_same_as_never_having_known(pois):
    hidden = Categories.of(path for path, _ in pois).hide(np.flatnonzero([hide for _, hide in pois]))
    unknown = Categories.of(None if hide else path for path, hide in pois)
    assert (hidden.paths, hidden.codes.tolist()) == (unknown.paths, unknown.codes.tolist())
    assert hidden.at_level(1).one_hot().sum(axis=1).tolist() == [not hide for _, hide in pois]
