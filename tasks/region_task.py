"""What the tasks that predict a region's truth from its vector share."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from bench.about import Probe, Protocol
from bench.city.model import City
from bench.entrant import Entrant
from bench.method import Array, RegionEmbedder, Regions
from bench.pooling import pooling_weights, region_vectors
from bench.scores import FoldScores, Metrics, Scores
from bench.spatial.overlay import area_shares
from bench.task import Forecast, Outcome, PredictingTask

from .folds import Split, block_splits, final_split, random_split
from .probes import predict, standardise
from .probes.neural import set2set
from .units import Units

Scorer = Callable[[Array, Array], Metrics]


class RegionTask(PredictingTask):
    @abstractmethod
    def units(self, city: City) -> Units: ...

    @abstractmethod
    def scorer(self, held_out: Array) -> Scorer:
        """The function of truth and prediction that scores any part of this held-out truth."""

    def evaluate(self, city: City, entrant: Entrant, protocol: Protocol, probe: Probe) -> Outcome:
        units = self.units(city)
        centres = units.regions.centres[units.labelled]
        splits = (
            block_splits(centres)
            if protocol == "standard"
            else [random_split(len(centres), entrant.run.seed)]
        )
        score = self.scorer(units.truth[np.concatenate([split.test for split in splits])])
        if protocol == "paper" and probe == "linear" and not isinstance(entrant.method, RegionEmbedder):
            predicted = [_pool_and_predict(city, entrant, units, splits[0])]
        else:
            vectors = region_vectors(entrant, city.view, units.regions, with_count=True)[units.labelled]
            predicted = [predict(probe, vectors, units.truth, split, entrant.run) for split in splits]
        return _outcome(units, splits, predicted, score, protocol)

    def predict(self, city: City, entrant: Entrant, probe: Probe) -> Forecast:
        """A unit coarser than a cell takes the mean of its cells' vectors, so one probe serves both."""
        units, cells = self.units(city), city.view.grid.regions()
        labelled = Regions(units.regions.shapes[units.labelled])
        splits, score = block_splits(labelled.centres), self.scorer(units.truth)
        of_cells = region_vectors(entrant, city.view, cells, with_count=True)
        vectors = np.vstack([area_shares(labelled, cells) @ of_cells, of_cells])
        truth = np.concatenate([units.truth, np.zeros((len(cells), *units.truth.shape[1:]))])
        # A cell is held out with the unit that it lies in, so no answer has seen its own label.
        unit, answers = labelled.locate(cells.centres), np.empty_like(truth)
        for split in [*splits, final_split(labelled.centres)]:
            inside = np.isin(unit, split.test if len(split.test) else -1)
            if len(asked := np.append(split.test, len(labelled) + np.flatnonzero(inside))):
                answers[asked] = predict(probe, vectors, truth, replace(split, test=asked), entrant.run)
        outcome = _outcome(units, splits, [answers[split.test] for split in splits], score, "standard")
        return Forecast(outcome, labelled.shapes, units.classes, answers[len(labelled) :], unit)


def _outcome(
    units: Units, splits: list[Split], predicted: list[Array], score: Scorer, protocol: Protocol
) -> Outcome:
    centres, tested = units.regions.centres[units.labelled], np.concatenate([split.test for split in splits])
    scores = Scores(
        pooled=score(units.truth[tested], np.concatenate(predicted)),
        folds=[
            FoldScores(fold=split.fold, size=len(part), metrics=score(units.truth[split.test], part))
            for split, part in zip(splits, predicted, strict=True)
        ],
        test="corrected-t" if protocol == "standard" else "paired-t",
        details={"classes": units.classes} if units.classes else {},
    )
    table = {
        "id": units.labelled[tested].astype(str),
        "x": centres[tested, 0],
        "y": centres[tested, 1],
        "fold": np.concatenate([np.full(len(split.test), split.fold) for split in splits]),
        "truth": units.truth[tested].tolist(),
        "prediction": np.concatenate(predicted).tolist(),
    }
    return Outcome(scores, pd.DataFrame(table).iloc[np.argsort(tested)])


def _pool_and_predict(city: City, entrant: Entrant, units: Units, split: Split) -> Array:
    """Set2Set over each region's POIs, or over the nearest eight where it has none."""
    members = pooling_weights(city.view.xy, units.regions)[0][units.labelled]
    vectors = standardise(entrant.shared_poi_vectors(city.view), np.unique(members[split.train].indices))
    known = units.truth.astype(np.float64)
    known[split.test] = np.nan
    return set2set(vectors[members.indices], np.diff(members.indptr), known, split, entrant.run)
