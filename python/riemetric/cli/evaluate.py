"""riemetric evaluate"""

from argparse import Namespace

import numpy as np

from riemetric import recipes
from riemetric.cli import terminal
from riemetric.io.ranking_data import read_camera_folders
from riemetric.io.splits import random_splits, read_splits
from riemetric.protocols import ranking


def run(arguments: Namespace) -> None:
    descriptors = recipes.choose(
        arguments.descriptor or "gog", recipes.IMAGE_DESCRIPTORS, "descriptor"
    )
    methods = recipes.choose(arguments.method or "xqda", recipes.RANKING_METHODS, "method")
    data = read_camera_folders(arguments.data)
    if arguments.splits:
        splits = read_splits(arguments.splits, data.identity_names)
    else:
        everyone = np.zeros(len(data.identity_names), np.int64)
        splits = random_splits(everyone, arguments.trials, arguments.seed)
    terminal.note(f"Ranking: {data.summary}; {len(splits)} trials")

    results = []
    with terminal.progress_bars() as progress:
        for name, descriptor in descriptors.items():
            scores = ranking.evaluate_methods(
                data,
                splits,
                descriptor.build(),
                {method: recipe.build() for method, recipe in methods.items()},
                arguments.average_precision,
                progress,
            )
            for method, trials in scores.items():
                results.append({"descriptor": name, "method": method, **ranking.summarize(trials)})

    if arguments.json:
        terminal.print_json({"task": "ranking", "results": results})
        return
    columns = {f"rank{k}": f"rank {k}" for k in ranking.RANKS}
    columns |= {"map": f"mAP ({arguments.average_precision})", "minp": "mINP"}
    terminal.print_table(
        ["descriptor", "method", *columns.values()],
        [[r["descriptor"], r["method"], *(f"{r[key]:.2f}" for key in columns)] for r in results],
        text_columns=2,
    )
    if results[0]["unmatched_queries"]:
        print(
            f"{results[0]['unmatched_queries']} of {results[0]['queries']} queries over all trials "
            "had no match in the gallery and are left out."
        )
