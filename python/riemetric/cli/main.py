"""Parses the command line. Each command's module is imported only when it runs."""

import argparse
import gc
import os
import re
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from riemetric import __version__, recipes
from riemetric.reports.tables import printable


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
    parser.add_argument(
        "--max-gigabytes", type=float, default=6.0, metavar="GB", help="of training descriptors (6)"
    )
    _add_skipping(parser)
    group = parser.add_argument_group("sets of images")
    group.add_argument("--frame-size", type=_size, default=(20, 20), metavar="HxW", help="(20x20)")
    group.add_argument("--color", action="store_true", help="keep RGB instead of grey")
    group.add_argument("--equalize", action="store_true", help="flatten each frame's histogram")
    _add_array_options(parser)


def _add_results(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rerank", action="store_true", help="use k-reciprocal re-ranking")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="also write a report")


def _add_output(parser: argparse.ArgumentParser, name: str) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar=name)


def _add_evaluate(parser: argparse.ArgumentParser) -> None:
    _add_data(parser)
    parser.epilog = "--method also takes a comma-separated list, or all."
    parser.add_argument("--splits", type=Path, help="a table of trial, item and role")
    parser.add_argument("--pairs", type=Path, help="verify a table of first, second, same, fold")
    parser.add_argument("--trials", type=_positive, default=10, help="of random splits (10)")
    parser.add_argument("--seed", type=int, default=0, help="of the random splits (0)")
    parser.add_argument("--average-precision", choices=("plain", "trapezoidal"), default="plain")
    _add_results(parser)
    parser.add_argument("--table", type=Path, metavar="FILE", help="also write .csv, .md or .tex")


def _add_extract(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", type=Path, help="a folder, read at any depth")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--descriptor", help=", ".join(recipes.IMAGE_DESCRIPTORS) + " (gog)")
    source.add_argument("--model", type=Path, help="write this model's vectors instead")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="compute on a Dask cluster")
    _add_output(parser, "FEATURES.npy")
    _add_skipping(parser)


def _add_train(parser: argparse.ArgumentParser) -> None:
    _add_data(parser)
    _add_output(parser, "MODEL")


def _add_classify(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path)
    parser.add_argument("inputs", type=Path, nargs="+", help="images, folders or files of arrays")
    parser.add_argument("--json", action="store_true", help="print JSON")
    _add_skipping(parser)
    _add_array_options(parser)


def _add_index(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path)
    parser.add_argument("images", type=Path, nargs="+", help="images, or folders at any depth")
    _add_output(parser, "GALLERY")
    _add_skipping(parser)


def _add_search(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gallery", type=Path)
    parser.add_argument("queries", type=Path, nargs="+", help="images or folders")
    parser.add_argument("--top", type=_positive, default=10, metavar="K", help="matches each (10)")
    _add_results(parser)
    _add_skipping(parser)


def _add_remove(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gallery", type=Path)
    parser.add_argument("paths", type=Path, nargs="+", help="images or folders; they stay on disk")


def _add_export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gallery", type=Path)
    _add_output(parser, "VECTORS.npy")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="riemetric", description="Describe images and sets, learn a metric, rank or classify."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    demo = add("demo", "run on images that come with scikit-learn")
    demo.add_argument("--report", type=Path, metavar="FILE.html", help="also write a report")
    _add_evaluate(add("evaluate", "train and test on splits of a data set"))
    _add_extract(add("extract", "write the descriptors of images"))
    _add_train(add("train", "fit a model on labelled data, and save it"))
    _add_classify(add("classify", "label images or sets with a model"))
    _add_index(add("index", "add images to a gallery"))
    _add_search(add("search", "find the nearest images in a gallery"))
    _add_remove(add("remove", "take images out of a gallery"))
    _add_export(add("export", "write a gallery's vectors, for faiss"))
    info = add("info", "describe a model or a gallery, or else this installation")
    info.add_argument("file", type=Path, nargs="?")
    return parser


def _complain(kind: str, message: object) -> None:
    print(f"riemetric: {kind}: {printable(' '.join(str(message).splitlines()))}", file=sys.stderr)


def _print_warning(message: Warning | str, *_: object, **__: object) -> None:
    _complain("warning", message)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _print_warning
            import_module(f"riemetric.cli.{arguments.command}").run(arguments)
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants. Nothing more may be flushed to it.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError, ImportError) as error:
        _complain("error", error)
        return 2
    except MemoryError as error:
        _complain("error", f"out of memory ({error}); use less data, or more memory")
        return 2
    except KeyboardInterrupt:
        print("riemetric: interrupted", file=sys.stderr)
        return 130
    return 0


def run_program() -> None:
    # Collecting over the objects of scikit-learn's imports, then and at exit, takes 0.3 s.
    gc.set_threshold(1_000_000)
    status = main()
    if "torch" not in sys.modules:  # Its extensions would report frozen objects as leaks.
        gc.freeze()
    sys.exit(status)
