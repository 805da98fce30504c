"""Covariance matrices of signals."""

from typing import Any

from numpy.typing import ArrayLike

from riemetric._native import core
from riemetric._scalars import as_name
from riemetric.geometry._batches import each


def covariances(X: ArrayLike, estimator: str = "cov") -> Any:
    """From (..., channels, times) to (..., channels, channels), by scm, cov, corr, lwf or oas."""
    return each(lambda signals: core.covariances(signals, as_name(estimator, "estimator")), X)
