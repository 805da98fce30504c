"""Classifiers of SPD matrices by a fixed metric."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from riemetric._arrays import Array
from riemetric._base import Classifier, MetricChoice, VectorTransformer, encode_classes, metric_for
from riemetric._native import core
from riemetric._scalars import as_whole
from riemetric.geometry import pairwise_distance
from riemetric.geometry._batches import as_stack, as_weights, metric_of, warn_unless_converged
from riemetric.state import State


class _MetricClassifier(Classifier):
    def _to_references(self, X: ArrayLike) -> tuple[Array, Array, int]:
        model = self.model_
        return core.spd_distances(model, as_stack(X)), model.labels, getattr(model, "neighbors", 1)

    def pairwise_distance(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """The distance from each matrix of X to each matrix of Y, or of X."""
        return pairwise_distance(X, Y, self.model_.distance.kind)


class MDM(VectorTransformer, _MetricClassifier):
    """Minimum distance to mean: a matrix takes the class whose mean is nearest.

    Parameters
    ----------
    metric : a name from ``riemetric.geometry``, or a dict with the keys "mean" and "distance"
    n_jobs : ignored
        Threads follow threadpoolctl and OMP_NUM_THREADS.

    Attributes
    ----------
    classes_ : array
    covmeans_ : array of shape (n_classes, d, d)
    """

    def __init__(self, metric: MetricChoice = "riemann", n_jobs: int | None = None) -> None:
        self.metric = metric
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        (classes, labels), weights = encode_classes(y), as_weights(sample_weight)
        mean, distance = (metric_of(metric_for(self.metric, use)) for use in ("mean", "distance"))
        model = core.fit_mdm(as_stack(X), labels, mean, weights, distance)
        warn_unless_converged(model)
        self.state_ = State(model, classes)
        return self

    @property
    def covmeans_(self) -> Array:
        return np.asarray(self.model_.means)

    def _output_length(self) -> int:
        return len(self.classes_)

    def transform(self, X: ArrayLike) -> Array:
        """The distance to each class's mean."""
        return self._to_references(X)[0]

    def _class_scores(self, X: Any) -> Array:
        return -(self._to_references(X)[0] ** 2)

    def predict_proba(self, X: ArrayLike) -> Array:
        """The softmax of the negated squared distances, which are ``decision_function``."""
        return core.class_probabilities(*self._to_references(X)[:2], len(self.classes_))


class KNearestNeighbor(_MetricClassifier):
    """A matrix takes the commonest class among the nearest training matrices.

    Parameters
    ----------
    n_neighbors : int
    metric : a name from ``riemetric.geometry``
    n_jobs : ignored
        Threads follow threadpoolctl and OMP_NUM_THREADS.
    """

    training_data_held = "every training matrix"

    def __init__(
        self, n_neighbors: int = 5, metric: MetricChoice = "riemann", n_jobs: int | None = None
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        (classes, labels), neighbors = encode_classes(y), as_whole(self.n_neighbors, "n_neighbors")
        metric = metric_of(metric_for(self.metric, "distance"))
        self.state_ = State(core.fit_knn(as_stack(X), labels, neighbors, metric), classes)
        return self

    @property
    def covmeans_(self) -> Array:
        """The training matrices, under pyRiemann's name for them."""
        return np.asarray(self.model_.examples)

    def predict_proba(self, X: ArrayLike) -> Array:
        """The softmax of the neighbours' negated squared distances, summed by class."""
        return core.class_probabilities(*self._to_references(X))

    _class_scores = predict_proba
