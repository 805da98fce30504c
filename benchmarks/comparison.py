"""The comparison methods on ETH-80: their speed beside NumPy, and the whole table."""

from harness import SHARED, check, main, run_command, seconds

# isort: split
import contextlib
import io
import json
import tempfile
import warnings
from pathlib import Path

import numpy as np
import set_methods_numpy as baseline
from riemetric.recipes import SET_DESCRIPTORS, SET_METHODS
from threadpoolctl import threadpool_limits

# As measured with the NumPy versions, on the same splits.
EXPECTED = {
    "rmml-spd": 89.5, "rmml-released": 92, "rmml-gm": 89.5, "cdl": 94.5, "gda": 94.5, "ggda": 94,
    "leml": 90.5, "pml": 90.75, "spdml-airm": 92.5, "spdml-stein": 91.5, "ahisd": 76,
    "ahisd-kernel": 76.75, "chisd": 75, "chisd-kernel": 74.25, "mmd": 83, "mda": 82.5,
}  # fmt: skip


def baseline_seconds(function, line):
    """The CPU seconds for one trial, from the line that the baseline prints for our settings."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
        function()
    return float(next(text for text in printed.getvalue().splitlines() if line in text).split()[-1])


def speed():
    train, test = baseline.SP[0]
    del baseline.SP[1:]
    baseline.report = lambda name, trial: print(name, seconds(lambda: trial(train, test)))
    # Two of the baselines divide their time by ten trials, however many they run.
    for name, function, line, trials in (
        ("leml", baseline.leml, "LEML scale", 10),
        ("pml", baseline.pml, "PML r=200", 10),
        ("spdml-airm", baseline.spdml, "airm r=20 kw=4 kb=2 init=eye", 1),
    ):
        method = SET_METHODS[name]
        points = SET_DESCRIPTORS[method.descriptor].build().transform(baseline.X)

        def ours(method=method, points=points):
            method.learner.build().fit(points[train], baseline.y[train]).predict(points[test])

        with threadpool_limits(1):
            theirs, mine = (
                trials * baseline_seconds(function, line),
                min(seconds(ours) for _ in range(2)),
            )
        check(f"{name}: {mine:.3g} s against {theirs:.3g}", theirs / mine, "×", at_least=2)


def table():
    folder = SHARED / "data/eth80"
    names = [
        f"{path.name}/{n}" for path in sorted((folder / "images").iterdir()) for n in range(1, 11)
    ]
    rows = np.loadtxt(folder / "splits.csv", str, delimiter=",", skiprows=1)
    with tempfile.TemporaryDirectory() as scratch:
        data, splits = Path(scratch, "eth80.npz"), Path(scratch, "splits.csv")
        np.savez(
            data, sets=np.load(folder / "frames_20x20.npy").reshape(80, 41, 20, 20), y=baseline.y
        )
        splits.write_text(
            "\n".join(["trial,item,role", *(f"{t},{names.index(i)},{r}" for t, i, r in rows)])
        )
        elapsed, _, printed = run_command(
            "evaluate", data, "--method", "all", "--splits", splits, "--json"
        )
    for result in json.loads(printed)["results"]:
        times = [f"{result[f'{stage}_seconds']:.3f}" for stage in ("descriptor", "train", "query")]
        expected = EXPECTED.get(result["method"])
        name = f"{result['method']} (std {result['accuracy_std']:.1f}; {' / '.join(times)} s)"
        check(name, result["accuracy"], "%", at_least=expected and expected - 1.5)
    check("the whole table on two cores", elapsed, " s", at_most=75)


if __name__ == "__main__":
    main(speed, table)
