"""Puts arguments in the form that the C++ module takes. Their values are checked there."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

Array = NDArray[Any]

NO_LABELS = np.empty(0, np.int64)


def as_real(values: ArrayLike, name: str) -> Array:
    """A contiguous float32 array if that is what was given, and float64 otherwise."""
    if issparse(values):
        raise TypeError(f"{name} is sparse; pass a dense array")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} mixes different sizes; give items of one shape") from error
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must be real")
    return np.asarray(array, np.float32 if array.dtype == np.float32 else np.float64, order="C")


def as_table(values: ArrayLike, name: str) -> Array:
    table = as_real(values, name)
    if table.ndim != 2:
        raise ValueError(
            f"{name} must have two dimensions, but has shape {table.shape}. "
            "Reshape your data to one row per item"
        )
    return table


def encode_labels(labels: ArrayLike | None, name: str) -> tuple[Array, Array]:
    """The distinct labels in order, and each item's position among them."""
    if labels is None:
        raise ValueError(f"{name} should be a 1d array of labels, not None")
    array = np.asarray(labels)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{name} must be a 1d array of labels, but has shape {array.shape}")
    missing = np.flatnonzero(array != array)
    if missing.size:
        raise ValueError(f"{name}[{missing[0]}] is NaN; label that item or remove it")
    try:
        classes, codes = np.unique(array, return_inverse=True)
    except TypeError as error:
        raise ValueError(f"{name} mixes label types or holds None; use one type") from error
    return classes, codes.astype(np.int64, copy=False)


def optional_codes(labels: ArrayLike | None, name: str) -> Array:
    return NO_LABELS if labels is None else encode_labels(labels, name)[1]


def as_pairs(pairs: ArrayLike) -> tuple[Array, Array]:
    array = np.asarray(pairs)
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind not in "iu":
        raise ValueError(f"pairs must be integers of shape (m, 2), not {array.dtype} {array.shape}")
    return array[:, 0].astype(np.int64), array[:, 1].astype(np.int64)


def as_flags(same: ArrayLike) -> Array:
    """1 for a pair of one identity. A different pair is False, 0 or -1."""
    array = np.asarray(same)
    if array.ndim != 1 or not np.isin(array, (1, 0, -1)).all():
        raise ValueError("same must hold True or 1 for one identity, and False, 0 or -1 otherwise")
    return np.asarray(array == 1, np.int64)
