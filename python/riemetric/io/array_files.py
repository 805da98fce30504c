"""Sets of frames in .npy, .npz and .mat files."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from riemetric._arrays import Array
from riemetric.io.dataset import Dataset, Task, objects
from riemetric.io.splits import ItemIndex
from riemetric.io.tables import read_table

ARRAY_SUFFIXES = (".npy", ".npz", ".mat")


@dataclass(frozen=True)
class ArrayOptions:
    sets_variable: str | None = None
    labels_variable: str | None = None
    labels: Path | None = None
    frame_axis: int | None = None
    """Counted within one set."""


def _from_hdf5(node: Any) -> Array:
    """MATLAB 7.3 stores arrays transposed, cells as references, and text as UTF-16 units."""
    array = np.asarray(node).T
    if array.dtype == object:
        return objects([_from_hdf5(node.file[cell]) for cell in array.ravel()]).reshape(array.shape)
    if node.attrs.get("MATLAB_class") == b"char":
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in array])
    return array


def _variables(path: Path) -> dict[str, Array]:
    # Commands on images should not wait for these.
    import h5py
    import scipy.io

    try:
        if path.suffix.lower() == ".npy":
            return {path.stem: np.lib.format.open_memmap(path, mode="r")}
        if path.suffix.lower() == ".npz":
            with path.open("rb") as file:
                return dict(np.load(file))
        if h5py.is_hdf5(path):
            with h5py.File(path) as file:
                return {k: _from_hdf5(v) for k, v in file.items() if isinstance(v, h5py.Dataset)}
        return {k: v for k, v in scipy.io.loadmat(path).items() if not k.startswith("__")}
    except (
        ValueError,
        TypeError,
        IndexError,
        OSError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
        scipy.io.matlab.MatReadError,
    ) as error:
        raise ValueError(
            f"{path}: cannot be read ({error}); save plain numeric arrays, and sets of unequal "
            "length as a cell array in a .mat file"
        ) from error


def _holds_sets(array: Array) -> bool:
    if array.dtype == object:
        return array.size > 0 and all(np.ndim(cell) >= 2 and cell.size > 1 for cell in array.flat)
    return array.ndim >= 3


def _pick(
    path: Path, found: dict[str, Array], name: str | None, fits: list[str], what: str
) -> Array:
    if name is None and len(fits) == 1:
        name = fits[0]
    if name not in fits:
        shapes = ", ".join(f"{key} {array.shape}" for key, array in found.items())
        raise ValueError(
            f"{path}: cannot tell which variable holds the {what}, among {shapes}; name one that "
            f"fits with --{what}-variable" + (", or give --labels" if what == "labels" else "")
        )
    return found[str(name)]


def _label_text(label: Any) -> str:
    value = np.asarray(label).item()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _frames_first(path: Path, sets: list[Array], axis: int | None) -> list[Array]:
    """Unless told, frames lie along the one axis on which sets differ, or else the first."""
    if len({frames.ndim for frames in sets}) > 1:
        raise ValueError(f"{path}: the sets differ in their number of dimensions; store them alike")
    if axis is None:
        varying = np.flatnonzero(np.ptp([frames.shape for frames in sets], axis=0))
        axis = int(varying[0]) if len(varying) == 1 else 0
    if not -sets[0].ndim <= axis < sets[0].ndim:
        raise ValueError(f"{path}: a set has shape {sets[0].shape}, so no axis {axis}")
    return [np.moveaxis(frames, axis, 0) for frames in sets]


def _table_labels(table: Path, names: list[str]) -> list[str]:
    rows = read_table(table, ("label",))
    if "item" in rows[0].cells:
        index = ItemIndex(names)
        rows = [row for _, row in sorted({index.find(row, "item"): row for row in rows}.items())]
    if len(rows) != len(names):
        raise ValueError(f"{table}: has {len(rows)} labels for {len(names)} sets; give one each")
    return [row["label"] for row in rows]


def read_array_file(path: Path, options: ArrayOptions, labelled: bool = True) -> Dataset:
    found = _variables(path)
    fits = [name for name, array in found.items() if _holds_sets(array)]
    stored = _pick(path, found, options.sets_variable, fits, "sets")
    # MATLAB numbers the cells of a matrix column by column.
    cells = list(stored.ravel("F") if stored.dtype == object else stored)
    if not cells:
        raise ValueError(f"{path}: holds no sets")
    sets = _frames_first(path, cells, options.frame_axis)
    names = labels = [str(row) for row in range(len(sets))]
    if options.labels:
        labels = _table_labels(options.labels, names)
    elif labelled:
        fits = [k for k, array in found.items() if array.size == len(sets) and k not in fits]
        stored = _pick(path, found, options.labels_variable, fits, "labels")
        labels = [_label_text(label) for label in stored.ravel("F")]
        if stored.dtype.kind == "f" and "nan" in labels:
            raise ValueError(f"{path}: the label of set {labels.index('nan')} is NaN; fill it in")
    shape = "×".join(map(str, sets[0].shape[1:]))
    layout = f"arrays (the first has {len(sets[0])} frames of {shape}; see --frame-axis)"
    return Dataset(Task.SETS, layout, np.array(names), np.array(labels), objects(sets))
