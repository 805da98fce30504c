"""The option --scheduler."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A client of the Dask cluster at this address."""
    try:
        dask = import_module("distributed")
    except ImportError as error:
        raise ImportError("--scheduler needs Dask; run: pip install 'riemetric[dask]'") from error
    with dask.Client(address) as client:
        yield client
