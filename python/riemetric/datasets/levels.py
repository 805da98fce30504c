"""What each level of a tree of folders stands for, as in role/class/image."""

from collections.abc import Sequence
from dataclasses import dataclass

from riemetric.datasets.account import Account, listed
from riemetric.datasets.aliases import FILLERS, is_camera, is_surely_camera, role_of, words

_MEANINGS = {"label": "class", "identity": "class"} | {
    word: word for word in ("role", "camera", "class", "set", "*", "**")
}


@dataclass
class Branch:
    """The images that lie directly in one folder."""

    folders: tuple[str, ...]
    """From the root down to that folder."""
    files: list[str]
    levels: tuple[str, ...]
    """Those of the folders whose names have a meaning."""


@dataclass(frozen=True)
class Layout:
    levels: tuple[str, ...]
    """role, camera, class, set, * for a level without meaning, or ** for any number of them."""
    file: str = "image"
    """What a file is: an image, or a set if its pages are frames."""

    def __str__(self) -> str:
        return "/".join((*self.levels, self.file))

    def read(self, branch: Branch) -> dict[str, str] | None:
        """The branch's name at each level, or None if it has another depth."""
        levels, spare = list(self.levels), len(branch.levels) - len(self.levels)
        if "**" in levels and spare >= -1:
            start = levels.index("**")
            levels[start : start + 1] = ["*"] * (spare + 1)
        if len(levels) != len(branch.levels):
            return None
        return dict(zip(levels, branch.levels, strict=True))


def parse_layout(text: str) -> Layout:
    *names, file = text.lower().replace("\\", "/").strip("/ ").split("/")
    levels = [_MEANINGS.get(name, "") for name in names]
    once = [level for level in (*levels, file) if level != "*"]
    if "" in levels or file not in ("image", "set") or len(set(once)) < len(once):
        raise ValueError(
            f"--layout {text!r} is not understood; name each level once as role, camera, class or "
            "set, or as * or ** to skip one or many, and end with image: 'role/**/class/image'"
        )
    return Layout(tuple(levels), file)


def _names_at(branches: Sequence[Branch], depth: int) -> list[str]:
    return list(dict.fromkeys(b.levels[depth] for b in branches if len(b.levels) > depth))


def _is_filler(name: str) -> bool:
    return name.isalpha() and FILLERS.issuperset(words(name))


def keep_only(branches: list[Branch], wanted: Sequence[bool], cause: str, account: Account) -> None:
    """Drops the other branches from the list, and counts their images."""
    unwanted = [branch for branch, kept in zip(branches, wanted, strict=True) if not kept]
    if unwanted:
        places = dict.fromkeys("/".join(b.folders[:1]) or "the top folder" for b in unwanted)
        account.left_out[f"{cause} ({listed(places)})"] += sum(len(b.files) for b in unwanted)
        branches[:] = [branch for branch, kept in zip(branches, wanted, strict=True) if kept]


def _mixed(what: str, names: Sequence[str], fitting: Sequence[str], layouts: str) -> ValueError:
    others = [name for name in names if name not in set(fitting)]
    return ValueError(
        f"among the folders, {listed(fitting)} could be {what}, but {listed(others)} not; say "
        f"what they are with --layout {layouts}"
    )


def _take_roles(branches: list[Branch], account: Account) -> None:
    """Keeps the top folders that are roles, and removes what only wraps their content."""
    wanted = [bool(branch.levels and role_of(branch.levels[0])) for branch in branches]
    keep_only(branches, wanted, "images outside the role folders", account)
    for role in _names_at(branches, 0):
        own = [branch for branch in branches if branch.levels[0] == role]
        while all(b.levels[1:] for b in own) and len(names := _names_at(own, 1)) == 1:
            if not _is_filler(names[0]) and role_of(names[0]) != role_of(role):
                break
            for branch in own:
                branch.levels = branch.levels[:1] + branch.levels[2:]
    # Competitions keep the labels of their test images secret, and leave those in one folder.
    training = [branch for branch in branches if role_of(branch.levels[0]) == "train"]
    if training and all(branch.levels[1:] for branch in training):
        wanted = [len(b.levels) > 1 or role_of(b.levels[0]) == "query" for b in branches]
        keep_only(branches, wanted, "images in no class folder", account)


def _level_at(branches: list[Branch], found: Sequence[str], account: Account) -> str:
    """The meaning of the next level: role, camera, * for filler, or ? for class or set."""
    names, above = _names_at(branches, len(found)), "".join(f"{level}/" for level in found)
    above = above.replace("?", "class")
    roles = [] if "role" in found else [name for name in names if role_of(name)]
    if not found and len(roles) > 1 and 2 * len(roles) >= len(names):
        _take_roles(branches, account)
        return "role"
    if roles == names:
        return "role"
    if roles:
        level = "set" if "?" in found else "class"
        raise _mixed(
            "a split", names, roles, f"'{above}{level}/image' or '{above}role/class/image'"
        )
    cameras = [] if "camera" in found else [name for name in names if is_camera(name)]
    if cameras == names:
        return "camera"
    if len(cameras) > 1 or any(map(is_surely_camera, cameras)):
        level = "set" if "?" in found else "class"
        raise _mixed("cameras", names, cameras, f"'{above}camera/image' or '{above}{level}/image'")
    return "*" if len(names) == 1 and _is_filler(names[0]) else "?"


def _sets_recur_across_roles(branches: Sequence[Branch], levels: Sequence[str]) -> bool:
    """A set lies in one role. Named folders that lie in several are classes within categories."""
    if "role" not in levels or "set" not in levels:
        return False
    places = [dict(zip(levels, branch.levels, strict=True)) for branch in branches]
    named = [place for place in places if not any(map(str.isdigit, place["set"]))]
    sets = {(place["class"], place["set"]) for place in named}
    return len(sets) < len({(place["class"], place["set"], place["role"]) for place in named})


def infer_layout(branches: list[Branch], account: Account) -> Layout:
    """The only layout that fits. Branches outside it are dropped from the list and counted."""
    found: list[str] = []
    while _names_at(branches, len(found)):
        found.append(_level_at(branches, found, account))
    unknown = [depth for depth, level in enumerate(found) if level == "?"]
    above = "".join(f"{level}/" for level in found[: unknown[0] if unknown else None])
    is_even = all(len(branch.levels) == len(found) for branch in branches)
    is_below_camera = bool(unknown) and "camera" in found[: unknown[0]]
    if is_below_camera and all(len(branch.levels) > unknown[0] for branch in branches):
        deeper = ["**"] if len(found) > unknown[0] + 1 else []
        return Layout((*found[: unknown[0]], "class", *deeper))
    levels = list(found)
    for depth, meaning in zip(unknown, ("class", "set"), strict=False):
        levels[depth] = meaning
    is_plain = is_even and len(unknown) <= (1 if "camera" in found else 2)
    if is_plain and not _sets_recur_across_roles(branches, levels):
        return Layout(tuple(levels))
    examples = {len(b.levels): "/".join((*b.folders, b.files[0])) for b in reversed(branches)}
    raise ValueError(
        f"cannot tell which folder is the class in {' and '.join(list(examples.values())[:2])}; "
        f"name one of the folders instead, or pass --layout '{above}**/class/image' for the "
        f"innermost, '{above}class/**/image' for the outermost, or '{above}class/set/**/image' "
        "for sets of frames"
    )
