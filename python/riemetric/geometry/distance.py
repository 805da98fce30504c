"""Distances between SPD matrices."""

from typing import Any, Protocol

from numpy.typing import ArrayLike

from riemetric._arrays import Array
from riemetric._native import core
from riemetric.geometry._batches import as_stack, metric_of, named, paired


def distance(
    A: ArrayLike,
    B: ArrayLike,
    metric: str = "riemann",
    squared: bool = False,
    p: float | None = None,
) -> Any:
    """The distance of each pair of matrices with shape (..., d, d), which broadcast.

    The metrics are riemann, logeuclid, euclid, logdet, wasserstein, logchol, harmonic, kullback,
    kullback_sym, and poweuclid with its exponent `p`.
    """
    return paired(lambda a, b: core.distance(a, b, metric_of(metric, p), bool(squared)), A, B)


def pairwise_distance(
    X: ArrayLike,
    Y: ArrayLike | None = None,
    metric: str = "riemann",
    squared: bool = False,
    p: float | None = None,
) -> Array:
    """The distance from each matrix of X to each matrix of Y, or of X."""
    if Y is None:
        return core.distances_within(as_stack(X), metric_of(metric, p), bool(squared))
    return core.distances_between(
        as_stack(X), as_stack(Y, "Y"), metric_of(metric, p), bool(squared)
    )


class _Distance(Protocol):
    def __call__(self, A: ArrayLike, B: ArrayLike, squared: bool = False) -> Any: ...


def _under(metric: str) -> _Distance:
    def function(A: ArrayLike, B: ArrayLike, squared: bool = False) -> Any:
        return distance(A, B, metric, squared)

    return named(function, f"distance_{metric}", f"``distance`` under the metric {metric}.")


distance_euclid = _under("euclid")
distance_harmonic = _under("harmonic")
distance_kullback = _under("kullback")
distance_kullback_sym = _under("kullback_sym")
distance_logchol = _under("logchol")
distance_logdet = _under("logdet")
distance_logeuclid = _under("logeuclid")
distance_riemann = _under("riemann")
distance_wasserstein = _under("wasserstein")


def distance_poweuclid(A: ArrayLike, B: ArrayLike, p: float, squared: bool = False) -> Any:
    """‖Aᵖ − Bᵖ‖ / |p|, and the log-Euclidean distance for p = 0."""
    return distance(A, B, "poweuclid", squared, p)
