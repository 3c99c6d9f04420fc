"""`annotate` on Beijing's POIs as a file, with a random fifth of the categories blanked."""

import numpy as np

import bench
from bench.annotating.rows import Rows


def test_sure_answers_are_right(benchmark, beijing, tmp_path):
    table, levels = Rows.of_city(beijing).table, ["category_1", "category_2"]
    truth = np.array([" > ".join(dict.fromkeys(path)) for path in table[levels].to_numpy()])
    blank = np.random.default_rng(0).random(len(table)) < 0.2
    table.loc[blank, levels] = ""
    table.to_csv(tmp_path / "pois.csv", index=False)
    found = benchmark.pedantic(bench.annotate, [tmp_path / "pois.csv"]).table
    right, confidence = found["final_category"] == truth, found["confidence"]
    for low, high in ((0, 1), (0.9, 1), (0.7, 0.9), (0.5, 0.7), (0, 0.5)):
        rows = blank & confidence.between(low, high, "left")
        said, was = confidence[rows].mean(), right[rows].mean()
        print(f"\n{low} to {high}: {rows.sum()} POIs, mean confidence {said:.3f}, right {was:.3f}")
    assert right[blank & (confidence >= 0.9)].mean() >= 0.9
