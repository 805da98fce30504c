"""Recognises how a folder or a table holds a data set."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from riemetric._arrays import Array
from riemetric.io.dataset import Dataset, Task, objects
from riemetric.io.folders import find_images, natural_key, require_images, subfolders
from riemetric.io.tables import Row, folded, read_table

JUNK = "-1"
_MARKET_ROLES = {"bounding_box_train": "train", "query": "query", "bounding_box_test": "gallery"}
_MARKET_NAME = re.compile(r"(-?\d+)_c(\d+)", re.IGNORECASE)
_CAMERA_FOLDER = re.compile(r"cam(era)?([ _-](\d+|[a-z])|\d+|[a-f])", re.IGNORECASE)
_ROLES = ("train", "test", "query", "gallery")


def _numbered(names: Sequence[str]) -> Array:
    positions = {name: i for i, name in enumerate(sorted(set(names), key=natural_key))}
    return np.array([positions[name] for name in names])


def _images(task: Task, layout: str, root: Path, paths: list[Path], labels: list[str]) -> Dataset:
    names = [path.relative_to(root).as_posix() for path in paths]
    return Dataset(task, layout, np.array(names), np.array(labels), objects(paths))


def _identity_of(path: Path, camera: Path) -> str:
    """The folder below the camera's, or else the start of the file name."""
    first, *deeper = path.relative_to(camera).parts
    name = first if deeper else re.split(r"[_ .]|(?<=\d)-", path.name)[0]
    return str(int(name)) if name.isdecimal() else name.casefold()


def _read_cameras(root: Path, cameras: list[Path]) -> Dataset:
    images = [(path, camera) for camera in cameras for path in require_images(camera)]
    labels = [_identity_of(path, camera) for path, camera in images]
    layout = f"camera folders with queries from {cameras[0].name}"
    data = _images(Task.RANKING, layout, root, [path for path, _ in images], labels)
    return replace(data, cameras=_numbered([camera.name for _, camera in images]))


def identity_in_name(path: Path) -> str | None:
    """The identity, if the file is named as in Market-1501 or lies in a camera's folder."""
    if parts := _MARKET_NAME.match(path.name):
        return str(int(parts[1]))
    cameras = [folder for folder in path.parents[:2] if _CAMERA_FOLDER.fullmatch(folder.name)]
    return _identity_of(path, cameras[0]) if cameras else None


def _read_market(root: Path, folders: dict[str, Path]) -> Dataset:
    paths, labels, cameras, roles = [], [], [], []
    for name, role in _MARKET_ROLES.items():
        for path in require_images(folders.get(name, root / name)):
            parts = _MARKET_NAME.match(path.name)
            if not parts:
                raise ValueError(f"{path}: expected a name such as 0002_c1s1_000451_03.jpg")
            paths.append(path)
            labels.append(str(int(parts[1])))
            cameras.append(str(int(parts[2])))
            roles.append(role)
    data = _images(Task.RANKING, "Market-1501 folders", root, paths, labels)
    return replace(data, cameras=_numbered(cameras), roles=np.array(roles))


def _read_classes(root: Path) -> Dataset:
    found = [(path, folder) for folder in subfolders(root) for path in find_images(folder)]
    if not found:
        raise ValueError(
            f"{root}: holds no folders of images; use class/image, class/set/image, or a folder "
            "per camera (cam_a, cam_b) with names that start with the identity"
        )
    direct = [path for path, folder in found if path.parent == folder]
    if len(direct) == len(found):
        return _images(Task.IMAGES, "class/image", root, direct, [f.name for _, f in found])
    if direct:
        raise ValueError(
            f"{direct[0]}: lies directly in a class, while other images lie in sets; move it"
        )
    sets: dict[tuple[str, ...], list[Path]] = {}
    for path, _ in found:
        sets.setdefault(path.relative_to(root).parts[:2], []).append(path)
    names, labels = np.array(["/".join(key) for key in sets]), np.array([key[0] for key in sets])
    return Dataset(Task.SETS, "class/set/image", names, labels, objects(list(sets.values())))


def read_folder(root: Path) -> Dataset:
    folders = {folder.name.lower(): folder for folder in subfolders(root)}
    if "bounding_box_train" in folders:
        return _read_market(root, folders)
    cameras = [folder for name, folder in folders.items() if _CAMERA_FOLDER.fullmatch(name)]
    return _read_cameras(root, cameras) if len(cameras) > 1 else _read_classes(root)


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
        return replace(data, task=Task.RANKING, cameras=_numbered([row["camera"] for row in rows]))
    return (
        replace(data, task=Task.RANKING)
        if data.roles is not None and "query" in data.roles
        else data
    )
