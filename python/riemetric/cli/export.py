"""riemetric export"""

from argparse import Namespace

import numpy as np

from riemetric.cli import terminal
from riemetric.io.feature_files import require_row_files, write_rows
from riemetric.retrieval.gallery import Gallery

_ROWS_IN_MEMORY = 1 << 14


def run(arguments: Namespace) -> None:
    require_row_files(arguments.output)
    gallery = Gallery.open(arguments.gallery).snapshot()
    starts = range(0, max(len(gallery), 1), _ROWS_IN_MEMORY)
    parts = (gallery.vectors(start, start + _ROWS_IN_MEMORY) for start in starts)
    terminal.note(write_rows(arguments.output, gallery.names, parts, np.float32))
