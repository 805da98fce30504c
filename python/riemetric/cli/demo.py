"""riemetric demo"""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from riemetric.cli import evaluate
from riemetric.cli.parser import parse
from riemetric.demo_data import write_camera_views, write_digit_sets


def _evaluate(*arguments: str) -> None:
    evaluate.run(parse(["evaluate", *arguments]))


def run(arguments: Namespace) -> None:
    with TemporaryDirectory() as folder:
        print(
            "Re-identification. The pixels are real: each identity is a place in one of two\n"
            "photographs that come with scikit-learn. The cameras are simulated, by changes of\n"
            "framing, colour, focus and noise, so these scores say nothing about real cameras.\n",
            flush=True,
        )
        write_camera_views(Path(folder, "views"))
        report = [f"--report={arguments.report}"] if arguments.report else []
        _evaluate(f"{folder}/views", "--trials", "2", *report)
        print(
            "\nSet classification. The frames are real handwritten digits from scikit-learn. The\n"
            "sets are simulated: 12 digits of one kind, with heavy noise added.\n",
            flush=True,
        )
        write_digit_sets(Path(folder, "digits.npz"))
        _evaluate(f"{folder}/digits.npz", "--method", "default,rmml-spd,rmml-gm,cdl,gda")
