"""Tables of pairs for verification."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from riemetric._arrays import Array
from riemetric.io.splits import ItemIndex
from riemetric.io.tables import Row, read_table

_ANSWERS = {
    "1": True,
    "true": True,
    "yes": True,
    "0": False,
    "-1": False,
    "false": False,
    "no": False,
}
_FOLDS = 10


@dataclass(frozen=True)
class Pairs:
    items: Array
    same: Array
    folds: Array


def _is_same(row: Row) -> bool:
    if row["same"].lower() not in _ANSWERS:
        raise ValueError(f"{row.place}: same must be 1 or 0, not {row['same']!r}")
    return _ANSWERS[row["same"].lower()]


def read_pairs(path: Path, names: Sequence[str]) -> Pairs:
    """The columns first, second, same and fold. Without folds, each kind is dealt into ten."""
    rows, index = read_table(path, ("first", "second", "same")), ItemIndex(names)
    items = np.array([[index.find(row, "first"), index.find(row, "second")] for row in rows])
    same = np.array([_is_same(row) for row in rows])
    if "fold" in rows[0].cells:
        return Pairs(items, same, np.array([row["fold"] for row in rows]))
    return Pairs(items, same, np.where(same, same.cumsum(), (~same).cumsum()) % _FOLDS)
