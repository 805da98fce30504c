"""Geodesics between SPD matrices."""

from typing import Any, Protocol

from numpy.typing import ArrayLike

from riemetric._native import core
from riemetric._scalars import as_number
from riemetric.geometry._batches import metric_of, named, paired


def geodesic(
    A: ArrayLike, B: ArrayLike, alpha: float, metric: str = "riemann", p: float | None = None
) -> Any:
    """The point at position `alpha` from A (0) to B (1). logdet and the Kullbacks have none."""
    return paired(
        lambda a, b: core.geodesic(a, b, as_number(alpha, "alpha"), metric_of(metric, p)), A, B
    )


class _Geodesic(Protocol):
    def __call__(self, A: ArrayLike, B: ArrayLike, alpha: float = 0.5) -> Any: ...


def _under(metric: str) -> _Geodesic:
    def function(A: ArrayLike, B: ArrayLike, alpha: float = 0.5) -> Any:
        return geodesic(A, B, alpha, metric)

    return named(function, f"geodesic_{metric}", f"``geodesic`` under the metric {metric}.")


geodesic_euclid = _under("euclid")
geodesic_logchol = _under("logchol")
geodesic_logeuclid = _under("logeuclid")
geodesic_riemann = _under("riemann")
geodesic_wasserstein = _under("wasserstein")
