"""Puts arguments in the form that the C++ module takes. Their values are checked there."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

NO_LABELS = np.empty(0, np.int64)


def require_unmasked(values: Any, name: str) -> None:
    """NumPy drops a mask on conversion, which would turn the hidden values into data."""
    if isinstance(values, list | tuple):
        if values and not isinstance(values[0], int | float | str):
            for part in values:
                require_unmasked(part, name)
    elif type(values) is not np.ndarray and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values; remove them, or fill them in with .filled()")


def as_real(values: ArrayLike, name: str) -> Array:
    """A contiguous float32 array if that is what was given, and float64 otherwise."""
    if hasattr(values, "tocsr"):
        raise TypeError(f"{name} is sparse; pass a dense array")
    require_unmasked(values, name)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} mixes different sizes; give items of one shape") from error
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must be real")
    return np.asarray(array, np.float32 if array.dtype == np.float32 else np.float64, order="C")


def as_doubles(values: ArrayLike, name: str) -> Array:
    """A contiguous float64 array. If it does not fit in memory, NumPy says how large it is."""
    return as_real(values, name).astype(np.float64, copy=False)


def as_table(values: ArrayLike, name: str) -> Array:
    table = as_real(values, name)
    if table.ndim != 2:
        raise ValueError(
            f"{name} must have two dimensions, but has shape {table.shape}. "
            "Reshape your data to one row per item"
        )
    return table


def _first_missing(labels: Array) -> int | None:
    if labels.dtype != object:
        missing = np.flatnonzero(labels != labels)
        return int(missing[0]) if missing.size else None
    # NaN is not equal to itself, and pandas' NA answers neither True nor False.
    equal = (label is not None and str(label == label) == "True" for label in labels)
    return next((position for position, is_there in enumerate(equal) if not is_there), None)


def as_labels(labels: ArrayLike | None, name: str) -> Array:
    """One label per item, all numbers or all text, and none missing."""
    if labels is None:
        raise ValueError(f"{name} should be a 1d array of labels, not None")
    require_unmasked(labels, name)
    array = given = np.asarray(labels)
    if array.dtype.kind in "SU" and not isinstance(labels, np.ndarray):
        # NumPy has written any number among the text, and NaN too, as text.
        given = np.asarray(labels, object)
    if array.ndim == 2 and array.shape[1] == 1:
        array, given = array[:, 0], given[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{name} must be a 1d array of labels, but has shape {array.shape}")
    kinds = (
        {issubclass(k, str | bytes) for k in set(map(type, given))} if given.dtype == object else {}
    )
    if kinds != {True} and (position := _first_missing(given)) is not None:
        raise ValueError(f"{name}[{position}] is NaN or None; label that item or remove it")
    if len(kinds) > 1:
        raise ValueError(f"{name} mixes label types, text and numbers; use one type")
    return array


def require_one_label_type(first: Array, second: Array, names: str) -> None:
    """The number 1 never equals the text "1", so such labels would all look different."""
    kinds = {
        "text" if isinstance(label, str) else "bytes" if isinstance(label, bytes) else "numbers"
        for label in (*first[:1], *second[:1])
    }
    if len(kinds) > 1:
        raise ValueError(f"{names} are {' against '.join(sorted(kinds))}; use one type for both")


def encode_labels(labels: ArrayLike | None, name: str) -> tuple[Array, Array]:
    """The distinct labels in order, and each item's position among them."""
    try:
        classes, codes = np.unique(as_labels(labels, name), return_inverse=True)
    except TypeError as error:
        raise ValueError(f"{name} mixes label types; use one type") from error
    return classes, codes.astype(np.int64, copy=False)


def optional_codes(labels: ArrayLike | None, name: str) -> Array:
    return NO_LABELS if labels is None else encode_labels(labels, name)[1]


def as_pairs(pairs: ArrayLike) -> tuple[Array, Array]:
    require_unmasked(pairs, "pairs")
    array = np.asarray(pairs)
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind not in "iu":
        raise ValueError(f"pairs must be integers of shape (m, 2), not {array.dtype} {array.shape}")
    return array[:, 0].astype(np.int64), array[:, 1].astype(np.int64)


def as_flags(same: ArrayLike) -> Array:
    """1 for a pair of one identity. A different pair is False, 0 or -1."""
    require_unmasked(same, "same")
    array = np.asarray(same)
    if array.ndim != 1 or not np.isin(array, (1, 0, -1)).all():
        raise ValueError("same must hold True or 1 for one identity, and False, 0 or -1 otherwise")
    return np.asarray(array == 1, np.int64)
