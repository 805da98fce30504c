"""Trains on some identities and ranks the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

from riemetric._arrays import Array
from riemetric._native import core
from riemetric.descriptors.image_descriptor import ImageDescriptor
from riemetric.evaluation import RankingScores, evaluate_ranking
from riemetric.io.dataset import Dataset
from riemetric.io.folders import natural_key
from riemetric.io.layouts import JUNK
from riemetric.io.splits import random_splits, read_splits
from riemetric.learning.xqda import XQDA
from riemetric.protocols.extraction import describe_files
from riemetric.protocols.progress import Progress
from riemetric.protocols.trials import run_trials

RANKS = (1, 5, 10, 20)
_ROWS_IN_MEMORY = 1024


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


def _score(data: Dataset, trial: Trial, distances: Array, average_precision: str) -> RankingScores:
    labels = [data.labels[trial.queries], data.labels[trial.gallery]]
    if data.cameras is not None:
        labels += [data.cameras[trial.queries], data.cameras[trial.gallery]]
    return evaluate_ranking(distances, *labels, average_precision=average_precision)


def evaluate_methods(
    data: Dataset,
    trials: Sequence[Trial],
    descriptor: ImageDescriptor,
    methods: Mapping[str, XQDA],
    average_precision: str,
    progress: Progress,
) -> dict[str, list[RankingScores]]:
    """Each method's scores in each trial.

    Several trials share one table of descriptors. A single trial holds only its training rows.
    """
    shared = len(trials) > 1
    used = np.unique(
        np.concatenate([images for trial in trials for images in vars(trial).values()])
    )
    advance = progress("Describing", len(used))
    table = describe_files(descriptor, data.sources[used], advance, np.float32) if shared else None

    def rows(images: Array) -> Array:
        if table is not None:
            return table[np.searchsorted(used, images)]
        return describe_files(descriptor, data.sources[images], advance, np.float32)

    def run(trial: Trial) -> dict[str, RankingScores]:
        fitted = clone(descriptor)
        features = fitted.fit_normalize(rows(trial.train))
        cameras = None if data.cameras is None else data.cameras[trial.train]
        learners = {
            name: clone(method).fit(features, data.labels[trial.train], cameras)
            for name, method in methods.items()
        }
        del features
        sides: dict[str, list[Array]] = {name: [] for name in methods}
        for images in (trial.queries, trial.gallery):
            parts = np.array_split(images, -(-len(images) // _ROWS_IN_MEMORY))
            blocks = (fitted.normalize(rows(part)) for part in parts)
            vectors = [
                [core.transform(m.model_, block) for m in learners.values()] for block in blocks
            ]
            for name, pieces in zip(learners, zip(*vectors, strict=True), strict=True):
                sides[name].append(np.concatenate(pieces))
        return {
            name: _score(
                data,
                trial,
                core.signed_distances(queries, gallery, learners[name].model_.signs),
                average_precision,
            )
            for name, (queries, gallery) in sides.items()
        }

    size = 8 * len(trials[0].train) * descriptor.n_features
    scores = run_trials(run, trials, size, progress("Training and ranking", len(trials)))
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
