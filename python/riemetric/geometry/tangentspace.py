"""SPD matrices as tangent vectors."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riemetric._arrays import Array, as_real, as_table
from riemetric._native import core
from riemetric._scalars import as_name
from riemetric.geometry._batches import Shape, as_batch, each, restore


def _as_vectors(T: ArrayLike) -> tuple[Array, Shape]:
    rows, leading = as_batch(np.atleast_1d(as_real(T, "T"))[..., None, :], "T")
    return rows[:, 0], leading


def upper(X: ArrayLike) -> Any:
    """The upper triangle row by row, with √2 times the entries off the diagonal."""
    return each(core.upper, X)


def unupper(T: ArrayLike) -> Any:
    """The inverse of ``upper``."""
    vectors, leading = _as_vectors(T)
    return restore(core.unupper(vectors), leading)


def tangent_space(X: ArrayLike, Cref: ArrayLike, *, metric: str = "riemann") -> Any:
    """``upper`` of log(C^−½ X C^−½). The metric may also be logeuclid or euclid."""
    return each(
        lambda batch: core.tangent_space(batch, as_table(Cref, "Cref"), as_name(metric, "metric")),
        X,
    )


def untangent_space(T: ArrayLike, Cref: ArrayLike, *, metric: str = "riemann") -> Any:
    """The inverse of ``tangent_space``."""
    vectors, leading = _as_vectors(T)
    return restore(
        core.untangent_space(vectors, as_table(Cref, "Cref"), as_name(metric, "metric")), leading
    )
