"""The vectors nearest to a query, among those allowed."""

import threading

import faiss
import numpy as np
from numpy.typing import NDArray

from inference.device import chosen_device, no_gpu
from inference.runtime import Floats

# The most that FAISS finds at once on a GPU.
_GPU_NEIGHBOURS = 2048


class Nearest:
    def __init__(self, vectors: Floats) -> None:
        self._index = faiss.IndexFlatIP(vectors.shape[1])
        self._index.add(vectors)
        self._on_gpu = _gpu_copy(self._index) if chosen_device().on_gpu else None
        self._gpu_lock = threading.Lock()

    def search(self, vector: Floats, count: int, allowed: NDArray[np.bool_]) -> NDArray[np.int64]:
        found: NDArray[np.int64]
        if self._on_gpu is not None:
            # A GPU index takes no filter, so it finds more than are needed.
            with self._gpu_lock:
                _, (found,) = self._on_gpu.search(vector[None], _GPU_NEIGHBOURS)
            found = found[(found >= 0) & allowed[found]]
            if len(found) >= min(count, int(allowed.sum())):
                return found[:count]
        bitmap = np.packbits(allowed, bitorder="little")
        within = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bitmap))
        _, (found,) = self._index.search(vector[None], count, params=within)
        return found[found >= 0]


def _gpu_copy(index: faiss.Index) -> faiss.Index:
    if not faiss.get_num_gpus():
        raise no_gpu("FAISS finds none: it needs faiss-gpu, a GPU and its driver")
    return faiss.index_cpu_to_gpus_list(index, gpus=[0])
