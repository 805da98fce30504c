"""Compares methods for sets, on identical splits or folds."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from riemetric._arrays import Array
from riemetric.evaluation import evaluate_verification
from riemetric.io.dataset import objects
from riemetric.io.pairs import Pairs
from riemetric.io.splits import Split
from riemetric.protocols.progress import Advance, Progress
from riemetric.protocols.trials import run_trials
from riemetric.recipes import SET_DESCRIPTORS, SetMethod

Result = dict[str, Any]
Scorer = Callable[[SetMethod, Any, Advance], Result]


def with_names(error: Exception, names: Sequence[str]) -> str:
    """The message with "set 3" replaced by that set's name."""
    return re.sub(r"\bset (\d+)", lambda found: f"set {names[int(found[1])]}", str(error))


def compare_methods(
    sets: Sequence[Array],
    names: Sequence[str],
    methods: Mapping[str, SetMethod],
    score: Scorer,
    steps: int,
    progress: Progress,
) -> list[Result]:
    """One result per method. Each descriptor is computed once, and a failure spoils one row."""
    results: dict[str, Result] = {}
    by_descriptor = sorted(methods, key=lambda name: methods[name].descriptor)
    for descriptor, group in groupby(by_descriptor, lambda name: methods[name].descriptor):
        start, items, failure = time.perf_counter(), None, ""
        try:
            recipe = SET_DESCRIPTORS.get(descriptor)
            items = recipe.build().transform(sets) if recipe else objects(sets)
        except ValueError as error:
            failure = with_names(error, names)
        seconds = time.perf_counter() - start
        for name in group:
            result = results[name] = {"descriptor": descriptor, "method": name}
            try:
                if not failure:
                    result |= score(methods[name], items, progress(name, steps))
                    result["descriptor_seconds"] = seconds
                else:
                    result |= {"accuracy": None, "error": failure}
            except ValueError as error:
                result |= {"accuracy": None, "error": str(error)}
    return [results[name] for name in methods]


def split_scorer(labels: Array, names: Array, splits: Sequence[Split], bytes_each: int) -> Scorer:
    classes, codes = np.unique(labels, return_inverse=True)

    def run(method: SetMethod, items: Any, split: Split) -> tuple[Array, float, float]:
        part = split.train
        try:
            start = time.perf_counter()
            learner = method.learner.build().fit(items[part], codes[part])
            trained, part = time.perf_counter(), split.test
            return learner.predict(items[part]), trained - start, time.perf_counter() - trained
        except ValueError as error:
            raise ValueError(with_names(error, names[part].tolist())) from error

    def score(method: SetMethod, items: Any, advance: Advance) -> Result:
        trials = run_trials(partial(run, method, items), splits, bytes_each, advance)
        predictions, train_seconds, query_seconds = zip(*trials, strict=True)
        percent = [
            100 * np.mean(p == codes[s.test]) for p, s in zip(predictions, splits, strict=True)
        ]
        return {
            "accuracy": float(np.mean(percent)),
            "accuracy_std": float(np.std(percent, ddof=1)) if len(splits) > 1 else 0.0,
            "trials": len(splits),
            "train_seconds": float(np.mean(train_seconds)),
            "query_seconds": float(np.mean(query_seconds)),
            "predictions": [classes[p] for p in predictions],
        }

    return score


def pair_scorer(pairs: Pairs) -> Scorer:
    def score(method: SetMethod, items: Any, advance: Advance) -> Result:
        learner, start = method.learner.build(), time.perf_counter()
        if not hasattr(learner, "fold_distances"):
            raise ValueError("it needs class labels, and pairs give none")
        distances = learner.fold_distances(items, pairs.items, pairs.same, pairs.folds)
        scores = evaluate_verification(distances, pairs.same, pairs.folds)
        advance(1)
        return {
            "accuracy": 100 * scores.accuracy,
            "standard_error": 100 * scores.standard_error,
            "auc": 100 * scores.auc,
            "eer": 100 * scores.eer,
            "folds": len(scores.fold_accuracies),
            "train_seconds": time.perf_counter() - start,
        }

    return score
