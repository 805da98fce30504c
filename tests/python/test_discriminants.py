import pickle

import numpy as np
import pytest
import reference_sets as reference
import riemetric as rm
import scipy.linalg
from scipy.spatial.distance import cdist
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_wine


@pytest.fixture
def problem(rng):
    sets, labels = reference.make_sets(rng, each=6, spread=1)
    batch = rm.Subspaces(3).transform(sets)
    bases = np.asarray(batch)
    flat = (bases @ bases.mT).reshape(18, -1)
    train = np.arange(18) % 6 < 3 + labels
    return batch, labels, flat, train


@pytest.mark.parametrize("method", ["lda", "gda"])
def test_lda_and_gda_solve_their_eigenproblems(problem, method):
    batch, labels, flat, train = problem
    y, kernel = labels[train], flat @ flat[train].T
    K, identity = kernel[train], np.eye(len(y))
    E = (y[:, None] == y) / np.bincount(y)[y]
    if method == "lda":
        learner, J = rm.CDL(), identity - 1 / len(y)
        C = J @ K @ J
        a = J @ scipy.linalg.eigh(C @ E @ C, C @ C + 0.01 * identity)[1][:, -2:]
        a /= np.sqrt(np.diag(a.T @ K @ a))
    else:
        learner = rm.GDA()
        within = K @ (identity - E) @ K + 1e-3 * identity
        a = scipy.linalg.eigh(K @ (E - 1 / len(y)) @ K, within)[1][:, -2:]
    expected = cdist(kernel @ a, kernel @ a, "sqeuclidean")
    found = learner.fit(batch[train], y).pairwise_distance(batch)
    np.testing.assert_allclose(found, expected, atol=1e-7 * expected.max())


def test_kernel_pls_equals_pls_on_the_features(problem):
    batch, labels, flat, train = problem
    pls = PLSRegression(4, scale=False, tol=1e-22, max_iter=9999)
    expected = pls.fit(flat[train], np.eye(3)[labels[train]]).predict(flat)
    cdl = rm.CDL("pls", n_components=4).fit(batch[train], labels[train])
    np.testing.assert_allclose(cdl.transform(batch), expected, atol=1e-7)
    np.testing.assert_array_equal(cdl.predict(batch), expected.argmax(1))


def test_discriminants_take_the_kernel_of_rmml(problem):
    batch, labels, *_ = problem
    gda = rm.GDA(rmml=rm.RMML(0.4)).fit(batch, labels)
    kernel = rm.RMML(0.4).fit(batch, labels).kernel(batch)
    expected = kernel @ gda.model_.discriminant.coefficients.T + gda.model_.discriminant.offset
    np.testing.assert_allclose(gda.transform(batch), expected, atol=1e-7)


def test_gmml_solves_the_riccati_equation():
    X, y = load_wine(return_X_y=True)
    pairs, same = reference.all_pairs(y)
    gaps = X[pairs[:, 0]] - X[pairs[:, 1]]
    P, N = (gaps[kind].T @ gaps[kind] / kind.sum() for kind in (same, ~same))
    gmml = rm.GMML(regularization=0).fit(X, y)
    A = gmml.metric_
    np.testing.assert_allclose(A @ P @ A, N, rtol=1e-6)
    assert gmml.pairwise_distance(X[:2])[0, 1] == pytest.approx(gaps[0] @ A @ gaps[0])
    assert rm.GMML("auto", n_neighbors=3).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9


@pytest.mark.parametrize("shape", [(48,), (6, 8), (8, 6, 1), (5, 5, 3)])
def test_the_default_ignores_the_scale_of_pixels(rng, shape):
    sets, labels = reference.make_sets(rng, features=np.prod(shape))
    pixels = [(255 * s.clip(0, 1)).astype(np.uint8).reshape(-1, *shape) for s in sets]
    results = []
    for version in (pixels, [p / 255 for p in pixels], [p * 1.0 for p in pixels]):
        classifier = pickle.loads(pickle.dumps(rm.SetClassifier().fit(version[::2], labels[::2])))
        results.append(classifier.pairwise_distance(version))
        np.testing.assert_array_equal(classifier.predict(version), labels)
    np.testing.assert_allclose(results[1:], [results[0]] * 2, atol=1e-6)


def test_the_default_takes_short_sets_and_one_set_per_class(rng):
    sets, labels = reference.make_sets(rng, each=1, frames=2)
    classifier = rm.SetClassifier().fit(sets, labels)
    np.testing.assert_array_equal(classifier.predict(sets), labels)
    with pytest.raises(ValueError, match="times larger than in training"):
        classifier.predict([255 * s for s in sets])
    with pytest.raises(ValueError, match="one class only"):
        rm.SetClassifier().fit(sets, [0, 0, 0])


@pytest.mark.parametrize("shape", [(400,), (20, 20)])
def test_the_default_reaches_the_papers_figure(eth80, shape):
    frames, labels, splits = eth80
    X = frames.reshape(80, 41, *shape)
    scores = [
        rm.SetClassifier().fit(X[s.train], labels[s.train]).score(X[s.test], labels[s.test])
        for s in splits
    ]
    assert np.mean(scores) >= 0.95
