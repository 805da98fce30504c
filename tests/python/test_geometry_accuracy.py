"""Hard inputs, against mpmath and against the faults that are known in pyRiemann."""

from functools import cache

import mpmath
import numpy as np
import pytest
import riemetric as rm
from numpy.testing import assert_allclose, assert_array_equal
from reference_images import matrix_function
from riemetric import geometry
from sklearn.exceptions import ConvergenceWarning
from spd_samples import conditioned, wishart

FUNCTIONS = {
    "logm": (np.log, mpmath.log),
    "sqrtm": (np.sqrt, mpmath.sqrt),
    "invsqrtm": (lambda x: x**-0.5, lambda x: 1 / mpmath.sqrt(x)),
    "expm": (np.exp, mpmath.exp),
}
ANY_METRIC = ["riemann", "logeuclid", "logdet", "logchol", "harmonic", "kullback", "wasserstein"]


@cache
def exact_cases(condition, scale, graded):
    """Matrices, and each function of them to 50 digits."""
    rng = np.random.default_rng(0)
    X = conditioned(rng, 4, 7, condition)
    if graded:
        units = np.geomspace(1, condition**-0.5, 7)
        units = rng.permutation(units) if graded == "shuffled" else units[::graded]
        X = wishart(rng, 4, 7) * np.outer(units, units)
    X *= scale
    exact = {name: [] for name in FUNCTIONS if name != "expm" or scale <= 1}
    with mpmath.workdps(50):
        for matrix in X:
            values, vectors = mpmath.eigsy(mpmath.matrix(matrix))
            for name, results in exact.items():
                mapped = mpmath.diag([FUNCTIONS[name][1](value) for value in values])
                results.append((vectors * mapped * vectors.T).tolist())
    return X, {name: np.array(results, float) for name, results in exact.items()}


@pytest.mark.parametrize("condition", [1.5, 1e3, 1e6, 1e8, 1e10, 1e12])
@pytest.mark.parametrize(
    ("scale", "graded"), [(1e-30, 0), (1, 0), (1e30, 0), (1, 1), (1, -1), (1, "shuffled")]
)
def test_functions_are_about_as_accurate_as_lapack(instruction_set, condition, scale, graded):
    X, exact = exact_cases(condition, scale, graded)
    for name, expected in exact.items():
        ours, lapack = (
            np.linalg.norm(found - expected) / np.linalg.norm(expected)
            for found in (getattr(geometry, name)(X), matrix_function(X, FUNCTIONS[name][0]))
        )
        assert ours <= max(10 * lapack, 1e-13), name


@pytest.mark.parametrize("metric", ANY_METRIC)
@pytest.mark.parametrize("order", [3, 22, 130])
def test_a_singular_matrix_is_named_with_its_remedy(rng, metric, order):
    signals = rng.normal(size=(12, order, 400))
    signals[7] -= signals[7].mean(0)
    X = rm.Covariances().transform(signals)
    for call in (
        lambda: geometry.pairwise_distance(X, metric=metric),
        lambda: geometry.gmean(X, metric=metric),
        lambda: rm.MDM(metric).fit(X, np.arange(12) % 2),
        lambda: rm.KNearestNeighbor(metric=metric).fit(X, np.arange(12) % 2),
    ):
        with pytest.raises(ValueError, match=r"matrix 7 is not positive definite.*shrinkage"):
            call()
    with pytest.raises(ValueError, match="matrix 0 is not positive definite"):
        geometry.distance(X[7], X[0], metric)


def test_sqrtm_accepts_a_singular_matrix_and_repair_makes_it_definite(rng):
    assert_allclose(geometry.sqrtm(np.ones((4, 4))), 0.5, atol=1e-7)
    repaired = geometry.nearest_sym_pos_def(1e-27 * np.array([[1, 3], [1, 1]]))
    assert_allclose(np.linalg.eigvalsh(repaired), [3e-33, 3e-27])
    with pytest.raises(ValueError, match="negative eigenvalue"):
        geometry.sqrtm([[1, 2], [2, 1]])
    with pytest.raises(ValueError, match="too large"):
        geometry.expm([[1000]])


@pytest.mark.parametrize("metric", [*ANY_METRIC, "euclid"])
def test_asymmetry_nan_and_negative_weights_are_errors(rng, metric):
    X = wishart(rng, 5, 4)
    X[3, 0, 1] *= 1 + 1e-7
    geometry.gmean(X, metric=metric)
    with pytest.raises(ValueError, match=r"sample_weight\[1\] is -1"):
        geometry.gmean(X, metric=metric, sample_weight=[1, -1, 1, 1, 1])
    for change, message in ((0.1, "matrix 3 is not symmetric"), (np.nan, "matrix 3 contains NaN")):
        X[3, 0, 1] += change
        with pytest.raises(ValueError, match=message):
            geometry.distance(X, X[0], metric)


@pytest.mark.parametrize("metric", [m for m in ANY_METRIC if m != "logchol"])
@pytest.mark.parametrize("scale", [1e-6, 1e-27, 1e27])
def test_means_follow_the_scale_of_the_data(rng, metric, scale):
    X = wishart(rng, 9, 6)
    found = geometry.gmean(scale * X, metric=metric) / scale
    assert_allclose(found, geometry.gmean(X, metric=metric), atol=1e-7)


@pytest.mark.parametrize("metric", ["riemann", "logdet"])
def test_distances_stay_symmetric_when_eigenvalues_spread(rng, instruction_set, metric):
    A, B = conditioned(rng, 20, 8, 1e8), conditioned(rng, 20, 8, 1e8)
    assert_allclose(geometry.distance(A, B, metric), geometry.distance(B, A, metric), rtol=1e-9)
    assert_allclose(geometry.distance(A, A, metric), 0, atol=1e-9)


def test_the_distance_is_right_when_eigenvalues_spread(rng):
    A, B = conditioned(rng, 2, 6, 1e8)
    with mpmath.workdps(50):
        values = mpmath.eig(mpmath.matrix(A) ** -1 * mpmath.matrix(B), right=False)
        expected = float(mpmath.norm([mpmath.log(value.real) for value in values]))
    assert geometry.distance(A, B) == pytest.approx(expected, rel=1e-8)


def test_the_mean_of_far_matrices_converges_or_reports_its_residual(rng):
    X = conditioned(rng, 5, 22, 1e6)
    gradient = geometry.tangent_space(X, geometry.mean_riemann(X)).mean(0)
    assert np.linalg.norm(gradient) < 1.1e-8
    with pytest.warns(ConvergenceWarning, match="residual of"):
        geometry.mean_riemann(X, maxiter=2)


def test_any_array_type_equals_float64(rng):
    factors = rng.integers(-3, 4, (6, 4, 12))
    X = factors @ factors.mT
    frozen = X.astype(float)
    frozen.flags.writeable = False
    strided = np.repeat(frozen, 2, axis=2)[:, :, ::2]
    for version in (
        X,
        X.tolist(),
        list(X),
        X.astype(np.float32),
        strided,
        np.asfortranarray(frozen),
    ):
        for function in (geometry.logm, geometry.pairwise_distance, geometry.mean_riemann):
            assert_array_equal(function(version), function(frozen))


def test_one_channel_one_matrix_and_no_matrices(rng):
    assert geometry.distance([[1]], [[np.e]]) == pytest.approx(1)
    X = wishart(rng, 1, 3)
    assert_allclose(geometry.mean_riemann(X), X[0])
    assert geometry.pairwise_distance(X).tolist() == [[0]]
    assert geometry.logm(X[:0]).shape == (0, 3, 3)
    assert geometry.tangent_space(X[:0], X[0]).shape == (0, 6)
    assert geometry.mean_euclid(wishart(rng, 6, 3).reshape(2, 3, 3, 3)).shape == (2, 3, 3)
    for metric in ANY_METRIC:
        assert geometry.pairwise_distance(X[:0], X, metric).shape == (0, 1)
        assert geometry.pairwise_distance(X[:0], metric=metric).shape == (0, 0)
        assert geometry.distance(X[:0], X[0], metric).shape == (0,)
    with pytest.raises(ValueError, match="at least one matrix"):
        geometry.mean_riemann(X[:0])


def test_metric_learners_take_covariances(rng):
    y = np.arange(30) % 2
    X = rm.Covariances("oas").transform(
        1e-13 * rng.normal(size=(30, 5, 99)) * (1 + y[:, None, None])
    )
    for learner in (rm.RMML(), rm.CDL(), rm.GDA()):
        assert learner.fit(X[:20], y[:20]).score(X[20:], y[20:]) == 1
