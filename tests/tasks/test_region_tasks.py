from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import r2_score

from bench.errors import NotApplicableError
from bench.method import CityView, RegionEmbedder
from bench.pooling import pooling_weights
from bench.spatial.grid import Grid
from tasks.folds import block_folds, block_splits, random_split
from tests.support import evaluate


@given(st.integers(6, 70), st.integers(6, 70))
def test_folds_are_ten_and_of_like_size_in_a_city_of_any_size(columns, rows):
    sizes = np.bincount(block_folds(Grid((0, 0, columns * 500, rows * 500)).regions().centres))
    assert len(sizes) == 10
    assert sizes.max() <= 2 * sizes.min()


def test_a_four_kilometre_block_stays_together_in_outer_and_inner_folds():
    xy = Grid((0, 0, 32_000, 32_000)).regions().centres
    block = (xy // 4000) @ [1, 100]
    for split in block_splits(xy):
        for fit, held_out in [(split.train, split.test), *split.inner]:
            assert not set(block[fit]) & set(block[held_out])
        assert sorted(np.concatenate([check for _, check in split.inner])) == split.train.tolist()


def test_too_few_units_is_a_skip():
    with pytest.raises(NotApplicableError, match="12 labelled units"):
        block_folds(np.arange(24.0).reshape(12, 2))


def test_the_papers_split_is_80_10_10_and_follows_the_seed():
    split = random_split(200, seed=3)
    parts = split.train, split.inner[0][1], split.test
    assert [len(part) for part in parts] == [160, 20, 20]
    assert sorted(np.concatenate(parts)) == list(range(200))
    assert set(split.test) != set(random_split(200, seed=4).test)


def test_pooling_is_the_mean_or_the_inverse_distance_mean_of_eight():
    xy = np.column_stack([np.arange(10) * 40.0 + 10, np.full(10, 250)])
    weights, counts = pooling_weights(xy, Grid((0, 0, 1000, 500)).regions())
    closeness = np.where(np.arange(10) >= 2, 1 / (750 - xy[:, 0]), 0)
    np.testing.assert_allclose(weights.toarray(), [np.full(10, 0.1), closeness / closeness.sum()])
    assert counts.tolist() == [10, 0]


def test_the_score_pools_every_units_held_out_prediction(demo):
    outcome = evaluate("population", demo, "counts")
    table, folds = outcome.predictions, outcome.scores.folds
    assert len(table) == table["id"].nunique() == 256
    assert outcome.scores.pooled["r2"] == pytest.approx(r2_score(table["truth"], table["prediction"]))
    by_fold = np.average([fold.metrics["r2"] for fold in folds], weights=[fold.size for fold in folds])
    assert by_fold == pytest.approx(outcome.scores.pooled["r2"])


def test_a_method_gets_all_regions_and_no_labels(demo):
    seen = []

    class Spy(RegionEmbedder):
        def embed_regions(self, city, regions, run):
            seen.extend([city, regions])
            return regions.centres

    assert len(evaluate("functional-zone", demo, Spy()).predictions) < len(seen[1]) == 256
    assert type(seen[0]) is CityView
    assert not {"land_use", "population"} & {field.name for field in fields(CityView)}


@pytest.mark.parametrize(("task_name", "metric"), [("population", "rmse"), ("functional-zone", "kl")])
def test_set2set_under_the_papers_protocol_beats_the_constant(demo, task_name, metric):
    pooled, constant = (
        evaluate(task_name, demo, name, protocol="paper") for name in ("untrained-gcn", "constant")
    )
    assert pooled.scores.pooled[metric] < 0.8 * constant.scores.pooled[metric]
    assert pooled.scores.test == "paired-t"
    assert pooled.predictions["id"].tolist() == constant.predictions["id"].tolist()


def test_a_method_that_scribbles_on_its_inputs_harms_no_later_run(demo):
    class Vandal(RegionEmbedder):
        def embed_regions(self, city, regions, run):
            for values in (city.categories.codes, city.xy, regions.centres):
                values[:] = 0
            return regions.centres

    before = evaluate("functional-zone", demo, "counts").scores
    evaluate("functional-zone", demo, Vandal())
    assert evaluate("functional-zone", demo, "counts").scores == before
