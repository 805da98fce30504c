"""Subspaces, as arrays (..., d, k) whose columns span them.

In terms of the principal angles θ, the metrics are "geodesic" ‖θ‖, "projection" ‖sin θ‖ and
"binet-cauchy" (1 − Π cos² θ)^½.
"""

from typing import Any

from numpy.typing import ArrayLike

from riemetric._arrays import Array
from riemetric._native import core
from riemetric._scalars import as_name, as_number
from riemetric.geometry._batches import as_stack, averaged, mean_options, paired


def principal_angles(A: ArrayLike, B: ArrayLike) -> Any:
    """The k angles between each pair of subspaces, ascending, in radians."""
    return paired(core.principal_angles, A, B)


def distance_grassmann(
    A: ArrayLike, B: ArrayLike, metric: str = "geodesic", squared: bool = False
) -> Any:
    """The distance of each pair of subspaces."""
    return paired(
        lambda a, b: core.grassmann_distance(a, b, as_name(metric, "metric"), bool(squared)), A, B
    )


def pairwise_distance_grassmann(
    X: ArrayLike, Y: ArrayLike | None = None, metric: str = "geodesic", squared: bool = False
) -> Array:
    """The distance from each subspace of X to each subspace of Y, or of X."""
    rows = as_stack(X)
    columns = rows if Y is None else as_stack(Y, "Y")
    return core.grassmann_pairwise_distance(rows, columns, as_name(metric, "metric"), bool(squared))


def geodesic_grassmann(A: ArrayLike, B: ArrayLike, alpha: float = 0.5) -> Any:
    """An orthonormal basis at position `alpha` on a shortest path from A (0) to B (1)."""
    return paired(lambda a, b: core.grassmann_geodesic(a, b, as_number(alpha, "alpha")), A, B)


def mean_grassmann(
    X: ArrayLike,
    *,
    metric: str = "geodesic",
    sample_weight: ArrayLike | None = None,
    tol: float = 1e-8,
    maxiter: int = 500,
) -> Array:
    """An orthonormal basis of the mean over axis -3, under the geodesic or projection metric."""
    options = mean_options(sample_weight, tol, maxiter)
    return averaged(lambda group: core.grassmann_mean(group, as_name(metric, "metric"), options), X)
