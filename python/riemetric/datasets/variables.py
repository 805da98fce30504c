"""The variables in .npy, .npz and .mat files. The field of a struct is named struct.field."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from riemetric._arrays import Array
from riemetric.datasets.dataset import objects

ARRAY_SUFFIXES = (".npy", ".npz", ".mat")

_Variables = Iterator[tuple[str, Array | None]]
_PLAIN_CLASSES = (b"", b"char", b"cell", b"logical", b"double", b"single")


def _cells(values: list[Any], shape: tuple[int, ...]) -> Array:
    return objects(values).reshape(shape)


def _from_hdf5(node: Any) -> Array:
    """MATLAB 7.3 stores arrays transposed, cells as references, and text as UTF-16 units."""
    array = np.asarray(node).T
    if node.attrs.get("MATLAB_empty"):
        return np.empty(0)
    if array.dtype == object:
        return _cells([_from_hdf5(node.file[cell]) for cell in array.ravel()], array.shape)
    if node.attrs.get("MATLAB_class") == b"char":
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in array])
    return array


def _hdf5_variables(group: Any, prefix: str = "") -> _Variables:
    for name, node in group.items():
        kind = bytes(node.attrs.get("MATLAB_class", b""))
        if name.startswith("#"):
            continue
        if kind == b"struct":
            yield from _hdf5_variables(node, f"{prefix}{name}.")
        else:
            is_plain = hasattr(node, "dtype") and (kind in _PLAIN_CLASSES or b"int" in kind)
            yield prefix + name, _from_hdf5(node) if is_plain else None


def _flattened(name: str, value: Any) -> _Variables:
    """An array of structs gives a cell array for each field."""
    if hasattr(value, "toarray"):
        yield name, value.toarray()
    elif type(value) is not np.ndarray:
        yield name, None
    elif value.dtype.names is None:
        yield name, value
    else:
        for field in value.dtype.names:
            content = value[field].item() if value.size == 1 else value[field]
            yield from _flattened(f"{name}.{field}", content)


def _read(path: Path) -> _Variables:
    # Commands on images should not wait for these.
    import h5py
    import scipy.io

    if path.suffix.lower() == ".npy":
        yield path.stem, np.lib.format.open_memmap(path, mode="r")
    elif path.suffix.lower() == ".npz":
        with path.open("rb") as file:
            yield from np.load(file).items()
    elif h5py.is_hdf5(path):
        with h5py.File(path) as file:
            yield from _hdf5_variables(file)
    else:
        # MATLAB packs whole-valued doubles into small integers, and mat_dtype unpacks them. It
        # would also drop imaginary parts, with only a warning.
        with warnings.catch_warnings(action="error", category=np.exceptions.ComplexWarning):
            try:
                found = scipy.io.loadmat(path, mat_dtype=True)
            except (scipy.io.matlab.MatReadError, np.exceptions.ComplexWarning) as error:
                raise ValueError(error) from error
        for name, value in found.items():
            if not name.startswith("__"):
                yield from _flattened(name, value)


def read_variables(path: Path) -> dict[str, Array | None]:
    """None stands for what only MATLAB can read, such as a string or categorical array."""
    try:
        return dict(_read(path))
    except (
        ValueError,
        TypeError,
        IndexError,
        OSError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise ValueError(
            f"cannot be read ({error}); save plain real arrays, and sets of unequal length as a "
            "cell array in a .mat file"
        ) from error
