"""Re-ranking of all queries together."""

from numpy.typing import ArrayLike

from riemetric._arrays import Array, as_table
from riemetric._native import core


def rerank(
    queries: ArrayLike, gallery: ArrayLike, k1: int = 20, k2: int = 6, distance_weight: float = 0.3
) -> Array:
    """k-reciprocal re-ranking (Zhong et al., 2017): float32 distances (queries, gallery) in 0..1.

    Both sides are vectors with a Euclidean distance, as from ``Reidentifier.transform``.
    ``distance_weight``, λ, weighs that distance against the Jaccard one of neighbourhoods.
    """
    options = core.RerankOptions(k1=k1, k2=k2, distance_weight=distance_weight)
    return core.rerank(as_table(queries, "queries"), as_table(gallery, "gallery"), options)
