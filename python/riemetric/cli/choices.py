"""The estimators that the options of `evaluate` and `train` name."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from riemetric import recipes
from riemetric.descriptors.sets import Frames
from riemetric.io.dataset import Dataset, Task
from riemetric.learning.reidentifier import Reidentifier


def reidentifiers(arguments: Namespace) -> dict[str, dict[str, Reidentifier]]:
    """By descriptor, then by method."""
    descriptors = recipes.choose(
        arguments.descriptor or "default", recipes.IMAGE_DESCRIPTORS, "descriptor"
    )
    methods = recipes.choose(arguments.method or "xqda-cosine", recipes.RANKING_METHODS, "method")

    def build(recipe: recipes.Recipe, method: recipes.Recipe) -> Reidentifier:
        descriptor = recipe.build()
        xqda = method.build(regularization=descriptor.xqda_regularization)
        return Reidentifier(descriptor, xqda, arguments.max_gigabytes)

    return {
        name: {key: build(recipe, method) for key, method in methods.items()}
        for name, recipe in descriptors.items()
    }


def set_methods(data: Dataset, arguments: Namespace, default: str) -> dict[str, recipes.SetMethod]:
    methods = recipes.choose(arguments.method or default, recipes.SET_METHODS, "method")
    if not arguments.descriptor or data.task != Task.SETS:
        return methods
    recipes.choose_one(arguments.descriptor, recipes.SET_DESCRIPTORS, "descriptor")
    descriptor = arguments.descriptor.strip().lower()
    return {name: replace(method, descriptor=descriptor) for name, method in methods.items()}


def front_end(data: Dataset, arguments: Namespace) -> Any:
    """The step that turns this data's files into sets of frames, or None if they are arrays."""
    if data.task == Task.IMAGES:
        return recipes.choose_one(
            arguments.descriptor or "local", recipes.LOCAL_FEATURES, "descriptor"
        ).build()
    if not data.files():
        return None
    return Frames(arguments.frame_size, arguments.color, arguments.equalize)
