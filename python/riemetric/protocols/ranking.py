"""Trains on some identities and ranks the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

from riemetric._arrays import Array
from riemetric.descriptors.image_descriptor import ImageDescriptor
from riemetric.evaluation import RankingScores, evaluate_ranking
from riemetric.io.dataset import Dataset
from riemetric.io.folders import natural_key
from riemetric.io.layouts import JUNK
from riemetric.io.splits import random_splits, read_splits
from riemetric.protocols.extraction import describe_files
from riemetric.protocols.progress import Progress
from riemetric.protocols.trials import run_trials

RANKS = (1, 5, 10, 20)


@dataclass(frozen=True)
class Trial:
    """Indices of images."""

    train: Array
    queries: Array
    gallery: Array


def _trial(data: Dataset, roles: Array) -> Trial:
    """Test images are queries if from the first camera, or without cameras, first of a person."""
    train, test, queries, gallery = (roles == r for r in ("train", "test", "query", "gallery"))
    if data.cameras is not None:
        asks = data.cameras == data.cameras.min()
    else:
        asks = np.zeros(len(test), bool)
        asks[np.flatnonzero(test)[np.unique(data.labels[test], return_index=True)[1]]] = True
    usable = data.labels != JUNK
    masks = train, queries | (test & asks), gallery | (test & ~asks)
    trial = Trial(*(np.flatnonzero(mask & usable) for mask in masks))
    for role, images in vars(trial).items():
        if not len(images):
            raise ValueError(
                f"a trial has no images for {role}; add identities, or check the roles"
            )
    return trial


def make_trials(data: Dataset, table: Path | None, count: int, seed: int) -> list[Trial]:
    """From a table of splits, the layout's own roles, or random halves of the identities."""
    if table is None and data.roles is not None:
        return [_trial(data, data.roles)]
    names = np.array(sorted(set(data.labels.tolist()), key=natural_key))
    if table is None:
        splits = random_splits(np.zeros(len(names), np.int64), count, seed)
    else:
        splits = read_splits(table, names.tolist())
    masks = [[np.isin(data.labels, names[part]) for part in (s.train, s.test)] for s in splits]
    return [_trial(data, np.select(pair, ["train", "test"], "unused")) for pair in masks]


def evaluate_methods(
    data: Dataset,
    trials: Sequence[Trial],
    descriptor: ImageDescriptor,
    methods: Mapping[str, Any],
    average_precision: str,
    progress: Progress,
) -> dict[str, list[RankingScores]]:
    """Each method's scores in each trial."""
    raw = describe_files(descriptor, data.files(), progress("Describing", len(data.labels)))

    def cameras(images: Array) -> Array | None:
        return None if data.cameras is None else data.cameras[images]

    def run(trial: Trial) -> dict[str, RankingScores]:
        features = raw[trial.train]
        fitted = clone(descriptor).fit_normalization(features)
        fitted.normalize(features)
        models = {
            name: clone(method).fit(features, data.labels[trial.train], cameras(trial.train))
            for name, method in methods.items()
        }
        del features
        sides = [fitted.normalize(raw[side]) for side in (trial.queries, trial.gallery)]
        return {
            name: evaluate_ranking(
                model.pairwise_distance(*sides),
                data.labels[trial.queries],
                data.labels[trial.gallery],
                cameras(trial.queries),
                cameras(trial.gallery),
                average_precision=average_precision,
            )
            for name, model in models.items()
        }

    scores = run_trials(run, trials, raw.nbytes, progress("Training and ranking", len(trials)))
    return {name: [trial[name] for trial in scores] for name in methods}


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
