"""Tune the search encoder on questions, and export its delta."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from sentence_transformers import SentenceTransformer
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from index.law import Law
from index.passage import Passage, passages_in_force
from inference.bundle import ModelEntry
from training.export import export, round_trained
from training.lora import adapt
from training.minilm import MINILM, BertStack
from training.questions import Labelled

_RANK = 32
_SCALE = 20.0
# Each question also competes with "no article", held at this cosine.
_UNCOVERED_COSINE = 0.3
_QUESTIONS_A_PASSAGE = 3
_RIVALS = 3
_QUESTIONS_A_BATCH = 80
_TRAINING_TOKENS = 144


class EncoderGraph(BertStack):
    def forward(self, token_ids: Tensor) -> Tensor:
        return functional.normalize(self.hidden_states(token_ids)[-1].mean(1), dim=-1)


class RetrieverTrainer:
    """A batch holds clusters of look-alike passages, which are each other's hard negatives.

    Stored vectors only pick the clusters. As negatives they would be beaten by drifting away.
    """

    def __init__(
        self, rows: Sequence[Labelled], laws: Mapping[str, Law], start: Path | None
    ) -> None:
        torch.manual_seed(0)
        self._random = random.Random(0)
        self.model = SentenceTransformer(MINILM.repository, revision=MINILM.revision)
        self.model.max_seq_length = _TRAINING_TOKENS
        self._bert: Any = self.model[0].auto_model.requires_grad_(False)
        adapt(self._bert.encoder, _RANK)
        if start:
            self._bert.load_state_dict(load_file(start), strict=False)
        self.model.to(self.model.device).eval()
        self._rows = rows
        self.passages = [p for law in laws.values() for p in passages_in_force(law)]
        self._texts = [passage.search_text for passage in self.passages]
        numbers = {passage.key: i for i, passage in enumerate(self.passages)}
        self._gold = [
            [numbers[Passage(laws[row.law], *found).key] for found in row.paragraphs(laws[row.law])]
            for row in rows
        ]
        self._stored = torch.zeros(len(self.passages), self._bert.config.hidden_size)

    def embed(self, texts: Sequence[str]) -> Tensor:
        order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
        size = 8 if len(texts) < _QUESTIONS_A_BATCH else 16
        vectors = []
        for start in range(0, len(order), size):
            features = self.model.preprocess([texts[i] for i in order[start : start + size]])
            features = {
                k: v.to(self.model.device) if torch.is_tensor(v) else v for k, v in features.items()
            }
            vectors.append(self.model(features)["sentence_embedding"].cpu())
        return torch.cat(vectors)[torch.tensor(order).argsort()]

    def epochs(self, count: int, rate: float) -> Iterator[int]:
        trained = [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        optimiser = torch.optim.AdamW(trained, rate, betas=(0.9, 0.98), weight_decay=0.01)
        for epoch in range(count):
            batches = self._batches()
            for step, batch in enumerate(tqdm(batches, f"Epoch {epoch + 1}", mininterval=10)):
                done = (epoch + (step + 0.5) / len(batches)) / count
                optimiser.param_groups[0]["lr"] = rate * min(done / 0.05, 1.02 - done)
                optimiser.zero_grad()
                self._loss(batch).backward()  # type: ignore[no-untyped-call]
                nn.utils.clip_grad_norm_(trained, 1)
                optimiser.step()
            yield epoch + 1

    def export(self, folder: Path) -> None:
        round_trained(self.model)
        example = {"token_ids": torch.tensor([[101, 7, 8, 102]], device=self.model.device)}
        export(
            EncoderGraph(self._bert),
            example,
            ["vector"],
            folder,
            "encoder",
            ModelEntry(base=MINILM),
        )

    def _batches(self) -> list[list[int]]:
        by_passage: dict[int, list[int]] = defaultdict(list)
        for row in self._random.sample(range(len(self._rows)), len(self._rows)):
            by_passage[self._gold[row][0] if self._gold[row] else -1].append(row)
        size = _QUESTIONS_A_PASSAGE
        waiting = {
            passage: [rows[i : i + size] for i in range(0, len(rows), size)]
            for passage, rows in by_passage.items()
        }
        turns = [passage for passage, groups in waiting.items() for _ in groups]
        clusters = []
        for passage in self._random.sample(turns, len(turns)):
            if waiting[passage]:
                rivals = [other for other in self._nearest(passage) if waiting.get(other)]
                chosen = self._random.sample(rivals, min(_RIVALS, len(rivals)))
                clusters.append([row for own in (passage, *chosen) for row in waiting[own].pop()])
        rows = [row for cluster in self._random.sample(clusters, len(clusters)) for row in cluster]
        return [rows[i : i + _QUESTIONS_A_BATCH] for i in range(0, len(rows), _QUESTIONS_A_BATCH)]

    def _nearest(self, passage: int) -> list[int]:
        """By meaning; before any vector is stored, by place in the law."""
        distances = (torch.arange(len(self._stored)) - passage).abs()
        likeness = self._stored @ self._stored[passage] - 1e-6 * distances
        nearest: list[int] = likeness.topk(min(14, len(likeness))).indices.tolist()
        return [other for other in nearest if other != passage >= 0]

    def _loss(self, batch: list[int]) -> Tensor:
        golds = [self._gold[row] for row in batch]
        columns = sorted({gold[0] for gold in golds if gold}) or [0]
        passages = self.embed([self._texts[i] for i in columns])
        self._stored[columns] = passages.detach()
        cosines = self.embed([self._rows[row].text for row in batch]) @ passages.T
        # Another law may say the same thing, so only a question's own law competes.
        excluded = [
            [i in gold[1:] or self.passages[i].law.id != self._rows[row].law for i in columns]
            for row, gold in zip(batch, golds, strict=True)
        ]
        cosines = cosines.masked_fill(torch.tensor(excluded), -1)
        logits = _SCALE * functional.pad(cosines, (0, 1), value=_UNCOVERED_COSINE)
        targets = [columns.index(gold[0]) if gold else len(columns) for gold in golds]
        return functional.cross_entropy(logits, torch.tensor(targets))
