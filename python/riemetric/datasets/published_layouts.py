"""Public re-identification sets whose names mislead unless their conventions are known.

Market-1501, DukeMTMC, VeRi, VIPeR and iLIDS-VID need nothing here.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from riemetric.datasets.account import Account
from riemetric.datasets.aliases import role_of
from riemetric.datasets.entries import Entries

_Reading = Callable[[re.Match[str]], tuple[str, str]]

_PRID_SHARED_IDENTITIES = 200
_PRID_SIZES = {"a": 385, "b": 749}
_MSMT_LISTS = {"train": "train", "val": "train", "query": "test", "gallery": "test"}

_LAYOUTS: dict[str, tuple[str, _Reading]] = {
    # Each part numbers its identities from 0.
    "MSMT17": (
        r"(?:mask_)?(train|test)(?:_v2)?/(\d{4})/\2_\d{3}_(\d\d)_\d{4}[a-z]+_[^/]+",
        lambda found: (f"{found[1]}/{found[2]}", found[3]),
    ),
    # The first two of a person's four images are from one camera, and the others from another.
    "CUHK01": (
        r"(\d{4})00([1-4])\.png",
        lambda found: (found[1], "a" if found[2] in "12" else "b"),
    ),
    # In these two, each pair of cameras has its own people, and numbers them from 1.
    "CUHK02": (
        r"(P\d)/cam([12])/(\d{3})_\d{5}\.png",
        lambda found: (f"{found[1]}/{found[3]}", f"{found[1]}/{found[2]}"),
    ),
    "CUHK03": (
        r"([1-5])_(\d{3})_([12])_\d\d\.png",
        lambda found: (f"{found[1]}_{found[2]}", f"{found[1]}_{found[3]}"),
    ),
    # Past the first 200, one number stands for two different people in the two cameras.
    "PRID 2011": (
        r"cam_([ab])/(person_(\d{4}))(?:/\d{4})?\.png",
        lambda found: (
            found[2] if int(found[3]) <= _PRID_SHARED_IDENTITIES else f"{found[2]}_{found[1]}",
            found[1],
        ),
    ),
}


def _msmt_roles(root: Path, names: Sequence[str], account: Account) -> list[str]:
    """The lists beside the folders tell queries from the gallery, and hold out validation."""
    listed: dict[tuple[str, str], str] = {}
    for part, folder in _MSMT_LISTS.items():
        if (file := root / f"list_{part}.txt").is_file():
            lines = filter(None, map(str.split, file.read_text().splitlines()))
            listed |= {(folder, line[0]): str(role_of(part)) for line in lines}
            account.passed_over["other files (.txt)"] -= 1
    places = (name.split("/", 1) for name in names)
    folders = (("train" if "train" in top else "test", rest) for top, rest in places)
    return [listed.get(place, place[0]) for place in folders]


def _is_prid(root: Path, labels: Sequence[str], cameras: Sequence[str]) -> bool:
    people = [camera for _, camera in set(zip(labels, cameras, strict=True))]
    sizes = {camera: people.count(camera) for camera in _PRID_SIZES}
    return root.resolve().name in ("single_shot", "multi_shot") or sizes == _PRID_SIZES


def read_published(
    root: Path, paths: Sequence[Path], names: Sequence[str], account: Account
) -> Entries | None:
    """The entries of a layout that all of the names fit, if there is one."""
    for title, (pattern, read) in _LAYOUTS.items():
        fits = re.compile(pattern).fullmatch
        if not all(map(fits, names)):
            continue
        labels, cameras = zip(*(read(found) for found in map(fits, names) if found), strict=True)
        if title.startswith("PRID") and not _is_prid(root, labels, cameras):
            continue
        account.layout = f"the layout of {title}"
        roles = _msmt_roles(root, names, account) if title == "MSMT17" else None
        return Entries(paths, names, labels, roles, cameras)
    return None
