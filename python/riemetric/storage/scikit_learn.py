"""scikit-learn's linear steps as arrays, which open under any of its versions and in C++."""

import warnings
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from riemetric._arrays import Array
from riemetric._native import core


@dataclass(frozen=True)
class _Step:
    module: str
    attributes: str
    """The fitted attributes that are stored, where the estimator has them."""
    needs_rehearsal: bool = False
    """Whether it also keeps something private, which fitting on made-up rows restores."""


_COMMON = " n_features_in_ feature_names_in_"
_LINEAR = "classes_ coef_ intercept_ n_iter_"
STEPS = {
    "StandardScaler": _Step("preprocessing", "mean_ var_ scale_ n_samples_seen_"),
    "PCA": _Step(
        "decomposition",
        "components_ mean_ explained_variance_ explained_variance_ratio_ singular_values_ "
        "n_components_ n_samples_ noise_variance_",
    ),
    "LogisticRegression": _Step("linear_model", _LINEAR),
    "LinearSVC": _Step("svm", _LINEAR),
    "RidgeClassifier": _Step("linear_model", f"{_LINEAR} solver_", True),
    "LinearDiscriminantAnalysis": _Step(
        "discriminant_analysis",
        f"{_LINEAR} priors_ means_ xbar_ scalings_ covariance_ explained_variance_ratio_",
        True,
    ),
}


def step_class(name: str) -> Any:
    return getattr(import_module(f"sklearn.{STEPS[name].module}"), name)


def is_step(value: Any) -> bool:
    return type(value).__name__ in STEPS and type(value) is step_class(type(value).__name__)


def fitted_attributes(step: Any) -> dict[str, Any]:
    names = (STEPS[type(step).__name__].attributes + _COMMON).split()
    return {name: getattr(step, name) for name in names if hasattr(step, name)}


def _transform_length(analysis: Any) -> int:
    return min(len(analysis.get_feature_names_out()), analysis.scalings_.shape[1])


def linear_model(step: Any, is_last: bool) -> core.LinearModel:
    """The affine map that a fitted step applies in its place in a pipeline."""
    center, factors = np.zeros(step.n_features_in_), np.ones(step.n_features_in_)
    weights: Array = np.empty((0, 0))
    offset: Any = 0
    if hasattr(step, "with_std"):
        center = step.mean_ if step.with_mean else center
        factors = 1 / step.scale_ if step.with_std else factors
    elif hasattr(step, "components_"):
        spreads = np.sqrt(step.explained_variance_) if step.whiten else np.ones(1)
        spreads = np.maximum(spreads, np.finfo(spreads.dtype).eps)
        center, weights = step.mean_, step.components_ / spreads[:, None]
    elif hasattr(step, "scalings_") and not is_last:
        center = step.xbar_ if step.solver == "svd" else center
        weights = step.scalings_[:, : _transform_length(step)].T
    else:
        if hasattr(step.coef_, "toarray") or not _predicts_one_label(step):
            raise ValueError(
                f"this {type(step).__name__} is sparse or has several labels an item, which a "
                "model file cannot hold; save the model with pickle"
            )
        weights, offset = np.atleast_2d(step.coef_), step.intercept_
    arrays = {
        "center": center,
        "factors": factors,
        "weights": weights,
        "offset": np.broadcast_to(offset, len(weights) or len(center)),
    }
    return core.LinearModel(**{name: np.array(a, float, order="C") for name, a in arrays.items()})


def _predicts_one_label(classifier: Any) -> bool:
    with warnings.catch_warnings(action="ignore"):
        return bool(classifier.predict(np.zeros((1, classifier.n_features_in_))).ndim == 1)


def restore(name: str, parameters: dict[str, Any], attributes: dict[str, Any]) -> Any:
    """Parameters that this version of scikit-learn has dropped change nothing once fitted."""
    step = step_class(name)()
    known = {key: value for key, value in parameters.items() if key in step.get_params()}
    if attributes and STEPS[name].needs_rehearsal:
        classes = attributes["classes_"]
        shape = 2 * len(classes), min(len(classes), attributes["n_features_in_"])
        rows = np.random.default_rng(0).normal(size=shape)
        step.set_params(**{key: known[key] for key in known.keys() & {"n_components"}})
        with warnings.catch_warnings(action="ignore"):
            step.fit(rows, np.tile(classes, 2))
    stored = (STEPS[name].attributes + _COMMON).split()
    for key in stored:
        vars(step).pop(key, None)
    vars(step).update({key: attributes[key] for key in stored if key in attributes})
    return step.set_params(**known)
