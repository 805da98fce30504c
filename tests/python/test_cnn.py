import shutil

import numpy as np
import pytest
import riemetric as rm

timm = pytest.importorskip("timm", reason="the extra 'cnn' is not installed")
torch = pytest.importorskip("torch")


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    """A small untrained network in a folder, as a user's own weights would be."""
    torch.manual_seed(0)
    folder, model = tmp_path_factory.mktemp("network"), timm.create_model("resnet10t").eval()
    timm.models.save_for_hf(model, folder, safe_serialization=True)
    return folder, model


def test_strips_and_sets_equal_the_networks_own_maps(network, rng):
    folder, model = network
    images = rng.integers(0, 256, (9, 256, 128, 3), np.uint8)
    mean, std = (np.array(model.pretrained_cfg[key]) for key in ("mean", "std"))
    with torch.no_grad():
        maps = model.forward_features(
            torch.tensor((images / 255 - mean) / std).float().permute(0, 3, 1, 2)
        )
    strips = torch.nn.functional.avg_pool2d(maps, (2, 4), stride=1).permute(0, 2, 3, 1).flatten(1)
    found = rm.CNNFeatures(folder, normalization=None).transform(images)
    np.testing.assert_allclose(found, strips, atol=1e-5)
    sets = rm.CNNFeatures(folder, pooling=None, image_size=(256, 128)).fit_transform(images)
    np.testing.assert_allclose(sets, maps.flatten(2).mT, atol=1e-5)


def test_fuses_with_other_descriptors(network, rng):
    images = rng.integers(0, 256, (3, 256, 128, 3), np.uint8)
    cnn = rm.CNNFeatures(network[0], layer=2, mirror=True)
    fused = rm.Fusion([rm.LOMO(), cnn]).fit_transform(images)
    expected = cnn.fit_transform(images[:, :, ::-1]) / np.sqrt(2)
    np.testing.assert_allclose(fused[:, 26960:], expected, atol=1e-5)


def test_a_bad_folder_or_layer_is_named(network, tmp_path):
    image = np.zeros((8, 8, 3), np.uint8)
    with pytest.raises(ValueError, match="cannot be loaded"):
        rm.CNNFeatures(tmp_path).describe([image])
    with pytest.raises(ValueError, match="no layer 9"):
        rm.CNNFeatures(network[0], layer=9).describe([image])


def test_a_model_file_holds_the_hash_and_refuses_other_weights(network, rng, tmp_path):
    images = rng.integers(0, 256, (6, 32, 32, 3), np.uint8)
    folder = shutil.copytree(network[0], tmp_path / "network")
    cnn = rm.CNNFeatures(folder, layer=1, image_size=(32, 32))
    model = rm.Reidentifier(rm.Fusion([cnn, rm.LOMO(image_size=(16, 16))])).fit(
        images, [0, 1, 2] * 2
    )
    rm.save(model, path := tmp_path / "model")
    assert cnn.weights_hash.encode() in path.read_bytes()
    assert path.stat().st_size < (folder / "model.safetensors").stat().st_size / 100
    expected = model.transform(images)
    np.testing.assert_array_equal(rm.load(path).transform(images), expected)
    timm.models.save_for_hf(timm.create_model("resnet10t"), folder, safe_serialization=True)
    with pytest.raises(ValueError, match="has other weights"):
        rm.load(path).transform(images)
    np.testing.assert_array_equal(rm.load(path, network=network[0]).transform(images), expected)


def test_other_preprocessing_is_refused(network, rng, tmp_path):
    images = rng.integers(0, 256, (3, 32, 32, 3), np.uint8)
    config = shutil.copytree(network[0], tmp_path / "network") / "config.json"
    cnn = rm.CNNFeatures(config.parent, layer=1, image_size=(32, 32)).fit(images)
    config.write_text(config.read_text().replace("0.485", "0.1"))
    with pytest.raises(ValueError, match="or preprocessing"):
        cnn.transform(images)
