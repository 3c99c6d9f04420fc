"""Cluster the parcels between roads, railways and rivers, and compare with their main land use."""

from functools import lru_cache

import numpy as np
import pandas as pd
from pydantic import Field
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from bench.about import AboutTask, Probe, Protocol
from bench.city.model import City
from bench.clusters import choose, cluster, scan
from bench.entrant import Entrant
from bench.errors import NotApplicableError
from bench.method import Array
from bench.pooling import region_vectors
from bench.scores import FoldScores, Metrics, Scores
from bench.task import Outcome, Task

from .class_metrics import kappa_by_unit, match_clusters
from .folds import block_folds
from .land_use import land_use_units
from .units import Units

ABOUT = AboutTask(
    metrics={
        "kappa": "higher",
        "accuracy": "higher",
        "nmi": "higher",
        "ari": "higher",
        "silhouette": "higher",
    },
    pooling={"nmi": "none", "ari": "none", "silhouette": "none"},
    needs=("land_use", "roads"),
)
SMALLEST_SHARE = 0.02


class Clustering(Task):
    k: int = Field(0, ge=0, le=100)
    """The number of clusters; 0 leaves it to the protocol."""

    def prepare(self, city: City) -> None:
        scored_parcels(city)

    def evaluate(self, city: City, entrant: Entrant, protocol: Protocol, probe: Probe) -> Outcome:
        units, seed = scored_parcels(city), entrant.run.seed
        truth, centres = units.truth, units.regions.centres[units.labelled]
        fold = block_folds(centres)
        # All parcels are clustered, so that which of them have a label plays no part.
        vectors = region_vectors(entrant, city.view, units.regions, with_count=False)
        found = (
            cluster(vectors, self.k or len(units.classes), seed)
            if self.k or protocol == "standard"
            else choose(scan(vectors, seed))
        )
        clusters = found.labels[units.labelled]
        predicted = match_clusters(truth, clusters)
        kappa = kappa_by_unit(truth, predicted)

        def score(part: Array) -> Metrics:
            return {
                "kappa": float(kappa[part].mean()),
                "accuracy": float(np.mean(truth[part] == predicted[part])),
                "nmi": float(normalized_mutual_info_score(truth[part], clusters[part])),
                "ari": float(adjusted_rand_score(truth[part], clusters[part])),
            }

        scores = Scores(
            pooled=score(fold >= 0) | {"silhouette": found.silhouette},
            folds=[
                FoldScores(fold=index, size=size, metrics=score(fold == index))
                for index, size in zip(*np.unique(fold, return_counts=True), strict=True)
            ],
            test="corrected-t",
            details={"classes": units.classes, "k": found.k},
        )
        names = np.array([*units.classes, "(unmatched)"])
        table = {"id": units.labelled.astype(str), "x": centres[:, 0], "y": centres[:, 1], "fold": fold}
        return Outcome(scores, pd.DataFrame(table | {"truth": names[truth], "prediction": names[predicted]}))


@lru_cache(maxsize=1)
def scored_parcels(city: City) -> Units:
    """The parcels' main uses, for the uses that hold 2% of the labelled parcels or more."""
    shares = land_use_units(city, city.view.parcels())
    main = shares.truth.argmax(axis=1)
    common = np.flatnonzero(np.bincount(main) >= SMALLEST_SHARE * len(main))
    if len(common) < 2:
        raise NotApplicableError("its parcels have fewer than two land uses")
    scored, classes = np.isin(main, common), tuple(shares.classes[code] for code in common)
    return Units(shares.regions, shares.labelled[scored], np.searchsorted(common, main[scored]), classes)
