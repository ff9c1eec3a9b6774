"""The passages' vectors, in parts. A large part is searched by codes of a quarter of its size."""

from collections.abc import Sequence
from typing import NamedTuple

import faiss
import numpy as np
from numpy.typing import NDArray

from index.nearest import Nearest
from index.ngrams import Positions
from inference.device import chosen_device
from inference.runtime import Floats

APPROXIMATE_FROM = 10_000


class Part(NamedTuple):
    """`positions` places each row among all the passages, with -1 for those left out."""

    vectors: Floats
    codes: NDArray[np.uint8]
    positions: Positions


def codes_for(vectors: Floats) -> NDArray[np.uint8]:
    """A FAISS index of one byte a number, as bytes. Few vectors need none."""
    if len(vectors) < APPROXIMATE_FROM:
        return np.zeros(0, np.uint8)
    index = faiss.index_factory(vectors.shape[1], "SQ8", faiss.METRIC_INNER_PRODUCT)
    index.train(vectors)
    index.add(vectors)
    codes: NDArray[np.uint8] = faiss.serialize_index(index)
    return codes


class Vectors:
    def __init__(self, parts: Sequence[Part], size: int) -> None:
        self._parts = parts
        self._part_of, self._row_of = np.full((2, size), -1)
        self._coded: list[tuple[faiss.Index, Positions]] = []
        exact = np.zeros(size, bool)
        for number, part in enumerate(parts):
            rows = np.flatnonzero(part.positions >= 0)
            self._part_of[part.positions[rows]], self._row_of[part.positions[rows]] = number, rows
            # A GPU goes through every vector faster than a CPU goes through the codes.
            if len(part.codes) and not chosen_device().on_gpu:
                mapped = faiss.ZeroCopyIOReader(faiss.swig_ptr(part.codes), len(part.codes))
                self._coded.append((faiss.read_index(mapped), part.positions))
            else:
                exact[part.positions[rows]] = True
        self._exact = np.flatnonzero(exact)
        self._flat = Nearest(self._at(self._exact)) if exact.any() else None

    def nearest(self, vector: Floats, count: int, allowed: NDArray[np.bool_]) -> Positions:
        """The best that the codes find are put in order by their whole vectors."""
        found = [np.zeros(0, np.int64)]
        if self._flat and (wanted := allowed[self._exact]).any():
            found.append(self._exact[self._flat.search(vector, count, wanted)])
        for index, positions in self._coded:
            if (wanted := allowed[positions] & (positions >= 0)).any():
                bitmap = np.packbits(wanted, bitorder="little")
                within = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bitmap))
                _, (rows,) = index.search(vector[None], count, params=within)
                found.append(positions[rows[rows >= 0]])
        every = np.concatenate(found)
        best: Positions = every[np.argsort(-self.cosines(vector, every), kind="stable")[:count]]
        return best

    def cosines(self, vector: Floats, positions: Positions) -> Floats:
        # A matrix product would wake BLAS's threads, which then spin against FAISS's and ONNX's.
        cosines: Floats = np.vecdot(self._at(positions), vector)
        return cosines

    def _at(self, positions: Positions) -> Floats:
        vectors = np.empty((len(positions), self._parts[0].vectors.shape[1]), np.float32)
        for number, part in enumerate(self._parts):
            own = self._part_of[positions] == number
            vectors[own] = part.vectors[self._row_of[positions[own]]]
        return vectors
