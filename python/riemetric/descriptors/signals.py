"""From signals to covariance matrices, and from those to vectors."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from riemetric._arrays import Array
from riemetric._base import MetricChoice, StatelessTransformer, VectorTransformer, metric_for
from riemetric._native import core
from riemetric.geometry import untangent_space
from riemetric.geometry._batches import as_stack, as_weights, metric_of, warn_unless_converged
from riemetric.state import State


class Covariances(StatelessTransformer):
    """Signals (n, channels, times) as covariance matrices (n, channels, channels).

    Parameters
    ----------
    estimator : "scm", "cov", "corr", "lwf" or "oas"
        The sample covariance over the length, the same over one less, correlations, or shrinkage
        by Ledoit and Wolf's rule or the oracle approximation.
    """

    def __init__(self, estimator: str = "scm") -> None:
        self.estimator = estimator

    def _implied_state(self) -> State:
        return State(core.CovarianceOptions(estimator=self.estimator))

    def transform(self, X: ArrayLike) -> Array:
        return core.covariances(as_stack(X), self.model_.estimator)


class TangentSpace(VectorTransformer):
    """SPD matrices as vectors in the tangent space at the mean of the training matrices.

    Parameters
    ----------
    metric : "riemann", "logeuclid", "euclid", or a dict with the keys "mean" and "map"
    tsupdate : bool
        Transforms each batch at its own mean instead, against drift between recordings.

    Attributes
    ----------
    reference_ : array of shape (d, d)
    """

    def __init__(self, metric: MetricChoice = "riemann", tsupdate: bool = False) -> None:
        self.metric = metric
        self.tsupdate = tsupdate

    def _fit(self, X: ArrayLike, sample_weight: ArrayLike | None, with_vectors: bool) -> Array:
        options = core.TangentSpaceOptions(
            mean=metric_of(metric_for(self.metric, "mean")),
            map=metric_for(self.metric, "map"),
            update=bool(self.tsupdate),
        )
        weights = as_weights(sample_weight)
        model, summary, vectors = core.fit_tangent_space(
            as_stack(X), options, weights, with_vectors
        )
        warn_unless_converged(summary)
        self.state_ = State(model)
        return vectors

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        self._fit(X, sample_weight, with_vectors=False)
        return self

    def fit_transform(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Array:
        return self._fit(X, sample_weight, with_vectors=True)

    @property
    def reference_(self) -> Array:
        return np.asarray(self.model_.reference)

    def _output_length(self) -> int:
        return len(self.reference_) * (len(self.reference_) + 1) // 2

    def transform(self, X: ArrayLike) -> Array:
        return core.tangent_vectors(self.model_, as_stack(X))

    def inverse_transform(self, X: ArrayLike) -> Any:
        return untangent_space(X, self.reference_, metric=self.model_.options.map)
