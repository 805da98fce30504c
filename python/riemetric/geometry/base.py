"""Functions of symmetric matrices with shape (..., d, d)."""

from typing import Any

from numpy.typing import ArrayLike

from riemetric._native import core
from riemetric._scalars import as_number
from riemetric.geometry._batches import each


def logm(C: ArrayLike) -> Any:
    """The logarithm of positive definite matrices."""
    return each(core.logm, C)


def expm(C: ArrayLike) -> Any:
    """The exponential of symmetric matrices."""
    return each(core.expm, C)


def sqrtm(C: ArrayLike) -> Any:
    """The square root of positive semidefinite matrices."""
    return each(core.sqrtm, C)


def invsqrtm(C: ArrayLike) -> Any:
    """The inverse square root of positive definite matrices."""
    return each(core.invsqrtm, C)


def powm(C: ArrayLike, alpha: float) -> Any:
    """Negative powers need positive definite matrices, and fractional ones semidefinite."""
    return each(lambda batch: core.powm(batch, as_number(alpha, "alpha")), C)


def nearest_sym_pos_def(X: ArrayLike, reg: float = 1e-6) -> Any:
    """The nearest symmetric matrix whose eigenvalues are at least `reg` times the largest."""
    return each(lambda batch: core.nearest_sym_pos_def(batch, as_number(reg, "reg")), X)
