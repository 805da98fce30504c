"""Image descriptors and XQDA beside the NumPy baseline, on VIPeR."""

from harness import SHARED, check, compare, main, run_command

# isort: split
import hgd_numpy as baseline
import numpy as np
import riemetric as rm
from riemetric._native import core

VIPER = SHARED / "data/viper"


def load(camera, count):
    return [rm.read_image(path) for path in sorted((VIPER / camera).glob("*.bmp"))[:count]]


def gog():
    images = load("cam_b", 100)
    for name in core.supported_instruction_sets():
        core.set_instruction_set(name)
        for count in (1, 100):
            compare(
                f"GOG, {name}, batch of {count}",
                lambda count=count: rm.GOG("2016").describe(images[:count]),
                lambda: [baseline.describe(i, s) for i in images[:3] for s in baseline.SPACES],
                at_least=20 if name != "baseline" else None,
                items=count,
                peer_items=3,
            )


def xqda():
    for people in (30, 316):
        features = rm.GOG("2016", normalization="extrinsic").fit_transform(
            load("cam_a", people) + load("cam_b", people)
        )
        ids, cameras = np.arange(people), np.repeat([0, 1], people)
        for solver, theirs in (("svd", "svd"), ("eigen", "eig")):
            for X in (features, features.astype(np.float32)):
                halves = np.split(features, 2)
                compare(
                    f"XQDA {solver}, {X.shape}, {X.dtype}",
                    lambda s=solver, X=X, i=ids, c=cameras: rm.XQDA(s).fit(X, np.tile(i, 2), c),
                    lambda s=theirs, h=halves, i=ids: baseline.xqda(
                        *h, i, i, solver=s, basis="gram"
                    ),
                    at_least=1.3 if people == 316 else 1,
                )


def command():
    arguments = "evaluate", VIPER, "--descriptor", "gog-2016", "--method", "xqda-svd"
    runs = [
        min(run_command(*arguments, "--splits", VIPER / "splits.csv", threads=n) for _ in range(2))
        for n in (1, 2)
    ]
    print(runs[1][2], end="")
    check("evaluate, two threads", runs[1][0], " s")
    check("evaluate, gain from a second thread", runs[0][0] / runs[1][0], "×", at_least=1.7)
    check("evaluate, peak memory", runs[1][1], " GB", at_most=1)
    check("demo", run_command("demo")[0], " s", at_most=30)


if __name__ == "__main__":
    main(gog, xqda, command)
