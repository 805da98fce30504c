"""The C++ module, with SciPy's BLAS and LAPACK loaded into it."""

from riemetric import _riemetric as core

core.load_lapack()

__all__ = ["core"]
