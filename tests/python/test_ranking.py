import numpy as np
import pytest
import riemetric as rm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score


def test_a_worked_example():
    # Deleting the junk and the same camera's view leaves wrong, right, wrong, right.
    arguments = [[1, 2, 3, 4, 5, 6]], [7], [-1, 7, 0, 7, 3, 7], [1], [2, 1, 2, 2, 1, 3]
    scores = rm.evaluate_ranking(*arguments)
    assert (scores.rank(1), scores.rank(2), scores.rank(99)) == (0, 1, 1)
    assert (scores.map, scores.minp, scores.average_precision) == (0.5, 0.5, "plain")
    official = rm.evaluate_ranking(*arguments, average_precision="trapezoidal")
    assert official.map == pytest.approx(((0 + 1 / 2) / 2 + (1 / 3 + 2 / 4) / 2) / 2)
    assert official.average_precision == "trapezoidal"
    assert rm.evaluate_ranking(*arguments, junk_id=None).first_ranks[0] == 3


@given(st.integers(0, 10_000))
def test_agrees_with_sorting_and_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    distances, gallery = rng.random((6, 30)), rng.permutation(30) % 6
    scores = rm.evaluate_ranking(distances, range(6), gallery)
    hits = gallery[distances.argsort(1)] == np.arange(6)[:, None]
    np.testing.assert_allclose(scores.cmc, (hits.cumsum(1) > 0).mean(0))
    precisions = [average_precision_score(gallery == i, -distances[i]) for i in range(6)]
    assert scores.map == pytest.approx(np.mean(precisions))


def test_ties_keep_gallery_order():
    scores = rm.evaluate_ranking(np.zeros((2, 3)), ["b", "c"], ["a", "b", "c"])
    assert scores.first_ranks.tolist() == [2, 3]


def test_queries_without_a_match_are_reported():
    with pytest.warns(UserWarning, match="1 of 2 queries have no match"):
        scores = rm.evaluate_ranking([[0, 1], [0, 1]], [9, 1], [1, 2])
    assert scores.unmatched.tolist() == [0]
    assert scores.map == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0, np.nan]], [1], [1, 2]), "query 0 to gallery item 1 is NaN"),
        (([[0, 1]], [3], [1, 2]), "none of the 1 queries"),
        (([[0, 1]], [1], [1]), "gallery_ids has 1 entries for 2"),
        (([[0, 1]], [1], [1, 2], [0]), "both query_cameras and gallery_cameras"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        rm.evaluate_ranking(*arguments)
