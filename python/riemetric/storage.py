"""Estimators as model files. The C++ module reads and writes the format, from trees of plain
values in which an object is the tuple (type, fields)."""

import os
import re
from pathlib import Path
from typing import Any, cast

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

import riemetric
from riemetric._arrays import Array
from riemetric._native import core
from riemetric.descriptors.cnn import CNNFeatures
from riemetric.io import outputs

FilePath = str | os.PathLike[str]

_TENSOR_TYPES = tuple(map(np.dtype, (np.float64, np.float32, np.int64, np.uint8)))
_FITTED = re.compile(r"[a-z]\w*_")


def _estimator_class(name: str) -> Any:
    found = getattr(riemetric, name) if name in dir(riemetric) else None
    return found if isinstance(found, type) and issubclass(found, BaseEstimator) else None


def _array_tree(array: Array, place: str) -> Any:
    if array.dtype in _TENSOR_TYPES:
        return np.asarray(array, order="C")
    if array.dtype.kind in "UO":
        items = to_tree(array.tolist(), place)
        return "labels", {"items": items, "objects": array.dtype.kind == "O"}
    content = np.frombuffer(array.tobytes(), np.uint8)
    return "array", {"dtype": array.dtype.str, "shape": list(array.shape), "bytes": content}


def _estimator_tree(estimator: BaseEstimator, place: str) -> Any:
    state = {name: value for name, value in vars(estimator).items() if _FITTED.fullmatch(name)}
    fields = estimator.get_params(deep=False) | state
    if isinstance(estimator, CNNFeatures):
        folder = Path(estimator.model)
        fields["weights_hash_"] = estimator.weights_hash
        fields["model"] = folder.resolve() if folder.is_dir() else estimator.model
    name = type(estimator).__name__
    return name, {key: to_tree(value, f"{key} of {place}") for key, value in fields.items()}


def to_tree(value: Any, place: str = "the model") -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value) in (bool, int, float, str):
        return value
    if type(value).__module__.endswith("_riemetric"):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.ndarray):
        return _array_tree(value, place)
    if isinstance(value, list):
        return [to_tree(item, place) for item in value]
    if isinstance(value, tuple):
        return "tuple", {"items": to_tree(list(value), place)}
    if isinstance(value, dict):
        return "dict", {str(key): to_tree(item, place) for key, item in value.items()}
    if type(value) is Pipeline:
        steps = [[name, to_tree(step, f"the step {name!r}")] for name, step in value.steps]
        return "Pipeline", {"steps": steps}
    if type(value) is _estimator_class(type(value).__name__):
        return _estimator_tree(value, place)
    raise ValueError(
        f"{place} is a {type(value).__name__} from {type(value).__module__}, which a model file "
        "cannot hold; use only riemetric's estimators, or save it with pickle"
    )


def from_tree(tree: Any) -> Any:
    if isinstance(tree, list):
        return [from_tree(item) for item in tree]
    if not isinstance(tree, tuple):
        return tree
    kind, fields = tree[0], {name: from_tree(value) for name, value in tree[1].items()}
    match kind:
        case "tuple":
            return tuple(fields["items"])
        case "dict":
            return fields
        case "labels":
            return np.array(fields["items"], object if fields["objects"] else str)
        case "array":
            return np.frombuffer(fields["bytes"], str(fields["dtype"])).reshape(fields["shape"])
        case "Pipeline":
            return Pipeline([(name, step) for name, step in fields["steps"]])
    if not _estimator_class(kind):
        raise ValueError(f"it holds a {kind!r}, which is not an estimator of this release")
    state = {name: fields.pop(name) for name in list(fields) if _FITTED.fullmatch(name)}
    estimator = _estimator_class(kind)(**fields)
    vars(estimator).update(state)
    return estimator


def save(model: Any, path: FilePath) -> None:
    """Writes an estimator, or a ``Pipeline`` of them, as safetensors. The write is atomic."""
    if not isinstance(model, BaseEstimator):
        raise TypeError(f"save(model, path) takes an estimator, not a {type(model).__name__}")
    outputs.require_output(Path(path), outputs.MODEL)
    core.write_file(path, to_tree(model))


def load_with_checksum(path: FilePath) -> tuple[Any, str]:
    tree, checksum = cast(tuple[Any, str], core.read_file(path))
    try:
        model = from_tree(tree)
        if not isinstance(model, BaseEstimator):
            raise TypeError("it holds no estimator")
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{os.fspath(path)}: is not a usable model file ({error})") from error
    return model, checksum


def load(path: FilePath) -> Any:
    """The estimator or pipeline in a file from ``save`` or ``riemetric train``. It runs no code."""
    return load_with_checksum(path)[0]
