"""Trains on some identities and ranks the others."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from riemetric.descriptors.image_descriptor import ImageDescriptor
from riemetric.evaluation import RankingScores, evaluate_ranking
from riemetric.io.ranking_data import RankingData
from riemetric.io.splits import Split
from riemetric.protocols.extraction import describe_files
from riemetric.protocols.progress import Progress
from riemetric.protocols.trials import run_trials

RANKS = (1, 5, 10, 20)


def evaluate_methods(
    data: RankingData,
    splits: Sequence[Split],
    descriptor: ImageDescriptor,
    methods: Mapping[str, Any],
    average_precision: str,
    progress: Progress,
) -> dict[str, list[RankingScores]]:
    """Each method's scores on each split of the identities."""
    raw = describe_files(descriptor, data.paths, progress("Describing", len(data.paths)))

    def run(split: Split) -> dict[str, RankingScores]:
        train = np.isin(data.identities, split.train)
        test = np.isin(data.identities, split.test)
        queries, gallery = test & data.is_query, test & ~data.is_query
        features = raw[train]
        fitted = clone(descriptor).fit_normalization(features)
        fitted.normalize(features)
        models = {
            name: clone(method).fit(features, data.identities[train], cameras=data.cameras[train])
            for name, method in methods.items()
        }
        del features
        sides = [fitted.normalize(raw[side]) for side in (queries, gallery)]
        return {
            name: evaluate_ranking(
                model.pairwise_distance(*sides),
                data.identities[queries],
                data.identities[gallery],
                data.cameras[queries],
                data.cameras[gallery],
                average_precision=average_precision,
            )
            for name, model in models.items()
        }

    trials = run_trials(run, splits, raw.nbytes, progress("Training and ranking", len(splits)))
    return {name: [trial[name] for trial in trials] for name in methods}


def summarize(trials: Sequence[RankingScores]) -> dict[str, Any]:
    """Means over trials, in percent."""
    percent = {f"rank{k}": [100 * scores.rank(k) for scores in trials] for k in RANKS}
    percent["map"] = [100 * scores.map for scores in trials]
    percent["minp"] = [100 * scores.minp for scores in trials]
    return {
        **{name: float(np.mean(values)) for name, values in percent.items()},
        "average_precision": trials[0].average_precision,
        "trials": len(trials),
        "queries": sum(len(scores.first_ranks) for scores in trials),
        "unmatched_queries": sum(len(scores.unmatched) for scores in trials),
    }
