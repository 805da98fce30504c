"""riemetric index"""

from argparse import Namespace
from collections import Counter
from itertools import islice

from riemetric.cli import inputs, terminal
from riemetric.datasets.account import Account
from riemetric.datasets.folders import stream_images
from riemetric.protocols.extraction import unreadable_files
from riemetric.retrieval import FILES_PER_COMMIT, Gallery
from riemetric.storage import load


def run(arguments: Namespace) -> None:
    account = Account()
    total = sum(1 for _ in stream_images(arguments.images, account.passed_over))
    terminal.notes(account.lines())
    model = load(arguments.model)
    inputs.require_image_model(model, arguments.model)
    gallery = Gallery(model, arguments.output)
    added = skipped = 0

    def readable(files: list[str]) -> list[str]:
        nonlocal skipped
        reasons = unreadable_files(files, lambda done: None)
        for reason in reasons.values():
            terminal.note(reason)
        skipped += len(reasons)
        return [file for file in files if file not in reasons]

    files = stream_images(arguments.images, Counter())
    with terminal.progress_bars() as progress:
        advance = progress("Indexing", total)
        while part := list(islice(files, FILES_PER_COMMIT)):
            try:
                added += gallery._add_files(part)
            except (ValueError, FileNotFoundError):
                # The good files of this part are stored before a bad one is reported.
                before = skipped
                added += gallery._add_files([f for f in part if f.exists()], readable)
                readable([str(file) for file in part if not file.exists()])
                if skipped == before:
                    raise
            advance(len(part))
    summary = f"Added {added} of {total} images to {arguments.output}, which holds {len(gallery)}"
    if skipped and not arguments.skip_unreadable:
        raise ValueError(
            f"{skipped} file(s), named above, cannot be read; replace them, or pass "
            f"--skip-unreadable. {summary}"
        )
    terminal.note(summary + (f". Skipped {skipped} unreadable" if skipped else ""))
