"""From signals to covariance matrices, and from those to vectors."""

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import Array
from riemetric._base import Estimator, MetricChoice, StatelessTransformer, metric_for
from riemetric._native import core
from riemetric.geometry import gmean, tangent_space, untangent_space
from riemetric.geometry._batches import as_stack, mean_options, metric_of, warn_unless_converged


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

    def transform(self, X: ArrayLike) -> Array:
        return core.covariances(as_stack(X), self.estimator)


class TangentSpace(TransformerMixin, Estimator):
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

    def _at_mean(self, X: ArrayLike, sample_weight: ArrayLike | None) -> tuple[Array, Array]:
        summary, vectors = core.tangent_space_at_mean(
            as_stack(X),
            metric_of(metric_for(self.metric, "mean")),
            metric_for(self.metric, "map"),
            mean_options(sample_weight),
        )
        warn_unless_converged(summary)
        return summary.mean.copy(), vectors

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        metric = metric_for(self.metric, "mean")
        self.reference_ = gmean(as_stack(X), metric=metric, sample_weight=sample_weight)
        return self

    def fit_transform(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Array:
        self.reference_, vectors = self._at_mean(X, sample_weight)
        return vectors

    def transform(self, X: ArrayLike) -> Any:
        check_is_fitted(self)
        if self.tsupdate:
            return self._at_mean(X, None)[1]
        return tangent_space(as_stack(X), self.reference_, metric=metric_for(self.metric, "map"))

    def inverse_transform(self, X: ArrayLike) -> Any:
        check_is_fitted(self)
        return untangent_space(X, self.reference_, metric=metric_for(self.metric, "map"))
