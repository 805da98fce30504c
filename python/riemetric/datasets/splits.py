"""Divisions of named items into training and test sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import numpy as np

from riemetric._arrays import Array
from riemetric.datasets.aliases import role_of
from riemetric.datasets.spelling import label_key
from riemetric.datasets.tables import Table, read_table


@dataclass(frozen=True)
class Split:
    """Ascending indices of items."""

    train: Array
    test: Array


def _loose(name: str) -> str:
    """A name without what spreadsheets and other systems change: zeros, case and slashes."""
    return label_key(str(PurePosixPath(name.replace("\\", "/"))))


class ItemIndex:
    """Finds items by their exact name, or else by a loose one that only one item has."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._exact = {name: index for index, name in enumerate(names)}

    @cached_property
    def _by_loose_name(self) -> dict[str, int | None]:
        found: dict[str, int | None] = {}
        for index, name in enumerate(map(_loose, self._names)):
            found[name] = None if name in found else index
        return found

    def find_all(self, table: Table, meaning: str) -> list[int]:
        """The position of the item that each row names."""
        positions = []
        for row, name in enumerate(table.required(meaning)):
            index = self._exact.get(name)
            if index is None and (index := self._by_loose_name.get(_loose(name))) is None:
                raise ValueError(
                    f"{table.place(row)}: the data has no item {name!r}; items look like "
                    f"{self._names[0]!r}"
                )
            positions.append(index)
        return positions


def read_splits(
    path: Path, items: Sequence[str], dropped: Sequence[str] = (), unused: list[str] | None = None
) -> list[Split]:
    """The trials of a table with the columns trial, item and role (train or test).

    The table may also name `dropped` items. Its other columns are added to `unused`.
    """
    table = read_table(path, ("trial", "item", "role"))
    names, spellings = table.required("trial"), table.required("role")
    everything = [*items, *dropped]
    keys = {name: label_key(name) for name in set(names)}
    trials: dict[str, dict[int, str]] = {}
    for row, item in enumerate(ItemIndex(everything).find_all(table, "item")):
        if (role := role_of(spellings[row])) not in ("train", "test"):
            raise ValueError(
                f"{table.place(row)}: the role must be train or test, not {spellings[row]!r}"
            )
        if trials.setdefault(keys[names[row]], {}).setdefault(item, role) != role:
            raise ValueError(
                f"{table.place(row)}: {everything[item]!r} is in both train and test in trial "
                f"{names[row]}; keep one"
            )
    splits = []
    for trial, roles in trials.items():
        present = sorted(i for i in roles if i < len(items))
        train, test = ([i for i in present if roles[i] == role] for role in ("train", "test"))
        if not train or not test:
            raise ValueError(f"{path}: trial {trial} needs both train and test rows; add them")
        splits.append(Split(np.array(train), np.array(test)))
    if unused is not None:
        unused += [f"{name} of {path.name}" for name in table.unused()]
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
