"""Agreement with pyRiemann on well-conditioned data."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import riemetric as rm
from numpy.testing import assert_allclose
from pyriemann.classification import MDM, KNearestNeighbor
from pyriemann.estimation import Covariances
from pyriemann.geometry import base, distance, geodesic, mean, tangentspace
from pyriemann.tangentspace import TangentSpace
from riemetric import geometry
from spd_samples import wishart

FLAT = ["euclid", "logeuclid", "logchol", "harmonic"]
METRICS = [*FLAT, "riemann", "logdet", "wasserstein", "kullback", "kullback_sym"]


@pytest.fixture(params=[(7, 1), (9, 3), (6, 10), (5, 23), (2, 101), (3, 101)], ids=str)
def X(request, rng, instruction_set):
    return wishart(rng, *request.param)


def close(found, expected, tolerance=1e-9):
    assert np.shape(found) == np.shape(expected)
    assert_allclose(found, expected, rtol=0, atol=tolerance * np.abs(expected).max())


def test_matrix_functions(X):
    for name in ("logm", "expm", "sqrtm", "invsqrtm", "nearest_sym_pos_def"):
        close(getattr(geometry, name)(X), getattr(base, name)(X), 1e-12)
    for alpha in (-1.3, 0.2, 2):
        close(geometry.powm(X, alpha), base.powm(X, alpha), 1e-12)


@pytest.mark.parametrize("metric", METRICS)
def test_distances(X, metric):
    ours, theirs = (getattr(module, f"distance_{metric}") for module in (geometry, distance))
    Y = 1.1 * X[::-1]
    for A, B in ((X, Y), (X[0], Y[0]), (X, Y[0]), (X[0], Y), (X[:2, None], Y)):
        close(ours(A, B), theirs(*np.broadcast_arrays(A, B)))
    close(ours(X, Y, squared=True), theirs(X, Y, squared=True))
    expected = theirs(*np.broadcast_arrays(X[:, None], Y[:2]))
    close(geometry.pairwise_distance(X, Y[:2], metric), expected)
    within = theirs(*np.broadcast_arrays(X[:, None], X)) * (1 - np.eye(len(X)))
    close(geometry.pairwise_distance(X, metric=metric), within)


@pytest.mark.parametrize("metric", [m for m in METRICS if m != "kullback"])
def test_means(X, rng, metric):
    options = {"metric": metric, "sample_weight": rng.random(len(X)) + 0.1}
    if metric in ("riemann", "logdet", "wasserstein"):
        options |= {"tol": 1e-10, "maxiter": 200}
    close(geometry.gmean(X, **options), mean.gmean(X, **options))


def test_large_matrices_left_over_from_full_lanes(rng, instruction_set):
    X = wishart(rng, 9, 83)
    close(geometry.pairwise_distance(X), distance.pairwise_distance(X))
    close(geometry.distance_riemann(X, 2 * X[::-1]), distance.distance_riemann(X, 2 * X[::-1]))
    close(geometry.mean_riemann(X, tol=1e-11), mean.mean_riemann(X, tol=1e-11))


@pytest.mark.parametrize("p", [-1, 0, 0.4])
def test_power_euclidean(X, p):
    close(geometry.distance_poweuclid(X, 2 * X[0], p), distance.distance_poweuclid(X, 2 * X[0], p))
    close(geometry.mean_poweuclid(X, p), mean.mean_poweuclid(X, p))


@pytest.mark.parametrize("metric", ["euclid", "logeuclid", "logchol", "riemann", "wasserstein"])
def test_geodesics(X, metric):
    close(geometry.geodesic(X, X[::-1], 0.3, metric), geodesic.geodesic(X, X[::-1], 0.3, metric))


@pytest.mark.parametrize("metric", ["riemann", "logeuclid", "euclid"])
def test_tangent_vectors(X, metric):
    reference = X.mean(0)
    vectors = geometry.tangent_space(X, reference, metric=metric)
    close(vectors, tangentspace.tangent_space(X, reference, metric=metric))
    close(geometry.untangent_space(vectors, reference, metric=metric), X)


@pytest.mark.parametrize("estimator", ["scm", "cov", "corr", "lwf", "oas"])
@pytest.mark.parametrize("shape", [(2, 7), (5, 3), (13, 701)])
def test_covariances(rng, instruction_set, estimator, shape):
    signals = rng.normal(size=(shape[0], shape[0])) @ rng.normal(size=(3, *shape)) + 5
    close(rm.Covariances(estimator).transform(signals), Covariances(estimator).transform(signals))


@pytest.mark.parametrize("metric", ["riemann", {"mean": "logeuclid", "distance": "logdet"}])
def test_classifiers(rng, metric):
    X, y = wishart(rng, 60, 4), np.resize(["left", "feet", "rest"], 60)
    for ours, theirs in ((rm.MDM, MDM), (rm.KNearestNeighbor, KNearestNeighbor)):
        a, b = (kind(metric=metric).fit(X[:40], y[:40]) for kind in (ours, theirs))
        close(a.covmeans_, b.covmeans_, 1e-7)
        close(a.predict_proba(X[40:]), b.predict_proba(X[40:]), 1e-7)
        np.testing.assert_array_equal(a.predict(X[40:]), b.predict(X[40:]))


@pytest.mark.parametrize("tsupdate", [False, True])
def test_tangent_space_estimator(rng, tsupdate):
    X, weights = wishart(rng, 30, 5), rng.random(20)
    ours, theirs = rm.TangentSpace(tsupdate=tsupdate), TangentSpace(tsupdate=tsupdate)
    close(*(t.fit_transform(X[:20], sample_weight=weights) for t in (ours, theirs)), 1e-7)
    close(ours.transform(X[20:]), theirs.transform(X[20:]), 1e-7)
    close(ours.inverse_transform(ours.fit(X).transform(X)), X)


def test_the_eeg_example_gives_the_same_labels(shared):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/eeg.py"))
    with np.load(shared / "data/ssvep/epochs.npz") as file:
        data = dict(file)
    peer = SimpleNamespace(Covariances=Covariances, MDM=MDM, TangentSpace=TangentSpace)
    for name, correct in (("MDM", 179), ("tangent space", 178)):
        ours, theirs = (
            example["predict_each_recording"](example["pipelines"](library)[name], data)
            for library in (rm, peer)
        )
        np.testing.assert_array_equal(ours, theirs)
        assert (ours == data["y"]).sum() == correct
