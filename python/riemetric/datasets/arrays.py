"""A data set as arrays: sets of frames and their labels, for all roles together or for each."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from riemetric._arrays import Array
from riemetric.datasets import axes
from riemetric.datasets.account import Account, listed
from riemetric.datasets.aliases import (
    LABEL_VARIABLES,
    OTHER_VARIABLES,
    ROLE_NAMES,
    VARIABLE_ROLES,
    words,
)
from riemetric.datasets.dataset import ArrayAxes
from riemetric.datasets.entries import Entries
from riemetric.datasets.listings import read_roles
from riemetric.datasets.options import ReadOptions
from riemetric.datasets.splits import ItemIndex
from riemetric.datasets.tables import read_table
from riemetric.datasets.variables import read_variables

_Variables = Mapping[str, Array | None]


def _words(name: str) -> list[str]:
    """Also splits Xtrain, ytest and trainy."""
    joined = re.sub(r"(?i)^([xy])(?=tr|te|va)|(?<=train|.test)([xy])$", r"_\1\2_", name)
    return words(joined)


def _role(name: str) -> str | None:
    return next(filter(None, map(VARIABLE_ROLES.get, _words(name))), None)


def _holds_sets(array: Array | None) -> bool:
    if array is None or array.size == 0:
        return False
    if array.dtype == object:
        return all(np.ndim(cell) >= 2 and min(np.shape(cell)) > 1 for cell in array.flat[:1])
    return array.ndim >= 3


def _described(found: _Variables) -> str:
    shapes = {name: "(a MATLAB object)" if a is None else a.shape for name, a in found.items()}
    return ", ".join(f"{name} {shape}" for name, shape in shapes.items())


def _named(found: _Variables, names: str, what: str) -> list[str]:
    for name in (wanted := [name.strip() for name in names.split(",")]):
        if found.get(name) is None:
            raise ValueError(
                f"has no readable variable {name!r}; name one of {_described(found)} with "
                f"--{what}-variable"
            )
    return wanted


def _set_variables(found: _Variables, options: ReadOptions) -> list[str]:
    """One variable, or one for each role in the order of the roles."""
    names = [name for name, array in found.items() if _holds_sets(array)]
    if options.sets_variable is not None:
        names = [name for name in _named(found, options.sets_variable, "sets") if name in names]
    roles = {_role(name): name for name in names}
    if len(names) == 1:
        return names
    if not names or None in roles or len(roles) < len(names):
        raise ValueError(
            f"cannot tell which variable holds the sets, among {_described(found)}; name an array "
            "of three or more dimensions, or a cell array, with --sets-variable"
        )
    return [roles[role] for role in ROLE_NAMES if role in roles]


def _label_vector(array: Array | None, counts: Collection[int]) -> Array | None:
    """One label for each set, from a vector or from one-hot rows or columns, if it is that."""
    if array is None or _holds_sets(array):
        return None
    if array.size in counts and (array.dtype == object or array.size == max(array.shape or (1,))):
        return array.ravel("F")
    if array.ndim == 2 and array.dtype.kind in "biuf" and np.isin(array, (0, 1)).all():
        for table in (array, array.T):
            if len(table) in counts and (table.sum(axis=1) == 1).all():
                return np.asarray(table.argmax(axis=1))
    return array.ravel("F") if array.size in counts else None


def _label_variable(
    found: _Variables, role: str | None, counts: Collection[int], options: ReadOptions
) -> tuple[str, Array]:
    """The variable that is named like labels, or else the only one that could be them."""
    given = options.labels_variable
    names = list(found) if given is None else _named(found, given, "labels")
    if role or given is None:
        names = [name for name in names if _role(name) in (role, None if len(names) == 1 else role)]
    if given is None:
        last_words = {name: set(_words(name.rpartition(".")[2])) for name in names}
        names = [name for name in names if not last_words[name] & OTHER_VARIABLES]
        like_labels = [name for name in names if last_words[name] & LABEL_VARIABLES]
        # The labels may be among what cannot be read, so nothing else stands in for them.
        names = like_labels or (names if all(a is not None for a in found.values()) else [])
    vectors = {name: _label_vector(found[name], counts) for name in names}
    fitting = [(name, vector) for name, vector in vectors.items() if vector is not None]
    if len(fitting) != 1:
        raise ValueError(
            f"cannot tell which variable holds the {f'{role} ' if role else ''}labels, among "
            f"{_described(found)}; name one that has a number or a text for each set with "
            "--labels-variable, or give a table with --labels. If the sets lie along a middle "
            "axis, pass --set-axis"
        )
    return fitting[0]


def _label_text(label: Any, name: str, position: int) -> str:
    cell = np.asarray(label)
    value = cell.item() if cell.size == 1 else ""
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if not text or value != value:
        raise ValueError(f"in {name}, the label of set {position} is NaN or empty; fill it in")
    return text


@dataclass
class _TableLabels:
    labels: list[str]
    roles: list[str] | None


def _table_labels(path: Path, account: Account) -> _TableLabels:
    """In the order of the rows, or of the numbers in an item column."""
    table = read_table(path, ("label",))
    labels, roles = table.required("label"), read_roles(table)
    numbers = [str(row) for row in range(len(table))]
    if table.header("item"):
        positions = ItemIndex(numbers).find_all(table, "item")
        if len(set(positions)) < len(positions):
            raise ValueError(f"{path}: names an item twice; give each set one row")
        order = np.argsort(positions).tolist()
        labels, roles = [labels[row] for row in order], roles and [roles[row] for row in order]
    for header, cells in table.cells.items():
        is_key = all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)
        if header not in table.used and is_key and cells != sorted(cells, key=int):
            raise ValueError(
                f"{path}: the column {header} could number the sets, in another order than the "
                "rows; rename it to item and count from 0 if it does, or else remove it"
            )
    account.unused += [f"{name} of {path.name}" for name in table.unused()]
    return _TableLabels(labels, roles)


@dataclass
class _Collected:
    sets: list[Array] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)


def read_arrays(
    path: Path, options: ReadOptions, account: Account, known: ArrayAxes | None = None
) -> tuple[Entries, ArrayAxes]:
    """The sets with their frames first. `known` is how a model's training sets lay."""
    allowed = "sets_variable set_axis frame_axis " + (
        "labels" if options.labels else "labels_variable"
    )
    options.allow_only(allowed, "arrays with --labels" if options.labels else "a file of arrays")
    found = read_variables(path)
    names, read = _set_variables(found, options), _Collected()
    if options.labels and len(names) > 1:
        raise ValueError(f"--labels fits one of {listed(names)}; name it with --sets-variable")
    table = _table_labels(options.labels, account) if options.labels else None
    is_labelled = options.task != "verification" or options.labels_variable is not None
    set_axis = None
    for name in names:
        stored, labels = np.asarray(found[name]), table and table.labels
        read.sources.append(name)
        if is_labelled and not table:
            role = _role(name) if len(names) > 1 or len(found) > 2 else None
            counts = axes.set_counts(stored, options).values()
            source, vector = _label_variable(found, role, counts, options)
            labels = [_label_text(label, source, i) for i, label in enumerate(vector)]
            read.sources.append(source)
        set_axis = axes.choose_set_axis(stored, options, len(labels) if labels else None, known)
        sets = [np.asarray(frames) for frames in axes.split_sets(stored, set_axis)]
        read.sets += sets
        read.labels += labels or []
        read.roles += [str(_role(name))] * len(sets) if len(names) > 1 else []
    frame_axis = axes.choose_frame_axis(read.sets, set_axis, options, known)
    sets = [np.moveaxis(frames, frame_axis, 0) for frames in read.sets]
    account.unused += [f"variable {name}" for name in found if name not in read.sources]
    sources = [*read.sources, *([options.labels.name] if options.labels else [])]
    account.layout = (
        f"the arrays {', '.join(sources)} (the first set has {len(sets[0])} frames of "
        f"{'×'.join(map(str, sets[0].shape[1:]))})"
    )
    numbers = [str(row) for row in range(len(sets))]
    entries = Entries(sets, numbers, read.labels or numbers, table.roles if table else None)
    entries.roles = read.roles or entries.roles
    return entries, ArrayAxes(set_axis, frame_axis, sets[0].shape[1:])
