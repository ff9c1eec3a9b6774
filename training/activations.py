"""The frozen layers' output for each training pair, computed once and kept on disk."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from inference.bundle import MANIFEST, ModelEntry, open_bundle
from inference.runtime import load_model
from training.export import export
from training.reader_model import DEBERTA, FROZEN_LAYERS, FrozenLayers, ReaderModel


class Activations:
    def __init__(self, work: Path) -> None:
        self._folder = work / f"activations-{DEBERTA.revision[:8]}-{FROZEN_LAYERS}"

    def __getitem__(self, token_ids: list[int]) -> Tensor:
        return torch.from_numpy(np.load(self._path(token_ids))).float()

    def fill(self, model: ReaderModel, pairs: Sequence[list[int]]) -> None:
        """Quantised, as when serving: that is faster, and the adapters learn the rounding."""
        graph = self._folder / "frozen"
        if not (graph / MANIFEST).exists():
            graph.mkdir(parents=True, exist_ok=True)
            example = {"token_ids": torch.tensor([pairs[0]])}
            entry = ModelEntry(base=DEBERTA, quantise=True)
            export(FrozenLayers(model), example, ["hidden"], graph, "reader", entry)
        frozen = load_model(open_bundle(graph), "reader")
        missing = [token_ids for token_ids in pairs if not self._path(token_ids).exists()]
        for token_ids in tqdm(missing, "Caching activations", mininterval=10):
            staged = self._folder / "staged.npy"
            np.save(staged, frozen.run(token_ids=[token_ids])[0][0].astype(np.float16))
            staged.replace(self._path(token_ids))

    def _path(self, token_ids: list[int]) -> Path:
        return self._folder / f"{hashlib.sha256(repr(token_ids).encode()).hexdigest()[:20]}.npy"
