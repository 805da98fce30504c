"""riemetric info"""

from argparse import Namespace
from pathlib import Path

from threadpoolctl import threadpool_info

from riemetric import __version__
from riemetric._native import core
from riemetric.reports.tables import printable

_CLASSES_SHOWN = 20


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


def describe_settings(arguments: Namespace) -> dict[str, object]:
    """For a report: the options that are set, and the machine."""
    options = {
        name.replace("_", " "): ", ".join(map(str, value)) if isinstance(value, list) else value
        for name, value in vars(arguments).items()
        if value is not None and value is not False and name not in ("json", "report", "table")
    }
    return options | describe_machine()


def _describe_file(path: Path) -> dict[str, object]:
    # These import scikit-learn, which `riemetric info` alone should not wait for.
    from riemetric.retrieval import Gallery
    from riemetric.storage import load_with_checksum

    facts: dict[str, object] = {"format version": core.format_version}
    if path.is_dir():
        gallery = Gallery.open(path)
        model, checksum = gallery.model, gallery._checksum
        facts |= {"kind": "gallery", "items": len(gallery), "dimensions": gallery.dimension}
    else:
        model, checksum = load_with_checksum(path)
        facts["kind"] = "model"
    steps = [step for _, step in getattr(model, "steps", [("", model)])]
    facts["model"] = " → ".join(" ".join(repr(step).split()) for step in steps)
    facts["model checksum"] = checksum
    if classes := list(getattr(steps[-1], "classes_", [])):
        shown = ", ".join(map(str, classes[:_CLASSES_SHOWN]))
        facts["classes"] = f"{len(classes)} ({shown}{', ...' * (len(classes) > _CLASSES_SHOWN)})"
    return facts


def run(arguments: Namespace) -> None:
    facts = _describe_file(arguments.file) if arguments.file else describe_machine()
    for name, value in facts.items():
        print(f"{name}: {printable(str(value))}")
