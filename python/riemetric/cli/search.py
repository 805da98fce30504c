"""riemetric search"""

from argparse import Namespace

from riemetric.cli import inputs, terminal
from riemetric.cli.info import describe_settings
from riemetric.io import outputs
from riemetric.reports import contents
from riemetric.reports.page import Report, render
from riemetric.reports.tables import ResultTable
from riemetric.retrieval import Gallery


def run(arguments: Namespace) -> None:
    if arguments.report:
        outputs.require_output(arguments.report, outputs.REPORT, arguments.queries)
    queries = inputs.find_images(arguments.queries)
    gallery = Gallery.open(arguments.gallery)
    inputs.require_image_model(gallery.model, arguments.gallery)
    if not len(gallery):
        raise ValueError(f"{arguments.gallery}: is empty; add images with `riemetric index`")
    queries = inputs.readable(queries, arguments.skip_unreadable)
    found = gallery.search(queries, arguments.top, arguments.rerank)
    results = [
        (str(query), list(zip(names, distances.tolist(), strict=True)))
        for query, names, distances in zip(queries, found.names, found.distances, strict=True)
    ]
    if arguments.json:
        terminal.print_json(
            [
                {"query": query, "matches": [{"path": p, "distance": d} for p, d in matches]}
                for query, matches in results
            ]
        )
    else:
        rows = [
            [query, str(rank), f"{distance:.6g}", path]
            for query, matches in results
            for rank, (path, distance) in enumerate(matches, 1)
        ]
        header = ["query", "rank", "distance", "match"]
        terminal.print_table(ResultTable(header, rows, [True, False, False, True]))
    if arguments.report:
        title = f"Search: {len(queries)} queries among {len(gallery)} images"
        report = Report(title, describe_settings(arguments))
        contents.add_search(report, queries, found)
        outputs.write_together({arguments.report: render(report)})
