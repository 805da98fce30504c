import runpy
import sys

import numpy as np
import pytest
import reference_sets as reference
import riemetric as rm
import scipy.linalg
from numpy.testing import assert_allclose
from scipy.optimize import nnls
from scipy.spatial.distance import cdist
from sklearn.base import clone

UNMAPPED = rm.GaussianEmbedding("covariance", map="none")
VERIFIERS = [
    (rm.GaussianEmbedding("leml"), rm.LEML()),
    (rm.Subspaces(3), rm.PML()),
    (UNMAPPED, rm.SPDML(n_components=6)),
    (UNMAPPED, rm.SPDML("stein", n_components=6)),
    *((None, kind(kernel)) for kind in (rm.AHISD, rm.CHISD) for kernel in ("linear", "rbf")),
    (None, rm.MMD()),
]


def joint_coordinates(a, b, variance):
    """The frames of both sets as vectors with the kernel's inner products."""
    frames = np.vstack([a, b])
    if variance:
        values, vectors = np.linalg.eigh(
            np.exp(-cdist(frames, frames, "sqeuclidean") / variance / 2)
        )
        frames = vectors * np.sqrt(values.clip(0))
    return np.split(frames, [len(a)])


def principal_axes(frames, energy):
    _, sizes, axes = np.linalg.svd(frames - frames.mean(0), full_matrices=False)
    return axes[: np.searchsorted(np.cumsum(sizes**2), energy * np.sum(sizes**2)) + 1]


@pytest.mark.parametrize("variance", [None, 2.0])
def test_hull_distances_equal_independent_solvers(rng, variance):
    sets, labels = reference.make_sets(rng, each=2, features=30, spread=1)
    kernel = "rbf" if variance else "linear"
    affine = rm.AHISD(kernel, variance, 0.9).fit(sets, labels).pairwise_distance(sets)
    convex = rm.CHISD(kernel, variance, 1e6).fit(sets, labels).pairwise_distance(sets[:1], sets[1:])
    for j in range(1, 6):
        a, b = joint_coordinates(sets[0], sets[j], variance)
        axes, gap = (
            np.vstack([principal_axes(a, 0.9), principal_axes(b, 0.9)]).T,
            a.mean(0) - b.mean(0),
        )
        assert affine[0, j] == pytest.approx(
            np.linalg.norm(gap - axes @ np.linalg.lstsq(axes, gap)[0])
        )
        # Heavy rows make each side's non-negative weights sum to 1.
        sums = 1e5 * scipy.linalg.block_diag(np.ones(len(a)), np.ones(len(b)))
        system = np.vstack([sums, np.vstack([a, -b]).T])
        residual = nnls(system, np.r_[1e5, 1e5, np.zeros(a.shape[1])])[1]
        assert convex[0, j - 1] == pytest.approx(residual, rel=1e-5)


def test_hulls_that_meet_are_at_distance_zero(rng):
    sets = list(rng.random((2, 9, 4)))
    assert not rm.AHISD().fit(sets, [0, 1]).pairwise_distance(sets).any()
    assert rm.CHISD().fit(sets, [0, 1]).pairwise_distance(sets)[0, 0] < 1e-6


@pytest.mark.parametrize("form", ["dense", "low-rank"])
def test_leml_takes_the_bregman_steps(rng, form):
    sets, labels = reference.make_sets(rng, frames=3, features=30)
    batch = rm.GaussianEmbedding("leml", form=form).transform(sets)
    T, (pairs, same) = np.asarray(batch), reference.all_pairs(labels)
    gaps, signs, Q = T[pairs[:, 0]] - T[pairs[:, 1]], np.where(same, 1, -1), np.eye(31)
    start = (gaps**2).sum((1, 2))
    bounds, multipliers = start.mean() - signs * 0.1 * start.std(), np.zeros(len(pairs))
    for k in [*range(len(pairs))] * 3:
        B, s = Q @ gaps[k], signs[k]
        p = np.sum(B * gaps[k])
        step = min(multipliers[k], s / 2 * (1 / p - 1 / bounds[k]))
        multipliers[k] -= step
        bounds[k] /= 1 + s * step * bounds[k]
        Q = Q + s * step / (1 - s * step * p) * B @ B.T
    leml = rm.LEML().fit(batch, labels)
    assert_allclose(leml.metric_, Q, atol=1e-10)
    assert leml.n_iter_ == 3
    assert (np.diff(leml.convergence_.history) < 0).all()


def test_pml_lowers_its_objective_and_measures_mapped_subspaces(rng):
    sets, labels = reference.make_sets(rng, spread=1)
    batch = rm.Subspaces(3).transform(sets)
    pml = rm.PML().fit(batch, labels)
    mapped = pml.model_.projection @ np.asarray(batch)
    distances = rm.geometry.pairwise_distance_grassmann(mapped, metric="projection", squared=True)
    assert_allclose(pml.pairwise_distance(batch), distances, atol=1e-10)
    assert (np.diff(pml.convergence_.history.reshape(10, 2)) < 0).all()
    pairs, same = reference.all_pairs(labels)
    W, Y = rm.PML(max_iter=0).fit(batch, labels).model_.projection, np.asarray(batch)
    T = Y @ np.linalg.inv((W @ Y).mT @ W @ Y) @ Y.mT
    terms = ((W.T @ W @ (T[pairs[:, 0]] - T[pairs[:, 1]])) ** 2).sum((1, 2))
    assert pml.convergence_.history[0] == pytest.approx(
        terms[same].mean() - 0.2 * terms[~same].mean()
    )


@pytest.mark.parametrize(("name", "metric"), [("airm", "riemann"), ("stein", "logdet")])
def test_spdml_lowers_the_sum_over_its_graph(rng, name, metric):
    sets, labels = reference.make_sets(rng, spread=1)
    batch = UNMAPPED.transform(sets)
    spdml = rm.SPDML(name, n_components=4).fit(batch, labels)
    unreduced = rm.geometry.pairwise_distance(batch, metric=metric)
    alike = labels[:, None] == labels
    graph = alike - np.eye(12)
    np.put_along_axis(graph, np.where(alike, np.inf, unreduced).argsort(1)[:, :2], -1, 1)
    history = spdml.convergence_.history
    assert history[-1] == pytest.approx(np.sum(graph * spdml.pairwise_distance(batch)))
    assert len(history) > 5
    assert (np.diff(history) < 0).all()


def test_ggda_solves_its_eigenproblem(rng):
    sets, y = reference.make_sets(rng, spread=1)
    bases = np.asarray(rm.Subspaces(3).transform(sets))
    cosines = np.linalg.svd(bases.mT[:, None] @ bases, compute_uv=False)
    K = (cosines**2).sum(2) + 0.5 * cosines[..., 0]
    graphs = np.zeros((2, 12, 12))
    for graph, eligible in zip(
        graphs, ((y[:, None] == y) ^ np.eye(12, dtype=bool), y[:, None] != y), strict=True
    ):
        np.put_along_axis(graph, np.where(eligible, -K, np.inf).argsort(1)[:, :2], 1, 1)
    within, between = np.maximum(graphs, graphs.mT)
    top = K @ (np.diag(between.sum(1)) - between + 100 * within) @ K
    Z = K @ scipy.linalg.eigh(top, K @ np.diag(within.sum(1)) @ K)[1][:, -2:]
    found = rm.GGDA(n_neighbors=2, kappa=0.5).fit(bases, y).pairwise_distance(bases)
    assert_allclose(found, cdist(Z, Z, "sqeuclidean"), atol=1e-7)


def test_mmd_compares_the_nearest_straight_pieces():
    line = np.linspace(0, 1, 40)[:, None]
    first, second = [1, 0, 0] + line * [0, 0, 1], [1, 0, 1] + line * [0, 1, 0]
    sets = [np.vstack([first, second + 5]), first + np.array([0.2, 0, 0])]
    means = [frames.mean(0) / np.linalg.norm(frames.mean(0)) for frames in (first, sets[1])]
    cosine = means[0] @ means[1]
    assert rm.MMD(1.01).fit(sets, [0, 1]).pairwise_distance(sets)[0, 1] == pytest.approx(
        np.sqrt(1 - cosine**2)
    )
    assert rm.MMD(1.01, year=2008).fit(sets, [0, 1]).pairwise_distance(sets)[0, 1] == pytest.approx(
        0.5 / cosine + 0.5
    )


def test_mda_with_one_patch_equals_the_listed_frame_pairs(rng):
    sets, labels = reference.make_sets(rng, each=2, features=6, spread=1)

    def scatter(a, b):
        gaps = (a[:, None] - b).reshape(-1, 6)
        return gaps.T @ gaps

    within = sum(scatter(frames, frames) for frames in sets) / 2
    pairs, same = reference.all_pairs(labels)
    between = sum(scatter(sets[i], sets[j]) for i, j in pairs[~same])
    V = scipy.linalg.eigh(between, within + 1e-3 * np.trace(within) / 6 * np.eye(6))[1][:, -2:]
    means = np.array([frames.mean(0) for frames in sets]) @ V
    found = rm.MDA(1, 4, 2).fit(sets, labels).pairwise_distance(sets)
    assert_allclose(found, cdist(means, means), atol=1e-10)


def test_patches_match_the_numpy_baseline(shared, eth80, monkeypatch):
    monkeypatch.syspath_prepend(shared / "baselines")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    cut = runpy.run_path(str(shared / "baselines/set_methods_numpy.py"))["hdc"]
    sets = eth80[0][::9].reshape(9, 41, 400) / 255
    mda = rm.MDA().fit(sets, np.arange(9) % 2)
    means = [[frames[patch].mean(0) for patch in cut(frames, count=3)] for frames in sets]
    assert_allclose(
        np.sort(mda.state_.examples, 1), np.sort(means @ mda.model_.projection.T, 1), atol=1e-10
    )


@pytest.mark.parametrize(("descriptor", "learner"), VERIFIERS, ids=repr)
def test_classifies_and_verifies(rng, descriptor, learner):
    sets, labels = reference.make_sets(rng, features=30, spread=0.1)
    sets = [frames + 0.2 * np.eye(30)[label] for frames, label in zip(sets, labels, strict=True)]
    X = descriptor.transform(sets) if descriptor else sets
    fitted = clone(learner).fit(X[::2], labels[::2])
    assert fitted.score(X[1::2], labels[1::2]) > 0.8
    pairs, same = reference.all_pairs(labels)
    folds = np.arange(len(pairs)) % 2
    rows = learner.fold_distances(X, pairs, same, folds)
    alone = clone(learner).fit_pairs(X, pairs[1::2], same[1::2])
    assert_allclose(rows[0], alone.pairwise_distance(X)[*pairs.T], rtol=1e-4, atol=1e-6)
    assert rm.evaluate_verification(rows, same, folds).auc > 0.8
