import numpy as np


def wishart(rng, count, order):
    factors = rng.normal(size=(count, order, 3 * order + 2))
    return factors @ factors.mT / order


def conditioned(rng, count, order, condition):
    """Eigenvalues from 1 down to 1 / condition, in random directions."""
    rotations = np.linalg.qr(rng.normal(size=(count, order, order)))[0]
    matrices = (rotations * np.geomspace(1, 1 / condition, order)) @ rotations.mT
    return (matrices + matrices.mT) / 2
