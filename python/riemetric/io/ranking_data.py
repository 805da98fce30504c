"""Data sets for re-identification."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from riemetric._arrays import Array
from riemetric.io.folders import natural_key, require_images, subfolders


@dataclass(frozen=True)
class RankingData:
    paths: list[Path]
    identities: Array
    """For each image, a position in `identity_names`."""
    identity_names: list[str]
    cameras: Array
    is_query: Array
    """Whether an image of a test identity is a query or joins the gallery."""
    summary: str


def camera_folders(folder: Path) -> list[Path]:
    pattern = r"cam(era)?([ _-]\w+|\d+|[a-f])"
    return [path for path in subfolders(folder) if re.fullmatch(pattern, path.name, re.IGNORECASE)]


def _identity_of(path: Path, camera: Path) -> str:
    """The folder below the camera's, or else the start of the file name."""
    first, *deeper = path.relative_to(camera).parts
    name = first if deeper else re.split(r"[_ .]|(?<=\d)-", path.name)[0]
    return str(int(name)) if name.isdecimal() else name.casefold()


def read_camera_folders(folder: Path) -> RankingData:
    """One folder per camera. The first camera's images are the queries."""
    cameras = camera_folders(folder)
    if len(cameras) < 2:
        raise ValueError(
            f"{folder}: expected a folder for each of two or more cameras, such as cam_a and "
            "cam_b, with file names that start with the identity, such as 007_front.png"
        )
    images = [(path, camera) for camera in cameras for path in require_images(camera)]
    labels = [_identity_of(path, camera) for path, camera in images]
    names = sorted(set(labels), key=natural_key)
    position = {name: index for index, name in enumerate(names)}
    camera_codes = np.array([cameras.index(camera) for _, camera in images])
    return RankingData(
        paths=[path for path, _ in images],
        identities=np.array([position[label] for label in labels]),
        identity_names=names,
        cameras=camera_codes,
        is_query=camera_codes == 0,
        summary=f"{len(images)} images of {len(names)} identities from {len(cameras)} cameras; "
        f"queries from {cameras[0].name}",
    )
