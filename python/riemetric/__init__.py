"""Gaussian, covariance and subspace descriptors, with closed-form metric learning."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from riemetric import _riemetric, _threads

__version__: str = _riemetric.version
_threads.register()

if TYPE_CHECKING:
    from riemetric import geometry as geometry
    from riemetric._api import *  # noqa: F403
    from riemetric.estimators import *  # noqa: F403
else:
    # The estimators import scikit-learn, which `riemetric --help` should not wait for.
    def __getattr__(name):
        if name.isidentifier() and name != "__main__" and find_spec(f"riemetric.{name}"):
            return import_module(f"riemetric.{name}")
        if name == "__all__" or name[0] != "_":
            api = import_module("riemetric._api")
            if name == "__all__" or name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module 'riemetric' has no attribute {name!r}")

    def __dir__():
        return [*import_module("riemetric._api").__all__, "__version__"]
