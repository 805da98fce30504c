"""The public names of the package."""

from riemetric.datasets.dataset import Dataset
from riemetric.datasets.reader import read_dataset
from riemetric.descriptors.cnn import CNNFeatures
from riemetric.descriptors.hierarchical import GOG, LOMO, ZOZ
from riemetric.descriptors.image_descriptor import Fusion
from riemetric.descriptors.sets import FramePCA, Frames, GaussianEmbedding, LocalFeatures, Subspaces
from riemetric.descriptors.signals import Covariances, TangentSpace
from riemetric.evaluation import (
    RankingScores,
    VerificationScores,
    evaluate_ranking,
    evaluate_verification,
)
from riemetric.io.images import Crop, read_image
from riemetric.learning.discriminants import CDL, GDA, GGDA
from riemetric.learning.frame_methods import AHISD, CHISD, MDA, MMD
from riemetric.learning.gmml import GMML
from riemetric.learning.iterative import LEML, PML, SPDML
from riemetric.learning.reidentifier import Reidentifier
from riemetric.learning.rmml import RMML
from riemetric.learning.set_classifier import SetClassifier
from riemetric.learning.spd_classifiers import MDM, KNearestNeighbor
from riemetric.learning.xqda import XQDA
from riemetric.manifold_batch import ManifoldBatch
from riemetric.retrieval import Gallery, Matches, rerank
from riemetric.storage import load, save

__all__ = [
    "AHISD",
    "CDL",
    "CHISD",
    "GDA",
    "GGDA",
    "GMML",
    "GOG",
    "LEML",
    "LOMO",
    "MDA",
    "MDM",
    "MMD",
    "PML",
    "RMML",
    "SPDML",
    "XQDA",
    "ZOZ",
    "CNNFeatures",
    "Covariances",
    "Crop",
    "Dataset",
    "FramePCA",
    "Frames",
    "Fusion",
    "Gallery",
    "GaussianEmbedding",
    "KNearestNeighbor",
    "LocalFeatures",
    "ManifoldBatch",
    "Matches",
    "RankingScores",
    "Reidentifier",
    "SetClassifier",
    "Subspaces",
    "TangentSpace",
    "VerificationScores",
    "evaluate_ranking",
    "evaluate_verification",
    "load",
    "read_dataset",
    "read_image",
    "rerank",
    "save",
]
