"""Give a model the reader's input and outputs."""

import torch
from torch import Tensor, nn

from inference.reader import MARKS, STANCES
from training.baselines.layers import SIZE, Text
from training.baselines.segments import closest_sentences, gathered, sides

_CERTAIN = 20.0


class BaselineReader(nn.Module):
    """`rarity` is each token's IDF. With `filter_sentences` 0, the whole premise is read."""

    rarity: Tensor

    def __init__(
        self, model: nn.Module, word_vectors: Tensor, rarity: Tensor, filter_sentences: int
    ) -> None:
        super().__init__()
        # Frozen, and under its published name, so that the bundle needn't hold it.
        table = nn.Embedding.from_pretrained(word_vectors)  # type: ignore[no-untyped-call]
        self.embeddings = nn.ModuleDict({"word_embeddings": table})
        self.project = nn.Sequential(nn.Linear(word_vectors.shape[1], SIZE), nn.LayerNorm(SIZE))
        self.model, self._filter_sentences = model, filter_sentences
        self.register_buffer("rarity", rarity)

    def forward(self, token_ids: Tensor) -> tuple[Tensor, Tensor]:
        """It never says "depends", marks no words, and is silent on direction and relevance."""
        log_odds = self.log_odds(token_ids)
        zero = torch.zeros_like(log_odds)
        stances = {"yes": log_odds / 2, "depends": zero - _CERTAIN, "no": -log_odds / 2}
        whole = torch.stack([*(stances[name] for name in STANCES), zero, zero], -1)
        unmarked = torch.tensor([_CERTAIN * (mark == "none") for mark in MARKS] + [0.0])
        return whole, torch.zeros_like(token_ids).float()[..., None] + unmarked

    def log_odds(self, token_ids: Tensor) -> Tensor:
        premise, claim = sides(token_ids)
        if self._filter_sentences:
            rarity = self.rarity[token_ids]
            premise = closest_sentences(token_ids, rarity, premise, claim, self._filter_sentences)
        scores: Tensor = self.model(self._text(token_ids, premise), self._text(token_ids, claim))
        return scores[:, 0]

    def round_as_stored(self) -> None:
        """Statistics are stored in half precision too, not only the trained weights."""
        self.project.half().float()
        self.model.half().float()
        self.rarity = self.rarity.half().float()

    def _text(self, token_ids: Tensor, wanted: Tensor) -> Text:
        own, present = gathered(token_ids, wanted)
        return Text(own, self.project(self.embeddings["word_embeddings"](own)), present)
