"""The probe of extremely randomised trees."""

import numpy as np

from bench.method import Array, Run

from ..folds import Split


def trees(features: Array, truth: Array, split: Split, run: Run) -> Array:
    from sklearn.ensemble import ExtraTreesRegressor

    # With very few candidates, a tree often finds no split that leaves three units a side, and stops early.
    candidates = min(features.shape[1], max(10, round(0.3 * features.shape[1])))
    forest = ExtraTreesRegressor(200, min_samples_leaf=3, max_features=candidates, random_state=run.seed)
    predicted = forest.fit(features[split.train], truth[split.train]).predict(features[split.test])
    if truth.ndim == 1:
        return np.asarray(predicted)
    # One more tree that votes for every class alike keeps the shares above zero.
    shares = predicted.reshape(len(split.test), -1) * len(forest) + 1 / truth.shape[1]
    return np.asarray(shares / (len(forest) + 1))
