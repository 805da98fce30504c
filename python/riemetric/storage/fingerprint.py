"""An identity for a user's own step, which no file can hold, from all that it contains."""

import pickle
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import xxhash


def _parts(value: Any) -> Any:
    if isinstance(value, dict):
        return sorted(value.items(), key=lambda entry: repr(entry[0]))
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, list | tuple | np.ndarray):
        return list(value)
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, cells]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names]
    # What pickle would keep, without its habit of noting which equal strings were one object.
    reduced = value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced[1:]]


def fingerprint(step: Any) -> str:
    """Sixteen digits that are equal for a step and its copies, also in another process."""
    digest = xxhash.xxh3_64()

    def absorb(value: Any, above: tuple[int, ...]) -> None:
        value = value.item() if isinstance(value, np.generic) else value
        digest.update(type(value).__qualname__.encode())
        if value is None or isinstance(value, str | bytes | int | float | complex):
            digest.update(ascii(value).encode())
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            digest.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
        elif isinstance(value, type | ModuleType | np.ufunc):
            digest.update(value.__name__.encode())
        elif id(value) not in above:
            for part in _parts(value):
                absorb(part, (*above, id(value)))

    try:
        absorb(step, ())
    except (TypeError, pickle.PicklingError) as error:
        raise ValueError(
            f"a gallery cannot tell one {type(step).__name__} from another ({error}); give it a "
            "__getstate__ that returns what it computes with"
        ) from error
    return digest.hexdigest()
