"""Refuses a job that cannot fit in memory before it starts."""

import os
import resource
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from riemetric._arrays import Array

_WORTH_CHECKING = 1 << 28
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def require_memory(needed: int, job: str) -> None:
    if needed < _WORTH_CHECKING:
        return
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    if _CONTAINER_LIMIT.exists() and (text := _CONTAINER_LIMIT.read_text().strip()).isdecimal():
        limits.append(int(text))
    limit = min(limit for limit in limits if limit > 0)
    if needed > limit:
        raise MemoryError(
            f"{job} needs {needed / 1e9:.1f} GB, but {limit / 1e9:.1f} GB is the limit"
        )


def empty_table(rows: int, columns: int, dtype: DTypeLike) -> Array:
    require_memory(rows * columns * np.dtype(dtype).itemsize, f"a table of {rows} × {columns}")
    return np.empty((rows, columns), dtype)
