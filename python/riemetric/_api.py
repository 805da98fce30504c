"""The public names of the package."""

from riemetric.descriptors.hierarchical import GOG
from riemetric.evaluation import RankingScores, evaluate_ranking
from riemetric.io.images import read_image
from riemetric.learning.xqda import XQDA

__all__ = [
    "GOG",
    "XQDA",
    "RankingScores",
    "evaluate_ranking",
    "read_image",
]
