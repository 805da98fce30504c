"""riemetric evaluate"""

from argparse import Namespace
from functools import partial

import numpy as np

from riemetric import recipes
from riemetric._arrays import Array
from riemetric.cli import choices, inputs, terminal
from riemetric.cli.info import describe_settings
from riemetric.io.atomic import replacing, require_writable
from riemetric.io.dataset import Dataset, Task
from riemetric.io.pairs import read_pairs
from riemetric.io.splits import Split, random_splits, read_splits
from riemetric.protocols import classification, ranking
from riemetric.protocols.classification import Result
from riemetric.protocols.progress import Progress
from riemetric.reports import contents
from riemetric.reports.page import Chart, Report, render
from riemetric.reports.tables import formatter_for, result_table

_RANKS_DRAWN = 30


def _rank(
    data: Dataset, arguments: Namespace, progress: Progress, report: Report | None
) -> list[Result]:
    groups = choices.reidentifiers(arguments)
    if arguments.rerank and any("xqda-svd" in models for models in groups.values()):
        raise ValueError("--rerank needs a Euclidean distance; use xqda or xqda-cosine")
    trials = ranking.make_trials(data, arguments.splits, arguments.trials, arguments.seed)
    results: list[Result] = []
    curves = {}
    for descriptor, models in groups.items():
        scores = ranking.evaluate_methods(
            data,
            trials,
            list(models.values()),
            progress,
            arguments.average_precision,
            arguments.rerank,
            partial(contents.add_ranking, report, data) if report and not results else None,
        )
        for method, found in zip(models, scores, strict=True):
            results.append({"descriptor": descriptor, "method": method, **ranking.summarize(found)})
            ranks = np.arange(1, min(_RANKS_DRAWN, len(found[0].cmc)) + 1)
            matched = np.mean(
                [[100 * trial.rank(k) for k in ranks.tolist()] for trial in found], axis=0
            )
            curves[f"{descriptor}, {method}"] = ranks, matched
    if report:
        report.chart = Chart("CMC curves", "rank", "queries matched (%)", curves)
    return results


def _class_splits(data: Dataset, arguments: Namespace) -> list[Split]:
    if arguments.splits:
        return read_splits(arguments.splits, data.names.tolist(), data.skipped)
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


def _test_distances(
    method: recipes.SetMethod, sets: list[Array], labels: Array, split: Split
) -> Array:
    train, test = ([sets[index] for index in part] for part in (split.train, split.test))
    *steps, learner = classification.pipeline_steps(method, sets)
    for step in steps:
        train, test = step.fit_transform(train), step.transform(test)
    return np.asarray(learner.fit(train, labels[split.train]).pairwise_distance(test, train))


def _classify(
    data: Dataset, arguments: Namespace, progress: Progress, report: Report | None
) -> list[Result]:
    methods = choices.set_methods(data, arguments, "rmml-spd" if arguments.pairs else "default")
    names = data.names.tolist()
    pairs = read_pairs(arguments.pairs, names) if arguments.pairs else None
    splits = [] if pairs else _class_splits(data, arguments)
    sets = inputs.read_sets(choices.front_end(data, arguments), data, progress)
    if pairs:
        score = classification.pair_scorer(pairs)
    else:
        size = 32 * sum(frames.size for frames in sets)
        score = classification.split_scorer(data.labels, data.names, splits, size)
    results = classification.compare_methods(
        sets, names, methods, score, len(splits) or 1, progress
    )
    details = {result["method"]: result.pop("detail") for result in results if "detail" in result}
    if not details:
        raise ValueError(f"{arguments.data}: {results[0]['method']}: {results[0]['error']}")
    if report and pairs:
        curves = {
            name: (100 * roc.false_positive_rates, 100 * roc.true_positive_rates)
            for name, roc in details.items()
        }
        report.chart = Chart("ROC curves", "false accepts (%)", "true accepts (%)", curves)
    elif report:
        first, predictions = next(iter(details.items()))
        distances = _test_distances(methods[first], sets, data.labels, splits[0])
        contents.add_classification(report, data, splits, predictions, distances)
    return results


def run(arguments: Namespace) -> None:
    format_table = formatter_for(arguments.table) if arguments.table else None
    for output in filter(None, (arguments.table, arguments.report)):
        require_writable(
            output, arguments.data, arguments.splits, arguments.pairs, arguments.labels
        )
    data = inputs.read_data(arguments, labelled=not arguments.pairs)
    if arguments.pairs and data.task == Task.RANKING:
        raise ValueError("--pairs verifies sets or class/image data, but this is for ranking")
    if arguments.rerank and data.task != Task.RANKING:
        raise ValueError(f"--rerank is for ranking, but this is {data.task}; leave it out")
    report = Report(data.summary(), describe_settings(arguments)) if arguments.report else None
    with terminal.progress_bars() as progress:
        evaluate = _rank if data.task == Task.RANKING else _classify
        results = evaluate(data, arguments, progress, report)

    table = result_table(results)
    if arguments.json:
        task = "verification" if arguments.pairs else data.task
        terminal.print_json({"task": task, "results": results})
    else:
        terminal.print_table(table)
    if results[0].get("unmatched_queries") and not arguments.json:
        print(
            f"{results[0]['unmatched_queries']} of {results[0]['queries']} queries over all trials "
            "had no match in the gallery and are left out."
        )
    if format_table:
        with replacing(arguments.table) as file:
            file.write(format_table(table).encode())
    if report:
        report.table = table
        with replacing(arguments.report) as file:
            file.write(render(report))
