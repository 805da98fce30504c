"""The account of what a reader did with its input, which is always used, refused or counted."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

_NAMES_SHOWN = 5


def listed(names: Iterable[object]) -> str:
    """The first few names, for a message."""
    texts = [str(name) for name in names]
    return ", ".join(texts[:_NAMES_SHOWN]) + (", ..." if texts[_NAMES_SHOWN:] else "")


@dataclass
class Account:
    layout: str = ""
    """How the input was read, in words."""
    left_out: Counter[str] = field(default_factory=Counter)
    """How many images or sets take no part, for each cause."""
    passed_over: Counter[str] = field(default_factory=Counter)
    """How many files and folders are not data at all, for each kind."""
    unused: list[str] = field(default_factory=list)
    """Columns, sheets and variables that play no part."""
    notes: list[str] = field(default_factory=list)

    def copy(self) -> Self:
        return type(self)(
            self.layout, +self.left_out, +self.passed_over, [*self.unused], [*self.notes]
        )

    def lines(self) -> list[str]:
        """A sentence for each part that is not empty."""

        def counts(causes: Counter[str]) -> str:
            return "; ".join(f"{count} {cause}" for cause, count in (+causes).items())

        parts = {
            "Left out": counts(self.left_out),
            "Passed over": counts(self.passed_over),
            "Not used": ", ".join(self.unused),
        }
        return [f"{title}: {text}" for title, text in parts.items() if text] + self.notes
