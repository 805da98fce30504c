"""riemetric evaluate"""

from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from riemetric import recipes
from riemetric.cli import inputs, terminal
from riemetric.io.atomic import replacing
from riemetric.io.dataset import Dataset, Task
from riemetric.io.pairs import read_pairs
from riemetric.io.splits import Split, random_splits, read_splits
from riemetric.protocols import classification, ranking
from riemetric.protocols.classification import Result
from riemetric.protocols.extraction import load_sets
from riemetric.protocols.progress import Progress
from riemetric.reports.tables import formatter_for, result_table


def _rank(data: Dataset, arguments: Namespace, progress: Progress) -> list[Result]:
    descriptors = recipes.choose(
        arguments.descriptor or "default", recipes.IMAGE_DESCRIPTORS, "descriptor"
    )
    methods = recipes.choose(arguments.method or "xqda-cosine", recipes.RANKING_METHODS, "method")
    trials = ranking.make_trials(data, arguments.splits, arguments.trials, arguments.seed)
    results = []
    for name, recipe in descriptors.items():
        descriptor = recipe.build()
        learners = {
            k: m.build(regularization=descriptor.xqda_regularization) for k, m in methods.items()
        }
        scores = ranking.evaluate_methods(
            data, trials, descriptor, learners, arguments.average_precision, progress
        )
        for method, found in scores.items():
            results.append({"descriptor": name, "method": method, **ranking.summarize(found)})
    return results


def _class_splits(data: Dataset, arguments: Namespace) -> list[Split]:
    if arguments.splits:
        return read_splits(arguments.splits, data.names.tolist())
    if data.roles is not None:
        splits = [
            Split(np.flatnonzero(data.roles == "train"), np.flatnonzero(data.roles != "train"))
        ]
    else:
        codes = np.unique(data.labels, return_inverse=True)[1]
        splits = random_splits(codes, arguments.trials, arguments.seed)
    if not len(splits[0].train) or not len(splits[0].test):
        raise ValueError(
            f"{arguments.data}: leaves nothing to train or to test on; give a class two items"
        )
    return splits


def _classify(data: Dataset, arguments: Namespace, progress: Progress) -> list[Result]:
    default = "rmml-spd" if arguments.pairs else "default"
    methods = recipes.choose(arguments.method or default, recipes.SET_METHODS, "method")
    if arguments.descriptor and data.task == Task.SETS:
        recipes.choose_one(arguments.descriptor, recipes.SET_DESCRIPTORS, "descriptor")
        descriptor = arguments.descriptor.lower()
        methods = {name: replace(method, descriptor=descriptor) for name, method in methods.items()}
    names = data.names.tolist()
    pairs = read_pairs(arguments.pairs, names) if arguments.pairs else None
    splits = [] if pairs else _class_splits(data, arguments)

    sets = list(data.sources)
    if front_end := inputs.front_end(data, arguments):
        sets = load_sets(front_end, sets, progress("Reading", len(sets)))
    if pairs:
        score = classification.pair_scorer(pairs)
    else:
        size = 32 * sum(frames.size for frames in sets)
        score = classification.split_scorer(data.labels, data.names, splits, size)
    results = classification.compare_methods(
        sets, names, methods, score, len(splits) or 1, progress
    )
    if all("error" in result for result in results):
        raise ValueError(f"{arguments.data}: {results[0]['method']}: {results[0]['error']}")
    return results


def run(arguments: Namespace) -> None:
    with ExitStack() as outputs:
        # Outputs are opened first, so that a bad name does not cost a whole run.
        if arguments.table:
            format_table = formatter_for(arguments.table)
            table_file = outputs.enter_context(replacing(arguments.table))
        data = inputs.read_data(arguments, labelled=not arguments.pairs)
        if arguments.pairs and data.task == Task.RANKING:
            raise ValueError("--pairs verifies sets or class/image data, but this is for ranking")
        with terminal.progress_bars() as progress:
            results = (_rank if data.task == Task.RANKING else _classify)(data, arguments, progress)
        table = result_table(results)
        if arguments.table:
            table_file.write(format_table(table).encode())

    if arguments.json:
        task = "verification" if arguments.pairs else data.task
        terminal.print_json({"task": task, "results": results})
        return
    terminal.print_table(table)
    if results[0].get("unmatched_queries"):
        print(
            f"{results[0]['unmatched_queries']} of {results[0]['queries']} queries over all trials "
            "had no match in the gallery and are left out."
        )
