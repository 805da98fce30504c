import itertools
import pickle

import numpy as np
import pytest
import riemetric as rm
import scipy.linalg


def people(rng, features, count=40, cameras=3):
    identities = rng.integers(0, 9, count)
    X = 2 * rng.normal(size=(9, features))[identities] + rng.normal(size=(count, features))
    return X / np.sqrt(features), identities, rng.integers(0, cameras, count)


def by_listing_pairs(X, identities, cameras, solver, probes):
    differences = {True: [], False: []}
    for i, j in itertools.combinations(range(len(X)), 2):
        if cameras is None or cameras[i] != cameras[j]:
            differences[bool(identities[i] == identities[j])].append(X[i] - X[j])
    intra, extra = (np.array(d).T @ np.array(d) / len(d) for d in differences.values())
    intra += 1e-3 * np.eye(len(intra))
    if solver == "svd":
        vectors, ratios, _ = np.linalg.svd(np.linalg.solve(intra, extra))
    else:
        ratios, vectors = scipy.linalg.eigh(extra, intra)
    V = vectors[:, ratios > 1]
    kernel = V @ (np.linalg.inv(V.T @ intra @ V) - np.linalg.inv(V.T @ extra @ V)) @ V.T
    gaps = probes[:, None] - probes
    return np.einsum("ijk,kl,ijl->ij", gaps, kernel, gaps)


@pytest.mark.parametrize("solver", ["eigen", "svd"])
@pytest.mark.parametrize("features", [6, 90])
@pytest.mark.parametrize("with_cameras", [True, False])
@pytest.mark.parametrize("scale", [1, 30])
def test_equals_the_listed_pairs(rng, solver, features, with_cameras, scale):
    X, identities, cameras = people(rng, features)
    X, cameras = scale * X + 100, cameras if with_cameras else None
    probes = rng.normal(size=(7, features))
    found = rm.XQDA(solver).fit(X, identities, cameras).pairwise_distance(probes)
    expected = by_listing_pairs(X, identities, cameras, solver, probes)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-6 * expected.max())


@pytest.mark.parametrize("features", [6, 90])
def test_balanced_pairs_count_by_the_size_of_their_identity(rng, features):
    X, identities, cameras = people(rng, features)
    i, j = np.nonzero(cameras[:, None] < cameras)
    gaps, weights = (
        X[i] - X[j],
        (identities[i] == identities[j]) / np.bincount(identities)[identities[i]],
    )
    intra = (gaps.T * weights) @ gaps / weights.sum() + 1e-3 * np.eye(features)
    ratios, vectors = scipy.linalg.eigh(gaps.T @ gaps / len(gaps), intra)
    expected = (gaps @ vectors[:, ratios > 1]) ** 2 @ (1 - 1 / ratios[ratios > 1])
    found = rm.XQDA(balanced=True).fit(X, identities, cameras).pairwise_distance(X)
    np.testing.assert_allclose(found[i, j], expected, rtol=1e-6)


def test_matches_the_authors_distances(shared):
    folder = shared / "data/viper"
    rows = np.loadtxt(folder / "splits.csv", str, delimiter=",", skiprows=1)
    train = {item for trial, item, role in rows if trial == "0" and role == "train"}

    def files(camera, training):
        return [
            f for f in sorted((folder / camera).glob("*.bmp")) if (f.name[:3] in train) == training
        ]

    gog = rm.GOG("2016", normalization="extrinsic")
    X = gog.fit_transform(files("cam_a", True) + files("cam_b", True))
    xqda = rm.XQDA("svd").fit(X, np.tile(range(316), 2), np.repeat([0, 1], 316))
    found = xqda.pairwise_distance(*(gog.transform(files(c, False)) for c in ("cam_a", "cam_b")))
    expected = np.load(shared / "expected/hgd/xqda_svd_gog_2016_trial0.npy")
    np.testing.assert_allclose(found, expected, rtol=1e-3)


@pytest.mark.parametrize("features", [6, 90])
def test_float32_is_close_to_float64(rng, features):
    X, identities, cameras = people(rng, features)
    single, double = (
        rm.XQDA().fit(table, identities, cameras).pairwise_distance(table)
        for table in (X.astype(np.float32), X)
    )
    np.testing.assert_allclose(single, double, rtol=0, atol=1e-3 * double.max())


def test_coordinates_give_the_distance_and_survive_pickling(rng):
    X, identities, cameras = people(rng, 90)
    xqda = rm.XQDA(n_components=4).fit(X, [f"p{i}" for i in identities], cameras.astype(str))
    Z = pickle.loads(pickle.dumps(xqda)).transform(X)
    assert Z.shape == (40, 4)
    np.testing.assert_allclose(((Z[:, None] - Z) ** 2).sum(2), xqda.pairwise_distance(X), atol=1e-9)


def test_bad_input_is_named(rng):
    X, identities, cameras = people(rng, 90)
    broken = X.copy()
    broken[13, 2] = np.nan
    for arguments, message in [
        ((X, np.zeros(40)), "only one identity"),
        ((X, np.arange(40)), "no identity has two"),
        ((X, identities, identities % 2), "no identity appears in two cameras"),
        ((X, identities[:-1]), "39 entries for 40 items"),
        ((X, identities, cameras[:-1]), "cameras has 39"),
        ((broken, identities), "row 13 contains NaN"),
        ((np.ones_like(X), identities), "same features"),
        ((X * 1e200, identities), "overflow"),
    ]:
        with pytest.raises(ValueError, match=message):
            rm.XQDA().fit(*arguments)
    fitted = rm.XQDA().fit(X, identities)
    with pytest.raises(ValueError, match="row 13 contains NaN"):
        fitted.pairwise_distance(broken, X)
    with pytest.raises(ValueError, match="expecting 90 features"):
        fitted.transform(X[:, 1:])
