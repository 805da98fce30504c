"""When two names are the same name, and in which order names come."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from riemetric.datasets.account import Account, listed

_NUMBER = re.compile(r"0*(\d+)")
_SPACE_UNLESS_BETWEEN_DIGITS = re.compile(r"(?<!\d) | (?!\d)")
_LEADING_ZEROS = re.compile(r"(?<![\d.,])0+(?=\d)")
_DECIMAL = re.compile(r"\+?(-?\d+)(?:[.,]0{1,2}|\.0+|(\.\d*[1-9])0*)?")


def natural_key(name: str) -> str:
    """Orders frame2 before frame10, in any letter case, by putting each number's length first."""
    return _NUMBER.sub(lambda found: f"{len(found[1]):02}{found[1]}", name.casefold()) + "\0" + name


def folded(name: str) -> str:
    """Without differences of letter case, or of how accents and wide letters are encoded."""
    return unicodedata.normalize("NFKC", name).casefold()


def label_key(label: str) -> str:
    """Equal for labels that differ only in case, spacing or the spelling of a number."""
    key = _SPACE_UNLESS_BETWEEN_DIGITS.sub("", " ".join(folded(label).split()))
    if number := _DECIMAL.fullmatch(key):
        key = number[1] + (number[2] or "")
    return _LEADING_ZEROS.sub("", key)


def spelled_alike(labels: Iterable[str]) -> list[list[str]]:
    """The groups of distinct labels that share a key, each in the order given."""
    firsts: dict[str, str] = {}
    groups: dict[str, list[str]] = {}
    for label in labels:
        if (first := firsts.setdefault(label_key(label), label)) != label:
            groups.setdefault(first, [first]).append(label)
    return list(groups.values())


def merge_spellings(labels: Sequence[str], what: str, account: Account) -> Sequence[str]:
    """Each label in its commonest spelling."""
    groups = spelled_alike(label for label, _ in Counter(labels).most_common())
    if not groups:
        return labels
    examples = listed(" = ".join(map(repr, group)) for group in groups)
    account.notes.append(f"Merged the spellings of {len(groups)} {what}(s): {examples}")
    commonest = {label: group[0] for group in groups for label in group}
    return [commonest.get(label, label) for label in labels]


def numbered(names: Sequence[str]) -> list[int]:
    """Each name's position in natural order. Spellings of one name share a position."""
    keys = {name: label_key(name) for name in set(names)}
    positions = {key: i for i, key in enumerate(sorted(set(keys.values()), key=natural_key))}
    return [positions[keys[name]] for name in names]
