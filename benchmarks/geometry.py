"""riemetric.geometry beside pyRiemann, through Python, on one thread each."""

from harness import compare, main

# isort: split
from functools import partial
from types import SimpleNamespace

import numpy as np
import pyriemann.geometry
import riemetric as rm
from pyriemann.classification import MDM, KNearestNeighbor
from pyriemann.estimation import Covariances
from pyriemann.tangentspace import TangentSpace

MODULES = [
    getattr(pyriemann.geometry, name)
    for name in ["base", "distance", "geodesic", "mean", "tangentspace"]
]
PEER = SimpleNamespace(
    **{name: value for module in MODULES for name, value in vars(module).items()},
    **{kind.__name__: kind for kind in (MDM, KNearestNeighbor, Covariances, TangentSpace)},
)
OURS = SimpleNamespace(**vars(rm.geometry), **{n: getattr(rm, n) for n in rm.__all__})


def wishart(count, order):
    factors = np.random.default_rng(order).normal(size=(count, order, 4 * order))
    return factors @ factors.mT / (4 * order)


def both(name, call, X, at_least, rounds=3, bound=None):
    compare(
        name, partial(call, OURS, X), partial(call, PEER, X), at_least, rounds=rounds, bound=bound
    )


def labels(X):
    return np.arange(len(X)) % 2


HEADLINE = {
    "logm": lambda lib, X: lib.logm(X),
    "mean_riemann": lambda lib, X: lib.mean_riemann(X),
    "pairwise_distance": lambda lib, X: lib.pairwise_distance(
        X[: max(6 * int(len(X) ** 0.5) // 2, 8)]
    ),
    "TangentSpace": lambda lib, X: lib.TangentSpace().fit_transform(X),
    "MDM": lambda lib, X: lib.MDM().fit(X, labels(X)).predict(X),
}


def headline():
    for order in (3, 5, 7, 8, 13, 19, 22, 27, 32, 45, 59, 64, 97, 128, 306, 512):
        target = 15 if order <= 32 else 6 if order <= 64 else 3 if order <= 128 else 1.3
        X = wishart(int(np.clip(500_000 / order**2, 8, 2000)) // 8 * 8, order)
        for name, call in HEADLINE.items():
            both(
                f"{name}, d = {order}, n = {len(X)}",
                call,
                X,
                target,
                5 if order <= 32 else 2 if order < 200 else 1,
            )


def recorded(count, order, kind):
    """Covariances of mixed sources, conditioned as recordings are."""
    generator = np.random.default_rng(order)
    mixing = np.linalg.qr(generator.normal(size=(order, order)))[0]
    mixing *= np.geomspace(1, 1e-5 if kind == "condition 1e10" else 0.03, order)
    if kind == "two sensor types":
        mixing *= np.where(np.arange(order) % 3, 200, 1)[:, None] * 1e-13
    return mixing @ wishart(count, order) @ mixing.T


def conditioned():
    for kind in ("condition 1e3", "two sensor types", "condition 1e10"):
        for order in (3, 8, 19, 32):
            X = recorded(min(500_000 // order**2, 2000) // 8 * 8, order, kind)
            for name in ("logm", "TangentSpace", "MDM"):
                both(f"{name}, {kind}, d = {order}", HEADLINE[name], X, 8)


def other_calls():
    calls = {
        name: lambda lib, X, n=name: getattr(lib, n)(X)
        for name in ("expm", "sqrtm", "invsqrtm", "nearest_sym_pos_def")
    }
    calls["powm"] = lambda lib, X: lib.powm(X, 0.3)
    calls["tangent_space"] = lambda lib, X: lib.tangent_space(X, X[0])
    calls["untangent_space"] = lambda lib, X: lib.untangent_space(0.1 * rm.geometry.upper(X), X[0])
    calls["KNearestNeighbor"] = lambda lib, X: (
        lib.KNearestNeighbor(1).fit(X[:40], labels(X[:40])).predict(X[:8])
    )
    for metric in [
        "riemann",
        "logeuclid",
        "euclid",
        "logdet",
        "wasserstein",
        "logchol",
        "harmonic",
        "kullback",
        "kullback_sym",
    ]:
        name = f"distance_{metric}"
        calls[name] = lambda lib, X, n=name: getattr(lib, n)(X, X)
        if metric not in ("riemann", "kullback"):
            calls[f"mean_{metric}"] = lambda lib, X, m=metric: lib.gmean(X, metric=m)
        if metric != "riemann":
            calls[f"pairwise {metric}"] = lambda lib, X, m=metric: lib.pairwise_distance(
                X[:24], X[:24], m
            )
        if hasattr(PEER, f"geodesic_{metric}"):
            calls[f"geodesic_{metric}"] = lambda lib, X, m=metric: lib.geodesic(X, X, 0.3, m)
    return calls


def others():
    for order in (3, 19, 59, 128):
        X = wishart(int(np.clip(200_000 / order**2, 16, 1000)) // 8 * 8, order)
        for name, call in other_calls().items():
            # Sums and differences of matrices are bound by memory on both sides.
            bound = X.copy if name.endswith(("_euclid", " euclid")) else None
            both(f"{name}, d = {order}", call, X, 2, rounds=3, bound=bound)
        signals = np.random.default_rng(0).normal(size=(32, order, 512))
        for estimator in ("oas", "lwf", "scm", "cov", "corr"):
            call = partial(lambda e, lib, S: lib.Covariances(e).fit_transform(S), estimator)
            both(
                f"Covariances {estimator}, d = {order}",
                call,
                signals,
                2,
                bound=partial(np.matmul, signals, signals.mT),
            )


def single():
    for order in (3, 22, 64, 128, 400):
        X = wishart(2, order)
        for name in ("logm", "expm", "sqrtm", "invsqrtm"):
            both(
                f"{name}, one matrix, d = {order}",
                lambda lib, X, n=name: getattr(lib, n)(X[0]),
                X,
                1,
                15,
            )
        for name in ("distance_riemann", "distance_logeuclid", "tangent_space", "geodesic_riemann"):
            both(
                f"{name}, one pair, d = {order}",
                lambda lib, X, n=name: getattr(lib, n)(*X),
                X,
                1,
                15,
            )


if __name__ == "__main__":
    main(headline, conditioned, others, single)
