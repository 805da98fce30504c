"""Means of SPD matrices. They reduce axis -3."""

from typing import Any, Protocol

from numpy.typing import ArrayLike

from riemetric._arrays import Array
from riemetric._native import core
from riemetric.geometry._batches import averaged, mean_options, metric_of, named


def gmean(
    X: ArrayLike,
    p: float | None = None,
    *,
    metric: str = "riemann",
    sample_weight: ArrayLike | None = None,
    tol: float = 1e-8,
    maxiter: int = 50,
    init: ArrayLike | None = None,
) -> Array:
    """The mean under any metric of ``distance``.

    riemann, logdet and wasserstein iterate from `init`, or from the arithmetic mean, until their
    residual, which has no units, is at most `tol`. If they stop before, a warning gives it.
    """
    options = mean_options(sample_weight, tol, maxiter, init)
    return averaged(lambda group: core.mean(group, metric_of(metric, p), options), X)


class _Mean(Protocol):
    def __call__(
        self, X: ArrayLike, sample_weight: ArrayLike | None = None, **options: Any
    ) -> Array: ...


def _under(metric: str) -> _Mean:
    def function(X: ArrayLike, sample_weight: ArrayLike | None = None, **options: Any) -> Array:
        return gmean(X, metric=metric, sample_weight=sample_weight, **options)

    return named(function, f"mean_{metric}", f"``gmean`` under the metric {metric}.")


mean_euclid = _under("euclid")
mean_harmonic = _under("harmonic")
mean_kullback = _under("kullback")
mean_kullback_sym = _under("kullback_sym")
mean_logchol = _under("logchol")
mean_logdet = _under("logdet")
mean_logeuclid = _under("logeuclid")
mean_riemann = _under("riemann")
mean_wasserstein = _under("wasserstein")


def mean_poweuclid(X: ArrayLike, p: float, *, sample_weight: ArrayLike | None = None) -> Array:
    """(Σ w Xᵖ)^(1/p), and the log-Euclidean mean for p = 0."""
    return gmean(X, p, metric="poweuclid", sample_weight=sample_weight)
