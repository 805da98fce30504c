import faiss
import numpy as np
import pytest
import riemetric as rm
from hypothesis import given
from hypothesis import strategies as st
from riemetric._arrays import NO_LABELS
from riemetric._native import core
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits


def filled(vectors, signs):
    gallery = core.Gallery(signs)
    for part in np.array_split(np.arange(len(vectors)), 3):
        gallery.add(vectors[part], [str(i) for i in part], [], NO_LABELS, NO_LABELS)
    return gallery


def assert_exact(queries, vectors, signs, k):
    found = filled(vectors, signs).search(queries, k, None)
    exact = (queries[:, None].astype(float) - vectors) ** 2 @ signs
    order = np.argsort(exact, kind="stable")[:, :k]
    np.testing.assert_array_equal(found.items, order)
    np.testing.assert_allclose(found.distances, np.take_along_axis(exact, order, 1), atol=1e-9)


@pytest.mark.parametrize("count", [1, 4, 5, 17, 50, 64, 65, 150])
@pytest.mark.parametrize("dimension", [1, 7, 37])
def test_search_is_exact(instruction_set, rng, count, dimension):
    vectors = rng.normal(size=(500 + count, dimension)).astype(np.float32)
    signs = np.where(np.arange(dimension) % 5 == 4, -1.0, 1.0)
    assert_exact(vectors[:count], vectors[count // 2 :], signs, 7)


HARD = {
    "two far clusters": lambda x: x + 1e3 * (np.arange(len(x)) % 2)[:, None],
    "one large dimension": lambda x: x * np.r_[1e3, np.ones(x.shape[1] - 1)],
    "lengths of every size": lambda x: x * np.logspace(-12, 12, len(x))[:, None],
    "equal signs": np.abs,
    "near copies": lambda x: x[0] + 1e-5 * x,
    "extreme entries": np.sign,
}


@pytest.mark.parametrize("kind", HARD)
@pytest.mark.parametrize("dimension", [3, 70, 1500])
def test_eight_bits_never_change_the_result(instruction_set, rng, kind, dimension):
    vectors = HARD[kind](rng.normal(size=(900, dimension))).astype(np.float32)
    found = filled(vectors, np.ones(dimension)).search(queries := vectors[::131], 9, None)
    exact = cdist(queries, vectors, "sqeuclidean")
    np.testing.assert_allclose(found.distances, np.sort(exact)[:, :9], rtol=1e-12)
    np.testing.assert_allclose(
        np.take_along_axis(exact, found.items, 1), found.distances, rtol=1e-12
    )


def test_long_vectors_do_not_overflow_the_sums(instruction_set, rng):
    vectors = np.sign(rng.normal(size=(6, 200_000))).astype(np.float32)
    assert_exact(vectors[:2], vectors, np.ones(200_000), 3)


@given(st.integers(1, 70), st.integers(3, 40), st.integers(1, 50), st.sampled_from([0, 1e4]))
def test_ties_keep_their_order_even_far_from_the_origin(queries, items, k, offset):
    vectors = np.random.default_rng(items).integers(0, 3, (queries + items, 3)) + offset
    assert_exact(*np.split(vectors.astype(np.float32), [queries]), np.ones(3), k)


@pytest.mark.parametrize("count", [1, 70, 4500])
def test_threads_do_not_change_the_result_and_faiss_agrees(rng, count):
    vectors = rng.normal(size=(40_000 if count < 100 else 500, 32)).astype(np.float32)
    queries, gallery = rng.normal(size=(count, 32)).astype(np.float32), filled(vectors, np.ones(32))
    with threadpool_limits(1):
        alone = gallery.search(queries, 5, None)
    with threadpool_limits(2):
        np.testing.assert_array_equal(gallery.search(queries, 5, None).items, alone.items)
    distances, _ = faiss.knn(queries, gallery.vectors(np.arange(len(vectors))), 5)
    np.testing.assert_allclose(alone.distances, distances, rtol=1e-4)


def dense_rerank(queries, gallery, k1, k2, weight):
    """The paper's equations 3 to 12, on whole matrices."""
    pool = np.vstack([queries, gallery])
    d = cdist(pool, pool, "sqeuclidean")
    d /= d.max(1, keepdims=True)
    places = np.argsort(np.argsort(d))
    near, half = ((places <= k) & (k >= places.T) for k in (k1, round(k1 / 2)))
    accepted = near & (near.astype(int) @ half.T > 2 / 3 * half.sum(1))
    codes = np.exp(-d) * (near | accepted @ half)
    codes = (places < k2) @ (codes / codes.sum(1, keepdims=True))
    pairs = codes[: len(queries), None], codes[len(queries) :]
    jaccard = 1 - np.minimum(*pairs).sum(2) / np.maximum(*pairs).sum(2)
    return weight * d[: len(queries), len(queries) :] + (1 - weight) * jaccard


@pytest.mark.parametrize(
    ("count", "options"),
    [(150, (20, 6, 0.3)), (150, (5, 1, 0.0)), (60, (3, 9, 1)), (9, (20, 6, 0.3))],
)
def test_reranking_equals_the_dense_formulas(instruction_set, rng, count, options):
    points = rng.normal(size=(12, 6))[np.arange(count) % 12] + 0.5 * rng.normal(size=(count, 6))
    sides = np.split(points + 100, [count // 4])
    np.testing.assert_allclose(
        rm.rerank(*sides, *options), dense_rerank(*sides, *options), atol=1e-5
    )


def test_reranking_survives_identical_items_and_names_bad_input():
    assert np.isfinite(rm.rerank(np.ones((3, 2)), np.ones((40, 2)))).all()
    with pytest.raises(ValueError, match="gallery item 1 contains NaN"):
        rm.rerank([[0.0]], [[1.0], [np.nan]])
    with pytest.raises(ValueError, match="k1 and k2"):
        rm.rerank([[0.0]], [[1.0]], k1=0)
