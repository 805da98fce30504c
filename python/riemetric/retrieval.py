"""Galleries, and re-ranking."""

import os
import threading
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from riemetric._arrays import NO_LABELS, Array, as_table
from riemetric._native import core
from riemetric.storage import FilePath, from_tree, load_with_checksum, to_tree

FILES_PER_COMMIT = 1024


def rerank(
    queries: ArrayLike, gallery: ArrayLike, k1: int = 20, k2: int = 6, distance_weight: float = 0.3
) -> Array:
    """k-reciprocal re-ranking (Zhong et al., 2017): float32 distances (queries, gallery) in 0..1.

    Both sides are vectors with a Euclidean distance, as from ``Reidentifier.transform``.
    ``distance_weight``, λ, weighs that distance against the Jaccard one of neighbourhoods.
    """
    options = core.RerankOptions(k1=k1, k2=k2, distance_weight=distance_weight)
    return core.rerank(as_table(queries, "queries"), as_table(gallery, "gallery"), options)


@dataclass(frozen=True)
class Matches:
    """One row per query, nearest first."""

    names: list[list[str]]
    distances: Array
    indices: Array
    """Positions in the gallery's ``names`` and ``vectors``."""


def file_name(path: FilePath) -> str:
    """The name of a file in a gallery, however its folder was spelled."""
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)  # noqa: PTH118


def _file_stamp(name: str) -> int:
    status = Path(name).stat()
    return status.st_mtime_ns ^ zlib.crc32(b"%d" % status.st_size)


def _last_step(model: Any) -> Any:
    last = model[-1] if isinstance(model, Pipeline) else model
    if not hasattr(last, "_signs"):
        raise ValueError(
            f"a gallery holds vectors, which {type(last).__name__} does not give; use "
            "Reidentifier, XQDA, GMML, SetClassifier, CDL, GDA or GGDA"
        )
    check_is_fitted(last)
    return last


def _as_names(names: Iterable[Any]) -> list[str]:
    if isinstance(names, str | os.PathLike):
        raise ValueError("expected several names but got one; put it in a list")
    return [file_name(name) if isinstance(name, os.PathLike) else str(name) for name in names]


class Gallery:
    """Named items, searched exactly under a model's distance.

    Parameters
    ----------
    model : a fitted estimator, or a pipeline that ends in one
        The gallery keeps its own copy, so fitting it again changes nothing here.
    path : a folder, or None to stay in memory
        It is created, or opened if it is this model's gallery. Every change is stored at once.
    """

    def __init__(self, model: Any, path: FilePath | None = None) -> None:
        signs, tree = _last_step(model)._signs(), to_tree(model)
        if path is None:
            self._start(model, core.checksum(tree), core.Gallery(signs))
        else:
            folder = core.GalleryFolder(path, tree, signs)
            self._start(model, folder.model_checksum, folder)

    def _start(self, model: Any, checksum: str, store: core.Gallery | core.GalleryFolder) -> None:
        self.model = from_tree(to_tree(model))
        self._checksum, self._store = checksum, store
        self._items = store.snapshot()
        self._writing = threading.Lock()

    @classmethod
    def open(cls, path: FilePath) -> Self:
        """A stored gallery, with the model that it holds."""
        folder = core.GalleryFolder(path)
        model, checksum = load_with_checksum(folder.model_path)
        if checksum != folder.model_checksum:
            raise ValueError(f"{folder.model_path}: is not the model of this gallery; put it back")
        gallery = cls.__new__(cls)
        gallery._start(model, checksum, folder)
        return gallery

    def save(self, path: FilePath) -> None:
        """Stores a copy, in place of the items of any gallery of this model that is there."""
        core.GalleryFolder(path, to_tree(self.model), self._items.signs).assign(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"Gallery({len(self)} items of {self.dimension} dimensions)"

    @property
    def dimension(self) -> int:
        return len(self._items.signs)

    @property
    def names(self) -> list[str]:
        return self._items.names(np.arange(len(self)))

    def vectors(self, start: int = 0, stop: int | None = None) -> Array:
        """Contiguous float32 rows in the order of ``names``, for ``faiss.IndexFlatL2``."""
        if (self._items.signs < 0).any():
            raise ValueError("this metric is indefinite, so not Euclidean; use XQDA's 'eigen'")
        return self._items.vectors(np.arange(*slice(start, stop).indices(len(self))))

    def transform(self, items: Any) -> Array:
        """The vectors that the gallery would hold for these items."""
        last = _last_step(self.model)
        for _, step in getattr(self.model, "steps", [])[:-1]:
            items = items if step in (None, "passthrough") else step.transform(items)
        return np.asarray(last._vectors(items))

    def _change(self, change: Callable[[], int]) -> int:
        with self._writing:
            count = change()
            self._items = self._store.snapshot()
        return count

    def add(self, items: Any, names: Iterable[Any] | None = None) -> int:
        """Adds what the model takes, and returns the number of new or changed items.

        An item replaces one of the same name. Without names, the items are files: they go by their
        absolute paths, unchanged ones are not read again, and every 1024 are stored as they finish.
        """
        if names is not None:
            return self.add_vectors(self.transform(items), names, self.model)
        if isinstance(items, str | os.PathLike):
            raise ValueError("expected several files but got one; put it in a list")
        added, files = 0, iter(items)
        while part := list(islice(files, FILES_PER_COMMIT)):
            added += self._add_files(part)
        return added

    def _add_files(
        self, files: list[Any], select: Callable[[list[str]], Sequence[str]] = list
    ) -> int:
        if not all(isinstance(file, str | os.PathLike) for file in files):
            raise ValueError("items that are not files need names; pass `names`")
        stamps = {name: _file_stamp(name) for name in map(file_name, files)}
        names = list(stamps)
        missing = self._items.missing(names, np.array(list(stamps.values()), np.int64))
        if not (names := list(select([names[position] for position in missing]))):
            return 0
        vectors, versions = self.transform(names), np.array([stamps[name] for name in names])
        return self._change(lambda: self._store.add(vectors, names, versions))

    def add_vectors(self, vectors: ArrayLike, names: Iterable[Any], model: Any) -> int:
        """Adds vectors that were computed elsewhere by `model`, which must be the gallery's."""
        if model is not self.model and core.checksum(to_tree(model)) not in (
            self._checksum,
            core.checksum(to_tree(self.model)),
        ):
            raise ValueError(
                "these vectors are from another model; compute them with gallery.model"
            )
        table, texts = as_table(vectors, "vectors"), _as_names(names)
        return self._change(lambda: self._store.add(table, texts, NO_LABELS))

    def remove(self, names: Iterable[Any]) -> int:
        """Deletes items by name, or files by their ``Path``. Returns how many were present."""
        texts = _as_names(names)
        return self._change(lambda: self._store.remove(texts))

    def search(self, queries: Any, top: int = 10, rerank: bool = False) -> Matches:
        """The nearest items. With `rerank`, each query is re-ranked among its 300 nearest."""
        return self.search_vectors(self.transform(queries), top, rerank)

    def search_vectors(self, vectors: ArrayLike, top: int = 10, rerank: bool = False) -> Matches:
        """The same for vectors from ``transform``."""
        items = self._items
        reranking = core.RerankOptions() if rerank else None
        found = items.search(as_table(vectors, "queries"), top, reranking)
        return Matches([items.names(row) for row in found.items], found.distances, found.items)
