"""Dense, pair-by-pair versions of the set descriptors and of RMML."""

import itertools

import numpy as np
from reference_images import matrix_function


def make_sets(rng, classes=3, each=4, frames=8, features=20, spread=0.3):
    """Sets of unequal length, whose frames lie near a subspace of their class."""
    sets, labels = [], []
    for label in range(classes):
        basis = rng.normal(size=(3, features))
        for _ in range(each):
            count = frames + rng.integers(3)
            noise = spread * rng.normal(size=(count, features))
            sets.append(0.5 + 0.1 * (rng.normal(size=(count, 3)) @ basis + noise))
            labels.append(label)
    return sets, np.array(labels)


def gaussian_log(frames):
    """The preset "paper"."""
    estimate = matrix_function(
        np.atleast_2d(np.cov(frames.T)), lambda d: np.sqrt(1 / 36 + d / 0.75) - 1 / 6
    )
    estimate += 1e-3 * np.trace(estimate) * np.eye(len(estimate))
    extended = np.append(0.3 * frames.mean(0), 1)
    return matrix_function(np.pad(estimate, (0, 1)) + np.outer(extended, extended), np.log)


def metric(matrices, pairs, same, t=0.2):
    sums = np.array([0.1 * np.eye(len(matrices[0]))] * 2)
    for (i, j), alike in zip(pairs, same, strict=True):
        sums[int(alike)] += np.linalg.matrix_power(matrices[i] - matrices[j], 2)
    dissimilar, similar = matrix_function(sums, np.log)
    return matrix_function(((1 - t) * dissimilar - t * similar) / 2, np.exp)


def all_pairs(labels):
    pairs = np.array(list(itertools.combinations(range(len(labels)), 2)))
    return pairs, labels[pairs[:, 0]] == labels[pairs[:, 1]]


def distances(A, rows, columns):
    return np.array([[np.trace(A @ (a - b) @ (a - b)) for b in columns] for a in rows])
