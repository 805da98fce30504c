"""Parses the command line. Each command's module is imported only when it runs."""

import argparse
import re
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from riemetric import __version__, recipes


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


def _size(text: str) -> tuple[int, int]:
    sides = [_positive(side) for side in re.split("[x×,]", text.lower(), maxsplit=1)]
    return sides[0], sides[-1]


def _add_skipping(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--skip-unreadable", action="store_true", help="leave out corrupt images")


def _add_array_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("sets in .npy, .npz and .mat files")
    group.add_argument("--sets-variable", metavar="NAME")
    group.add_argument("--labels-variable", metavar="NAME")
    group.add_argument("--labels", type=Path, metavar="FILE", help="a table with a label column")
    group.add_argument("--frame-axis", type=int, metavar="N", help="within one set, from 0")


def _add_data(parser: argparse.ArgumentParser) -> None:
    descriptors = ", ".join(
        {**recipes.IMAGE_DESCRIPTORS, **recipes.LOCAL_FEATURES, **recipes.SET_DESCRIPTORS}
    )
    methods = ", ".join([*recipes.RANKING_METHODS, *recipes.SET_METHODS])
    parser.add_argument("data", type=Path, help="a folder, a CSV table, or a file of arrays")
    parser.add_argument("--descriptor", metavar="NAME", help=descriptors)
    parser.add_argument("--method", metavar="NAME", help=methods)
    parser.add_argument("--task", choices=("ranking",), help="rank class/image data")
    _add_skipping(parser)
    group = parser.add_argument_group("sets of images")
    group.add_argument("--frame-size", type=_size, default=(20, 20), metavar="HxW", help="(20x20)")
    group.add_argument("--color", action="store_true", help="keep RGB instead of grey")
    group.add_argument("--equalize", action="store_true", help="flatten each frame's histogram")
    _add_array_options(parser)


def _add_evaluate(parser: argparse.ArgumentParser) -> None:
    _add_data(parser)
    parser.epilog = "--method also takes a comma-separated list, or all."
    parser.add_argument("--splits", type=Path, help="a table of trial, item and role")
    parser.add_argument("--pairs", type=Path, help="verify a table of first, second, same, fold")
    parser.add_argument("--trials", type=_positive, default=10, help="of random splits (10)")
    parser.add_argument("--seed", type=int, default=0, help="of the random splits (0)")
    parser.add_argument("--average-precision", choices=("plain", "trapezoidal"), default="plain")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--table", type=Path, metavar="FILE", help="also write .csv, .md or .tex")


def _add_extract(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", type=Path, help="a folder, read at any depth")
    parser.add_argument("--descriptor", default="gog", help=", ".join(recipes.IMAGE_DESCRIPTORS))
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FEATURES.npy")
    _add_skipping(parser)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="riemetric", description="Describe images and sets, learn a metric, rank or classify."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    add("demo", "run on images that come with scikit-learn")
    _add_evaluate(add("evaluate", "train and test on splits of a data set"))
    _add_extract(add("extract", "write the descriptors of images"))
    add("info", "show the version, instruction set, BLAS and threads")
    return parser


def _print_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"riemetric: warning: {message}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _print_warning
            import_module(f"riemetric.cli.{arguments.command}").run(arguments)
    except (ValueError, OSError, ImportError) as error:
        print(f"riemetric: error: {error}", file=sys.stderr)
        return 2
    except MemoryError as error:
        print(f"riemetric: error: {error}; use less data, or more memory", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("riemetric: interrupted", file=sys.stderr)
        return 130
    return 0
