"""Beijing, as prepared, against the figures known for its sources."""

import numpy as np
import pytest
import shapely

from bench.city.builtin.graphhopper import read_roads
from tests.support import evaluate, task


def test_pois(beijing):
    assert len(beijing.pois) == beijing.pois["id"].nunique() == 25_391
    assert list(beijing.pois) == ["id", "x", "y", "name", "category_1", "category_2", "target"]


def test_each_road_is_as_long_as_the_file_says(mirror, beijing):
    roads = read_roads(mirror / "beijing").to_crs(beijing.info.crs)
    assert len(roads) == 78_215
    np.testing.assert_allclose(roads.length, roads["metres"], rtol=0.005, atol=1)
    assert shapely.length(beijing.view.roads).sum() == pytest.approx(8e6, rel=0.01)


def test_population_is_not_summed_over_repeated_pixels(beijing):
    assert beijing.population["people"].sum() == pytest.approx(13.58e6, rel=0.001)
    assert len(task("population").units(beijing).labelled) == pytest.approx(1217, abs=5)


def test_land_use_shares(beijing):
    units = task("functional-zone").units(beijing)
    assert len(units.classes) == 9
    assert len(units.labelled) == pytest.approx(1850, rel=0.03)
    np.testing.assert_allclose(units.truth.sum(axis=1), 1)
    assert shapely.area(beijing.land_use["geometry"].to_numpy()).sum() < 961e6 / 2
    assert np.isin(units.labelled, beijing.view.grid.cell_of(beijing.view.xy)).mean() == pytest.approx(
        0.59, abs=0.01
    )


@pytest.mark.parametrize(
    ("task_name", "control", "metric", "reference"),
    [
        ("population", "counts", "r2", 0.27),
        ("functional-zone", "constant", "kl", 1.19),
        ("functional-zone", "counts", "kl", 1.09),
    ],
)
def test_controls_land_near_scikit_learn_on_the_same_files(beijing, task_name, control, metric, reference):
    assert evaluate(task_name, beijing, control).scores.pooled[metric] == pytest.approx(reference, abs=0.03)
