"""Divisions of named items into training and test sets."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from riemetric._arrays import Array
from riemetric.io.tables import Row, folded, read_table


@dataclass(frozen=True)
class Split:
    """Ascending indices of items."""

    train: Array
    test: Array


def _loose(name: str) -> str:
    """A name without what spreadsheets and other systems change: zeros, case and slashes."""
    path = PurePosixPath(folded(name).replace("\\", "/"))
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", str(path))


class ItemIndex:
    """Finds items by their exact name, or else by a loose one that only one item has."""

    def __init__(self, names: Sequence[str]) -> None:
        self._example = names[0]
        self._exact = {name: index for index, name in enumerate(names)}
        loose = [_loose(name) for name in names]
        counts = Counter(loose)
        self._loose = {name: index for index, name in enumerate(loose) if counts[name] == 1}

    def find(self, row: Row, column: str) -> int:
        name = row[column]
        index = self._exact[name] if name in self._exact else self._loose.get(_loose(name))
        if index is None:
            raise ValueError(
                f"{row.place}: the data has no item {name!r}; items look like {self._example!r}"
            )
        return index


def read_splits(path: Path, items: Sequence[str], skipped: Sequence[str] = ()) -> list[Split]:
    """The trials of a table with the columns trial, item and role (train or test)."""
    index = ItemIndex([*items, *skipped])
    trials: dict[str, dict[int, str]] = {}
    for row in read_table(path, ("trial", "item", "role")):
        role = row["role"].lower()
        if role not in ("train", "test"):
            raise ValueError(f"{row.place}: the role must be train or test, not {row['role']!r}")
        roles = trials.setdefault(_loose(row["trial"]), {})
        if roles.setdefault(index.find(row, "item"), role) != role:
            raise ValueError(
                f"{row.place}: {row['item']!r} is in both train and test in trial {row['trial']}; "
                "keep one"
            )
    splits = []
    for trial, roles in trials.items():
        present = sorted(i for i in roles if i < len(items))
        train, test = ([i for i in present if roles[i] == role] for role in ("train", "test"))
        if not train or not test:
            raise ValueError(f"{path}: trial {trial} needs both train and test rows; add them")
        splits.append(Split(np.array(train), np.array(test)))
    return splits


def random_splits(groups: Array, trials: int, seed: int) -> list[Split]:
    """Trials that train on half of each group's items, rounded up."""
    generator = np.random.default_rng(seed)
    members = np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])
    splits = []
    for _ in range(trials):
        halves = [generator.permutation(items)[: (len(items) + 1) // 2] for items in members]
        train = np.sort(np.concatenate(halves))
        splits.append(Split(train, np.setdiff1d(np.arange(len(groups)), train)))
    return splits
