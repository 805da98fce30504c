"""RMML's sums over pairs, which add up across batches and machines."""

from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from riemetric._arrays import Array, encode_labels, require_one_label_type
from riemetric._base import encode_classes
from riemetric._native import core
from riemetric.state import State


def summed(points: core.ManifoldBatch, y: ArrayLike) -> State:
    """The state of one batch, with its sums and no metric yet."""
    classes, labels = encode_classes(y)
    return State(None, classes, points, labels, statistics=core.rmml_statistics(points, labels))


def _statistics(state: State, classes: Array) -> core.RmmlStatistics:
    """The sums of a fit, with labels that are positions in `classes`."""
    codes = np.searchsorted(classes, np.asarray(state.classes))
    if state.statistics is None:
        return core.rmml_statistics(state.examples, codes[state.labels])
    statistics: core.RmmlStatistics = state.statistics
    if len(codes) == len(classes):
        return statistics
    return statistics.replace(classes=[g.replace(label=codes[g.label]) for g in statistics.classes])


def joined(*states: State) -> State:
    """The state of all the batches together, with no metric yet."""
    if any(state.examples is None for state in states):
        raise ValueError("RMML: only fits on class labels can be joined; fit both on labels")
    parts = [np.asarray(state.classes)[state.labels] for state in states]
    require_one_label_type(parts[0], parts[-1], "RMML: the labels of the fits")
    classes, labels = encode_labels(np.concatenate(parts), "y")
    statistics = reduce(core.merge, (_statistics(state, classes) for state in states))
    points = reduce(core.concatenate, (state.examples for state in states))
    return State(None, classes, points, labels, statistics=statistics)
