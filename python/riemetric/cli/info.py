"""riemetric info"""

from argparse import Namespace

from threadpoolctl import threadpool_info

from riemetric import __version__
from riemetric._native import core


def describe_machine() -> dict[str, str]:
    kernels = {
        f"{library['internal_api']} {library['version']}, kernel {library.get('architecture')}"
        for library in threadpool_info()
        if library["user_api"] == "blas"
    }
    supported = ", ".join(core.supported_instruction_sets())
    return {
        "version": __version__,
        "instruction set": f"{core.instruction_set()} (supported: {supported})",
        "BLAS": "; ".join(sorted(kernels)) or "SciPy's, kernel unknown",
        "threads": str(core.thread_count()),
    }


def run(arguments: Namespace) -> None:
    for name, value in describe_machine().items():
        print(f"{name}: {value}")
