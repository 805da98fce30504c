import pickle

import numpy as np
import pytest
import reference_images as reference
import riemetric as rm
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from threadpoolctl import threadpool_limits


@pytest.fixture
def images(rng):
    return rng.integers(0, 256, (5, 128, 48, 3), np.uint8)


@pytest.mark.parametrize("preset", ["2016", "2020"])
def test_matches_the_reference_descriptors(shared, instruction_set, preset):
    with np.load(shared / "expected/hgd/descriptors.npz") as expected:
        files = [shared / "data/viper" / name for name in expected["files"]]
        found = rm.GOG(preset, normalization=None).transform(files)
        np.testing.assert_allclose(found, expected[f"gog_{preset}"], rtol=0, atol=1e-6)


@pytest.mark.parametrize("space", ["rgb", "hsv", "nrng"])
def test_matches_a_direct_computation(images, instruction_set, space):
    found = rm.GOG(color_spaces=[space]).describe(images[:1])[0]
    np.testing.assert_allclose(found, reference.hierarchy(images[0], space), rtol=0, atol=1e-6)


@given(st.lists(st.integers(1, 90), min_size=4, max_size=4), st.sampled_from([1, 3]))
def test_resizing_follows_the_bicubic_rule(sizes, channels):
    image = np.random.default_rng(sizes).integers(0, 256, (*sizes[:2], channels), np.uint8)
    (found,) = rm.Frames(sizes[2:], color=channels == 3).transform([[image]])[0]
    np.testing.assert_array_equal(found, reference.resize(image, *sizes[2:]))


def test_other_sizes_are_resized_first(rng, instruction_set):
    image = rng.integers(0, 256, (301, 77, 3), np.uint8)
    first, second = rm.GOG().describe([image, reference.resize(image, 128, 48)])
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("preset", ["2016", "2020"])
def test_degenerate_images_are_finite(instruction_set, preset):
    flat = [np.full((128, 48, 3), value, np.uint8) for value in (0, 255)]
    found = rm.GOG(preset).fit_transform([*flat, np.full((1, 1, 3), 9, np.uint8), flat[0][..., 0]])
    assert np.isfinite(found).all()


def test_grey_alpha_and_pillow_images_equal_rgb(images):
    grey = images[0, :, :, 0]
    rgb = np.dstack([grey] * 3)
    found = rm.GOG().describe([rgb, grey, np.dstack([rgb, grey | 255]), Image.fromarray(grey)])
    assert (found == found[0]).all()


def test_rows_do_not_depend_on_threads_or_position(images):
    with threadpool_limits(1):
        alone = np.vstack([rm.GOG().describe([image]) for image in images])
    with threadpool_limits(3):
        np.testing.assert_array_equal(rm.GOG().describe(images[::-1])[::-1], alone)


@pytest.mark.parametrize("normalization", ["l2", "extrinsic"])
def test_each_colour_space_is_normalised_with_training_statistics(images, normalization):
    gog = rm.GOG(color_spaces=("nRnG", "Lab"), normalization=normalization).fit(images[:3])
    raw = gog.describe(images)
    centred = raw[3:] - raw[:3].mean(0) * (normalization == "extrinsic")
    parts = [p / np.linalg.norm(p, axis=1, keepdims=True) for p in np.hsplit(centred, [4921])]
    np.testing.assert_allclose(gog.transform(images[3:]), np.hstack(parts), atol=1e-14)


def test_a_descriptor_equal_to_the_mean_becomes_zero(images):
    assert not rm.GOG(normalization="extrinsic").fit_transform([images[0]] * 2).any()


def test_clones_and_pickles(images):
    gog = rm.GOG("2016").fit(images)
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(gog)).transform(images), gog.transform(images)
    )
    with pytest.raises(NotFittedError):
        clone(gog).transform(images)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"preset": "2018"}, "preset must be"),
        ({"color_spaces": ("rgb", "cmyk")}, "not 'cmyk'"),
        ({"color_spaces": ()}, "at least one"),
        ({"normalization": "e*-l2"}, "normalization must be one of"),
    ],
)
def test_bad_parameters_are_named(images, parameters, message):
    with pytest.raises(ValueError, match=message):
        rm.GOG(**parameters).fit(images)


def test_bad_images_are_named(images):
    for bad, message in [
        (images[0] / 255, "image 1 has type float64"),
        (images[0].transpose(2, 0, 1), r"image 1 has shape \(3, 128, 48\)"),
        (images[0, :0], "image 1 has no pixels"),
    ]:
        with pytest.raises(ValueError, match=message):
            rm.GOG().describe([images[0], bad])
    with pytest.raises(ValueError, match="put it in a list"):
        rm.GOG().describe(images[0])
