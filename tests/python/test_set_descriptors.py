import pickle

import numpy as np
import pytest
import reference_sets as reference
import riemetric as rm
from hypothesis import given
from hypothesis import strategies as st


@given(st.integers(2, 14), st.integers(1, 14), st.sampled_from(["dense", "low-rank"]))
def test_gaussians_follow_the_formula_in_both_forms(frames, features, form):
    sets = np.random.default_rng([frames, features]).random((3, frames, features))
    found = rm.GaussianEmbedding(form=form).transform(sets)
    assert found.is_low_rank == (form == "low-rank")
    np.testing.assert_allclose(found, [reference.gaussian_log(s) for s in sets], atol=1e-9)


def test_repeated_and_nearly_repeated_frames(rng, instruction_set):
    base = rng.random((5, 30))
    sets = [np.vstack([base, base + noise * rng.random(base.shape)]) for noise in (0, 1e-7, 1e-5)]
    found = rm.GaussianEmbedding().transform(sets)
    np.testing.assert_allclose(found, [reference.gaussian_log(s) for s in sets], atol=1e-9)


def test_presets_and_maps(rng):
    sets = rng.random((2, 6, 9))
    covariance = np.cov(sets[0].T)
    covariance += 1e-3 * np.trace(covariance) * np.eye(9)
    plain = rm.GaussianEmbedding("covariance", map="none").transform(sets)
    np.testing.assert_allclose(plain[0], covariance, atol=1e-14)
    root = rm.GaussianEmbedding("covariance", map="sqrt").transform(sets)[0]
    np.testing.assert_allclose(root @ root, covariance, atol=1e-14)
    assert abs(np.trace(rm.GaussianEmbedding("leml").transform(sets)[0])) < 1e-12


@pytest.mark.parametrize("shape", [(6, 20), (20, 6)])
@pytest.mark.parametrize("center", [False, True])
def test_subspaces_span_the_leading_singular_vectors(rng, shape, center):
    sets = rng.random((5, *shape))
    bases = np.asarray(rm.Subspaces(3, center).transform(sets))
    expected = np.linalg.svd(sets - center * sets.mean(1, keepdims=True))[2][:, :3]
    np.testing.assert_allclose(bases @ bases.mT, expected.mT @ expected, atol=1e-11)


def test_uint8_images_equal_flat_frames_over_255(rng):
    images = rng.integers(0, 256, (2, 5, 4, 3, 3), np.uint8)
    embed = rm.GaussianEmbedding().transform
    np.testing.assert_array_equal(embed(images), embed(images.reshape(2, 5, -1) / 255))


def test_batches_index_and_pickle_without_becoming_dense(rng):
    batch = rm.GaussianEmbedding().transform(reference.make_sets(rng)[0])
    dense = np.asarray(batch)
    assert (batch.manifold, batch.map, batch.shape) == ("spd", "log", (12, 21, 21))
    for key in (slice(2, 9, 3), [5, 0, -1], np.arange(12) % 2 == 0):
        part = pickle.loads(pickle.dumps(batch[key]))
        assert part.is_low_rank
        np.testing.assert_array_equal(part, dense[key])


def test_frames_are_grey_resized_and_equalised():
    image = np.array([[[10, 10, 10], [20, 20, 20]], [[255, 0, 0], [90, 90, 90]]], np.uint8)
    assert rm.Frames((2, 2)).transform([[image]])[0].ravel().tolist() == [10, 20, 76, 90]
    equalised = rm.Frames((2, 2), equalize=True).transform([[image]])[0]
    assert equalised.ravel().tolist() == [0, 85, 170, 255]


def test_bad_sets_are_named(rng):
    good = rng.random((12, 15))
    for descriptor, bad, message in [
        (rm.GaussianEmbedding(), good[:1], "set 1 has 1 frame"),
        (rm.GaussianEmbedding(), good[[0] * 7], "set 1 has identical frames"),
        (rm.GaussianEmbedding(), good[:, 1:], "set 1 has 14 features"),
        (rm.GaussianEmbedding(), good * [[np.nan]], "set 1, frame 0 contains NaN"),
        (rm.GaussianEmbedding(ridge_after=0), good, "set 0 has a singular covariance"),
        (rm.GaussianEmbedding(gamma=2), good, "gamma must be"),
        (rm.Subspaces(), good[:9], "set 1 has 9 frames"),
        (rm.Subspaces(), good[[0] * 12], "span 1 dimension"),
        (rm.Subspaces(), [good[0], good[1, 1:]], "set 1 mixes frames"),
    ]:
        with pytest.raises(ValueError, match=message):
            descriptor.transform([good, bad])


def test_a_long_set_that_drifts_gives_its_covariance(rng):
    frames = rng.normal(size=(1000, 4)) + np.linspace(1e5, 1e5 + 9, 1000)[:, None]
    embedding = rm.GaussianEmbedding("covariance", map="none", ridge_before=0)
    np.testing.assert_allclose(embedding.transform([frames])[0], np.cov(frames.T), rtol=1e-9)
    frames[900, 2] = np.inf
    with pytest.raises(ValueError, match="set 0, frame 900 contains NaN"):
        embedding.transform([frames])
