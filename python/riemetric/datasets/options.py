"""The choices that decide between two readings of a data set."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of ``read_dataset``, which explains them. None leaves a choice to the reader."""

    task: str | None = None
    spellings: str | None = None
    layout: str | None = None
    pattern: str | None = None
    columns: Mapping[str, str] | None = None
    sheet: str | None = None
    root: Path | None = None
    box_format: str | None = None
    sets_variable: str | None = None
    labels_variable: str | None = None
    labels: Path | None = None
    set_axis: int | None = None
    frame_axis: int | None = None

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if getattr(self, name) not in (None, *allowed):
                raise ValueError(
                    f"{name} must be {' or '.join(allowed)}, not {getattr(self, name)!r}"
                )

    def allow_only(self, names: str, source: str) -> None:
        """Refuses any option but these and the general ones, since it would do nothing."""
        for option in fields(self):
            is_allowed = option.name in ("task", "spellings", *names.split())
            if getattr(self, option.name) is not None and not is_allowed:
                flag = option.name.replace("_", "-")
                raise ValueError(f"--{flag} does not apply to {source}; leave it out")


CHOICES = {
    "task": ("classification", "ranking", "verification"),
    "spellings": ("merge", "keep"),
    "box_format": ("xywh", "xyxy"),
}
