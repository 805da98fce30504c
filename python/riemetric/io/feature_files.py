"""Rows as a .npy file, with their names in a text file beside it."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from riemetric._arrays import Array
from riemetric.io import outputs


def _listing(path: Path) -> Path:
    return path.with_suffix(".paths.txt")


def require_row_files(path: Path, *inputs: Path | None) -> None:
    if path.suffix.lower() != ".npy":
        raise ValueError(f"{path}: the output is a NumPy file; end its name in .npy")
    for output in (path, _listing(path)):
        outputs.require_output(output, outputs.ROWS, inputs)


def write_rows(
    path: Path, names: Sequence[str | Path], parts: Iterable[Array], dtype: DTypeLike
) -> str:
    """Writes the parts as they come, and returns a line that says what was written."""
    if broken := [name for name in map(str, names) if "\n" in name or "\r" in name]:
        raise ValueError(f"{broken[0]!r}: a line break cannot be listed; rename it")
    listing, shape = _listing(path), None
    with outputs.replacing(listing, path) as (lines, table):
        for part in parts:
            if shape is None:
                shape = len(names), part.shape[1]
                header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(table, header)
            table.write(np.ascontiguousarray(part, dtype).data)
        lines.writelines(os.fsencode(name) + b"\n" for name in names)
    return f"Wrote an array of shape {shape} to {path}, and paths to {listing}"
