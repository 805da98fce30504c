"""The names of descriptors and methods on the command line, and the estimators behind them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Recipe:
    """An estimator by its name in the package, so that listing recipes imports nothing."""

    estimator: str
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def build(self) -> Any:
        return getattr(import_module("riemetric"), self.estimator)(**self.parameters)


IMAGE_DESCRIPTORS = {
    "gog": Recipe("GOG"),
    "gog-2016": Recipe("GOG", {"preset": "2016", "normalization": "extrinsic"}),
}

RANKING_METHODS = {
    "xqda": Recipe("XQDA"),
    "xqda-svd": Recipe("XQDA", {"solver": "svd"}),
}


def choose(names: str, recipes: Mapping[str, Recipe], what: str) -> dict[str, Recipe]:
    """The recipes in a comma-separated list of names, or all of them."""
    chosen = [name.strip().lower() for name in names.split(",")]
    if chosen == ["all"]:
        return dict(recipes)
    for name in chosen:
        if name not in recipes:
            raise ValueError(f"there is no {what} {name!r}; choose from {', '.join(recipes)}")
    return {name: recipes[name] for name in chosen}
