import pickle

import numpy as np
import pytest
import reference_sets as reference
import riemetric as rm
import scipy.linalg
from riemetric._native import core
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

DESCRIPTORS = [
    rm.GaussianEmbedding(),
    rm.GaussianEmbedding(form="dense"),
    rm.Subspaces(rank=2),
]


def embedded(batch):
    array = np.asarray(batch)
    return array if batch.manifold == "spd" else array @ array.mT


@pytest.mark.parametrize(
    ("solver", "entries", "distance"),
    [
        ("printed", [2.499019821606, -0.026577320058, 2.934867427961], 5.433887249566),
        ("full", [6.245806422719, -0.144418160592, 8.614153173647], 14.859959596366),
        ("airm", [6.297204838827, -0.099383592796, 8.542100040958], 14.839304879784),
    ],
)
def test_the_worked_example(solver, entries, distance):
    T = np.array([[[1, 0], [0, 0]], [[2, 1], [1, 0]], [[0, 0], [0, 1]], [[0, 1], [1, 3]]])
    X = [scipy.linalg.expm(matrix) for matrix in T]
    rmml = rm.RMML(solver=solver).fit(X, list("aabb"))
    np.testing.assert_allclose(rmml.metric_[np.triu_indices(2)], entries, atol=1e-11)
    assert rmml.pairwise_distance(X)[0, 2] == pytest.approx(distance, abs=1e-10)


@pytest.mark.parametrize(
    ("name", "descriptor", "learner"),
    [
        ("spd_paper", rm.GaussianEmbedding(), rm.RMML()),
        ("gm_paper", rm.Subspaces(), rm.RMML()),
        ("spd_released", rm.GaussianEmbedding("released"), rm.RMML(0.9, 0, "airm", "ordered")),
        ("gm_released", rm.Subspaces(center=True), rm.RMML(0.6, 0.1, "airm", "mean")),
        ("spd_identity", rm.GaussianEmbedding(), None),
        ("gm_identity", rm.Subspaces(), None),
    ],
)
def test_matches_the_reference_distances(shared, eth80, name, descriptor, learner):
    frames, labels, (split, *_) = eth80
    gallery, probes = (descriptor.transform(frames[part]) for part in (split.train, split.test))
    if learner:
        found = learner.fit(gallery, labels[split.train]).pairwise_distance(probes, gallery)
    else:
        identity = core.RmmlModel(space=gallery.native.space)
        found = core.rmml_distances(identity, probes.native, gallery.native)
    np.testing.assert_allclose(found, np.load(shared / f"expected/rmml/trial0_{name}.npy"), 1e-8)


@pytest.mark.parametrize("descriptor", DESCRIPTORS)
@pytest.mark.parametrize(("frames", "features"), [(3, 70), (12, 20)])
def test_equals_the_sums_over_listed_pairs(rng, descriptor, frames, features):
    sets, labels = reference.make_sets(rng, frames=frames, features=features)
    batch = descriptor.transform(sets)
    T, (pairs, same) = embedded(batch), reference.all_pairs(labels)
    A = reference.metric(T, pairs, same)
    expected = reference.distances(A, T, T)
    rmml = rm.RMML().fit(batch, labels)
    np.testing.assert_allclose(rmml.metric_, A, atol=1e-9)
    np.testing.assert_allclose(rmml.pairwise_distance(batch[:5], batch), expected[:5], atol=1e-8)
    np.testing.assert_allclose(
        rmml.kernel(batch), np.einsum("ab,ibc,jca->ij", A, T, T, optimize=True), 1e-9
    )
    from_pairs = rm.RMML().fit_pairs(batch, pairs, same)
    np.testing.assert_allclose(from_pairs.paired_distance(batch, pairs), expected[*pairs.T], 1e-8)


def test_takes_bare_matrices_and_bases(rng):
    sets, labels = reference.make_sets(rng)
    logs, spans = rm.GaussianEmbedding().transform(sets), rm.Subspaces(3).transform(sets)
    matrices = np.asarray(rm.GaussianEmbedding(map="none").transform(sets))
    skewed_bases = np.asarray(spans) @ rng.normal(size=(12, 3, 3))
    for batch, bare in ((logs, matrices), (spans, skewed_bases)):
        expected = rm.RMML().fit(batch, labels).pairwise_distance(batch)
        found = rm.RMML().fit(bare, labels).pairwise_distance(bare, batch)
        np.testing.assert_allclose(found, expected, atol=1e-8)


@pytest.mark.parametrize("descriptor", DESCRIPTORS)
@pytest.mark.parametrize("t", [0.3, "auto"])
def test_online_and_merged_fits_equal_the_batch_fit(rng, descriptor, t):
    sets, codes = reference.make_sets(rng)
    batch, labels = descriptor.transform(sets), np.array(["pear", "apple", "fig"])[codes]
    whole = rm.RMML(t).fit(batch, labels)
    online = rm.RMML(t)
    for part in np.split(np.arange(12), [1, 3, 7]):
        online.partial_fit(batch[part], labels[part])
    second = pickle.loads(pickle.dumps(rm.RMML(t).partial_fit(batch[6:], labels[6:])))
    merged = rm.RMML(t).fit(batch[:6], labels[:6]).merge(second)
    for other in (online, merged):
        np.testing.assert_allclose(other.metric_, whole.metric_, atol=1e-10)
        np.testing.assert_array_equal(other.predict(batch), labels)


def test_auto_takes_the_best_t_over_the_folds(rng):
    sets, labels = reference.make_sets(rng, classes=5, each=5, spread=2.5)
    batch, fold = rm.GaussianEmbedding().transform(sets), np.arange(25) % 5
    folds = [(np.flatnonzero(fold != f), np.flatnonzero(fold == f)) for f in range(5)]
    search = GridSearchCV(rm.RMML(), {"t": [0.6, 0.4, 0.8, 0.2]}, cv=folds).fit(batch, labels)
    assert np.ptp(search.cv_results_["mean_test_score"]) > 0
    assert rm.RMML("auto").fit(batch, labels).t_ == search.best_params_["t"]


def test_works_in_a_pipeline(rng):
    sets, labels = reference.make_sets(rng, each=6)
    pipeline = make_pipeline(rm.Subspaces(), rm.RMML())
    search = GridSearchCV(pipeline, {"subspaces__rank": [2, 3]}, cv=2).fit(sets, labels)
    assert pickle.loads(pickle.dumps(search)).score(sets, labels) == 1


def test_each_fold_of_pairs_is_trained_without_itself(rng):
    sets, labels = reference.make_sets(rng, spread=1)
    batch, (pairs, same) = rm.Subspaces(3).transform(sets), reference.all_pairs(labels)
    folds = np.arange(len(pairs)) % 3
    rows = rm.RMML().fold_distances(batch, pairs, same, folds)
    scores = rm.evaluate_verification(rows, same, folds)
    for fold in range(3):
        held = folds == fold
        alone = rm.RMML().fit_pairs(batch, pairs[~held], same[~held])
        np.testing.assert_allclose(rows[fold], alone.paired_distance(batch, pairs))
        assert scores.fold_thresholds[fold] == pytest.approx(alone.threshold_)
        decisions = alone.predict_pairs(batch, pairs[held])
        assert scores.fold_accuracies[fold] == np.mean(decisions == same[held])
    assert rm.RMML("auto").fit_pairs(batch, pairs, same).t_ in (0.2, 0.4, 0.6, 0.8)
    tuned = rm.RMML("auto").fold_distances(batch, pairs, same, folds)
    assert rm.evaluate_verification(tuned, same, folds).auc > 0.8


def test_verification_scores(rng):
    scores = rm.evaluate_verification([1, 2, 3, 4, 5, 6], [1, 1, 0, 1, 0, 0])
    assert (scores.accuracy, scores.auc, scores.eer) == pytest.approx((5 / 6, 8 / 9, 1 / 3))
    assert scores.fold_thresholds.tolist() == [2.5]
    tied, same = rng.integers(0, 5, 60), rng.random(60) < 0.4
    assert rm.evaluate_verification(tied, same).auc == pytest.approx(roc_auc_score(same, -tied))
    with pytest.raises(ValueError, match="pair 1 contains NaN"):
        rm.evaluate_verification([1, np.nan], [1, 0])
    with pytest.raises(ValueError, match="both same and different"):
        rm.evaluate_verification([1, 2], [1, 1])


def test_bad_input_is_named(rng):
    sets, labels = reference.make_sets(rng)
    batch = rm.GaussianEmbedding().transform(sets)
    fitted = rm.RMML().fit(batch, labels)
    for call, message in [
        (lambda: rm.RMML().fit(batch, [0] * 12), "one class only"),
        (lambda: rm.RMML().fit(batch, range(12)), "no same-class pair"),
        (lambda: rm.RMML().partial_fit(batch, [0] * 12).predict(batch), "one class only"),
        (lambda: rm.RMML(2).fit(batch, labels), "t must be from 0 to 1"),
        (lambda: rm.RMML().fit(np.asarray(batch), labels), "matrix 0 is not positive definite"),
        (lambda: rm.RMML().fit(np.ones((12, 5, 2)), labels), "basis 0 has dependent columns"),
        (lambda: fitted.predict(rm.Subspaces(2).transform(sets)), "but got grassmann"),
        (lambda: fitted.paired_distance(batch, [[0, 12]]), "pair 0 names item 12"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
