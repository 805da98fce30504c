"""A data set as a table of paths and labels."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from riemetric.io.dataset import Dataset, Task, objects
from riemetric.io.folders import numbered
from riemetric.io.tables import Row, folded, read_table

_ROLES = ("train", "test", "query", "gallery")


def _listed_file(row: Row, table: Path) -> Path:
    """Tables from Windows and macOS may differ from the disk in slashes, case and accents."""
    path = table.parent / row["path"].replace("\\", "/")
    if path.is_file():
        return path
    found = Path(path.anchor)
    for part in path.parts[bool(path.anchor) :]:
        spellings = [] if (found / part).exists() else _spellings(found).get(folded(part), [])
        found /= spellings[0] if len(spellings) == 1 else part
    if not found.is_file():
        raise ValueError(f"{row.place}: there is no file {path}; paths start at the table's folder")
    return found


@lru_cache(maxsize=64)
def _spellings(folder: Path) -> dict[str, list[str]]:
    return _by_folded(path.name for path in (folder.iterdir() if folder.is_dir() else ()))


def _by_folded(names: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        groups.setdefault(folded(name), []).append(name)
    return groups


def _warn_of_near_duplicates(table: Path, column: str, rows: list[Row]) -> None:
    groups = _by_folded(row[column] for row in rows).values()
    if alike := next((group for group in groups if len(group) > 1), None):
        warnings.warn(
            f"{table}: {alike[0]!r} and {alike[1]!r} in the column {column} differ only in case "
            "or encoding, and count as two; spell them alike if they are one",
            stacklevel=2,
        )


def _role(row: Row) -> str:
    if row["role"].lower() not in _ROLES:
        raise ValueError(
            f"{row.place}: the role must be {' or '.join(_ROLES)}, not {row['role']!r}"
        )
    return row["role"].lower()


def read_listing(table: Path) -> Dataset:
    """A table with the columns path and label, and optionally camera, set and role."""
    rows = read_table(table, ("path", "label"))
    columns = {name for row in rows for name, text in row.cells.items() if text}
    for column in sorted(columns & {"label", "camera", "set"}):
        _warn_of_near_duplicates(table, column, rows)
    _spellings.cache_clear()
    items: dict[tuple[str, str], list[Row]] = {}
    listed: dict[Path, Row] = {}
    for row in rows:
        earlier = listed.setdefault(_listed_file(row, table), row)
        if earlier is not row:
            raise ValueError(f"{row.place}: {row['path']} is also in {earlier.place}; keep one")
        members = items.setdefault((row["label"], row["set" if "set" in columns else "path"]), [])
        members.append(row)
        if "role" in columns and _role(row) != _role(members[0]):
            raise ValueError(f"{row.place}: the set {row['set']!r} has two roles; keep one")
    firsts = [members[0] for members in items.values()]
    data = Dataset(
        Task.IMAGES,
        "a table",
        np.array([row["path"] for row in firsts]),
        np.array([row["label"] for row in firsts]),
        objects([_listed_file(row, table) for row in firsts]),
        roles=np.array([_role(row) for row in firsts]) if "role" in columns else None,
    )
    if "set" in columns:
        unique = len({name for _, name in items}) == len(items)
        names = np.array([key[1] if unique else "/".join(key) for key in items])
        sets = [[_listed_file(row, table) for row in members] for members in items.values()]
        return replace(data, task=Task.SETS, names=names, sources=objects(sets))
    if "camera" in columns:
        return replace(
            data, task=Task.RANKING, cameras=np.array(numbered([row["camera"] for row in rows]))
        )
    return (
        replace(data, task=Task.RANKING)
        if data.roles is not None and "query" in data.roles
        else data
    )
