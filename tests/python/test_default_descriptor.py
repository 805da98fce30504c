"""The float32 and symmetric forms of GOG, and the default that is made of them."""

import numpy as np
import pytest
import reference_images as reference
import riemetric as rm
from PIL import Image
from riemetric._native import core
from riemetric.descriptors.recipe import ImageRecipe
from scipy.spatial.distance import pdist
from sklearn.datasets import load_sample_image

PHOTO = load_sample_image("china.jpg")
CROPS = [PHOTO[top : top + 128, left : left + 47] for top in (0, 150, 290) for left in (30, 230)]


def described(images, **settings):
    part = core.ImagePart(hierarchy=core.HierarchicalOptions(**settings))
    return [part], ImageRecipe([part]).describe(images)


@pytest.mark.parametrize("width", [5, 21, 32, 47, 48, 70])
@pytest.mark.parametrize("kind", [rm.GOG, rm.ZOZ])
def test_float32_is_close_to_float64(instruction_set, kind, width):
    images = [*CROPS[:3], np.zeros((9, 9), np.uint8), np.full((9, 9), 255, np.uint8)]
    single, double = (
        kind(image_size=(50, width), float32=float32).describe(images) for float32 in (True, False)
    )
    assert 0 < np.abs(single - double)[:3].max() < 0.02
    assert np.abs(single - double).max() < 0.1


def test_float32_leaves_a_tiny_ridge_to_float64(instruction_set):
    single, double = (
        rm.GOG(ridges=(1e-8, 1e-2), float32=float32).describe(CROPS[:1])
        for float32 in (True, False)
    )
    np.testing.assert_allclose(single, double, atol=0.02)


def test_float32_refuses_what_it_cannot_compute():
    with pytest.raises(ValueError, match="float32 needs the logarithm"):
        rm.GOG(normalization=None, flattening="mpn", float32=True).describe(CROPS)


@pytest.mark.parametrize("extra", ["none", "laplacian", "off-centre"])
def test_symmetric_matches_a_direct_computation_and_the_mirror(instruction_set, extra):
    image = CROPS[3][:24, :21]
    settings = {"height": 24, "width": 21, "strips": 2, "color_spaces": ["rgb"]}
    _, found = described([image, image[:, ::-1]], symmetric=True, extra_feature=extra, **settings)
    expected = reference.hierarchy(image, "rgb", strips=2, symmetric=extra)
    np.testing.assert_allclose(found, [expected, expected], rtol=0, atol=1e-6)


@pytest.mark.parametrize("strips", [3, 11])
def test_factored_strips_give_the_intrinsic_distances(instruction_set, strips):
    distances = []
    for fast in (False, True):
        parts, rows = described(CROPS, strips=strips, float32=fast, factored=fast)
        again = rows.copy()
        core.normalize(core.fit_normalize(parts, rows), again)
        np.testing.assert_allclose(again, rows, atol=1e-9)
        distances.append(pdist(rows))
    np.testing.assert_allclose(*distances, rtol=2e-3)


def test_the_default_has_unit_length_and_ignores_a_mirror(instruction_set):
    rows = rm.DefaultDescriptor().fit(CROPS).transform([CROPS[3], CROPS[3][:, ::-1], CROPS[2]])
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1)
    assert rows[0] @ rows[1] > 0.999
    assert rows[0] @ rows[2] < 0.5


def test_rows_that_are_not_factors_are_refused():
    descriptor = rm.DefaultDescriptor()
    rows = descriptor.fit_transform(CROPS)
    for call in (descriptor.normalize, descriptor.fit_normalize):
        with pytest.raises(ValueError, match="is not one that `describe` gave"):
            call(rows.copy())


@pytest.mark.parametrize("orientation", [1, 6])
def test_a_large_jpeg_is_reduced_for_the_default_alone(tmp_path, orientation):
    exif, path = Image.Exif(), tmp_path / "large.jpg"
    exif[0x0112] = orientation
    Image.fromarray(PHOTO).resize((2403, 1601)).save(path, exif=exif, quality=95)
    both = [path, rm.read_image(path)]
    reduced, whole = rm.DefaultDescriptor().fit(CROPS).transform(both)
    # Cutting four pixels off each edge of this photograph changes it about as much.
    assert 0.98 < reduced @ whole < 1 - 1e-9
    np.testing.assert_array_equal(*rm.GOG().describe(both))
