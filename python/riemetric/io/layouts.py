"""Recognises how a folder holds a data set."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from riemetric.io.dataset import Dataset, Task, objects
from riemetric.io.folders import find_images, numbered, require_images, subfolders

JUNK = "-1"
_MARKET_ROLES = {"bounding_box_train": "train", "query": "query", "bounding_box_test": "gallery"}
_MARKET_NAME = re.compile(r"(-?\d+)_c(\d+)", re.IGNORECASE)
_CAMERA_FOLDER = re.compile(r"cam(era)?([ _-](\d+|[a-z])|\d+|[a-f])", re.IGNORECASE)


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
    return replace(data, cameras=np.array(numbered([camera.name for _, camera in images])))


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
    return replace(data, cameras=np.array(numbered(cameras)), roles=np.array(roles))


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
