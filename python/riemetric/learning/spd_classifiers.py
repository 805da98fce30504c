"""Classifiers of SPD matrices by a fixed metric."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array
from riemetric._base import GalleryClassifier, MetricChoice, metric_for
from riemetric._native import core
from riemetric.geometry import distance, pairwise_distance
from riemetric.geometry._batches import as_stack, as_weights, metric_of, warn_unless_converged


class _MetricClassifier(GalleryClassifier):
    metric: MetricChoice

    def _prepare(self, X: ArrayLike) -> Array:
        return as_stack(X)

    def _distances(self, queries: Array, gallery: Array) -> Array:
        return pairwise_distance(queries, gallery, metric_for(self.metric, "distance"))

    def _to_gallery(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "gallery_")
        return self._distances(as_stack(X), self.gallery_)

    @property
    def covmeans_(self) -> Array:
        return np.asarray(self.gallery_)


class MDM(TransformerMixin, _MetricClassifier):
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
        metric = metric_of(metric_for(self.metric, "mean"))
        model = core.fit_mdm(as_stack(X), self._encode(y), metric, as_weights(sample_weight))
        warn_unless_converged(model)
        self.gallery_, self.labels_ = model.means.copy(), model.labels.copy()
        return self

    def transform(self, X: ArrayLike) -> Array:
        """The distance to each class's mean."""
        return self._to_gallery(X)

    def predict_proba(self, X: ArrayLike) -> Array:
        """The softmax of the negated squared distances."""
        return core.class_probabilities(self._to_gallery(X), self.labels_, len(self.labels_))


class KNearestNeighbor(_MetricClassifier):
    """A matrix takes the commonest class among the nearest training matrices.

    Parameters
    ----------
    n_neighbors : int
    metric : a name from ``riemetric.geometry``
    n_jobs : ignored
        Threads follow threadpoolctl and OMP_NUM_THREADS.
    """

    def __init__(
        self, n_neighbors: int = 5, metric: MetricChoice = "riemann", n_jobs: int | None = None
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.n_jobs = n_jobs

    def _neighbors(self) -> int:
        return self.n_neighbors

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        matrices, labels = as_stack(X), self._encode(y)
        if len(labels) != len(matrices) or not len(labels):
            raise ValueError(f"y has {len(labels)} entries for {len(matrices)} matrices")
        # A bad training matrix is named now, not at the first prediction.
        distance(matrices, matrices[0], metric_for(self.metric, "distance"))
        self.gallery_, self.labels_ = matrices.copy(), labels
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """The softmax of the neighbours' negated squared distances, summed by class."""
        return core.class_probabilities(self._to_gallery(X), self.labels_, self.n_neighbors)
