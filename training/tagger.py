"""The multilayer BiLSTM-MLP-CRF (Nguyen 2018, section 3.3.4), fed by a frozen encoder."""

import copy
import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF
from transformers import AutoModel

from inference.bundle import ModelEntry
from inference.runtime import download, load_tokenizer
from inference.spans import LAYERS, Span, spans_to_tags, tags_to_spans, word_ranges
from inference.tagger import word_windows
from training.export import export, round_trained
from training.minilm import MINILM, BertStack
from training.spans import Sentence, labelled_sentences, strict_f1

log = logging.getLogger(__name__)

_ENCODER_LAYERS = 3
_HIDDEN = 128
_BATCH = 16
_FORBIDDEN = -1000.0


class TaggerModel(BertStack):
    """One BiLSTM reads the sentence; each layer's MLP also sees the scores of the layers below."""

    def __init__(self, bert: Any) -> None:
        super().__init__(bert.requires_grad_(False))
        self.narrow = nn.Linear(2 * bert.config.hidden_size, 192)
        self.lstm = nn.LSTM(192, _HIDDEN, 2, batch_first=True, bidirectional=True, dropout=0.25)
        self.mlps = nn.ModuleList(
            nn.Sequential(
                nn.Linear(2 * _HIDDEN + sum(map(len, LAYERS[:depth])), _HIDDEN),
                nn.Tanh(),
                nn.Linear(_HIDDEN, len(tags)),
            )
            for depth, tags in enumerate(LAYERS)
        )
        self.crfs: Any = nn.ModuleList(CRF(len(tags), batch_first=True) for tags in LAYERS)
        self.forbid_impossible()

    def forbid_impossible(self) -> None:
        for depth, (tags, crf) in enumerate(zip(LAYERS, self.crfs, strict=True)):
            for after, tag in enumerate(tags):
                if tag.startswith("I"):
                    crf.start_transitions.data[after] = _FORBIDDEN
                    # In layer 2, I-E after O continues a broken span.
                    others = [i for i, t in enumerate(tags) if t[2:] != tag[2:] and depth != 1]
                    crf.transitions.data[others, after] = _FORBIDDEN

    def features(self, token_ids: Tensor, word_starts: Tensor) -> Tensor:
        states = self.hidden_states(token_ids, _ENCODER_LAYERS)
        return torch.cat([states[0], states[-1]], -1).index_select(1, word_starts)

    def scores(self, features: Tensor) -> list[Tensor]:
        hidden, _ = self.lstm(self.narrow(functional.dropout(features, 0.3, self.training)))
        hidden = functional.dropout(hidden, 0.25, self.training)
        scores: list[Tensor] = []
        for mlp in self.mlps:
            scores.append(mlp(torch.cat([hidden, *scores], -1)))
        return scores

    def forward(self, token_ids: Tensor, word_starts: Tensor) -> tuple[Tensor, Tensor]:
        """pytorch-crf's decoding doesn't export, so give the scores that it would decode."""
        widest = max(map(len, LAYERS))
        scores, transitions = [], []
        layers = zip(
            LAYERS, self.scores(self.features(token_ids, word_starts)), self.crfs, strict=True
        )
        for tags, (emitted,), crf in layers:
            first, last = (word_starts == word_starts[end] for end in (0, -1))
            ends = first[:, None] * crf.start_transitions + last[:, None] * crf.end_transitions
            spare = widest - len(tags)
            scores.append(functional.pad(emitted + ends, (0, spare), value=100 * _FORBIDDEN))
            transitions.append(functional.pad(crf.transitions, (0, spare, 0, spare)))
        return torch.stack(scores, 1), torch.stack(transitions)

    @torch.no_grad()
    def sentence_features(self, tokenizer: Tokenizer, text: str) -> Tensor:
        windows = word_windows(tokenizer, text)
        return torch.cat(
            [self.features(torch.tensor([ids]), torch.tensor(at))[0] for ids, at in windows]
        )

    @torch.no_grad()
    def decode(self, features: Tensor) -> list[list[str]]:
        layers = zip(LAYERS, self.scores(features[None]), self.crfs, strict=True)
        return [[tags[tag] for tag in crf.decode(scores)[0]] for tags, scores, crf in layers]


@dataclass(frozen=True)
class _Example:
    sentence: Sentence
    features: Tensor
    tags: Tensor


def pretrained_tagger() -> tuple[TaggerModel, Tokenizer]:
    bert = AutoModel.from_pretrained(MINILM.repository, revision=MINILM.revision)
    return TaggerModel(bert).eval(), load_tokenizer(download(MINILM, "tokenizer.json"))


def train_tagger(
    folder: Path, epochs: int, sentences: Sequence[Sentence] | None = None
) -> TaggerModel:
    torch.manual_seed(0)
    shuffler = random.Random(0)
    model, tokenizer = pretrained_tagger()
    sentences = labelled_sentences() if sentences is None else sentences
    train, development = (
        [_example(model, tokenizer, s) for s in sentences if s.split == split]
        for split in ("train", "development")
    )
    optimiser = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad])
    steps = epochs * (len(train) // _BATCH + 1) + 2
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
    best = (-1.0, model.state_dict())
    for epoch in range(epochs):
        model.train()
        train.sort(key=lambda example: len(example.tags) * shuffler.uniform(0.9, 1.1))
        batches = [train[i : i + _BATCH] for i in range(0, len(train), _BATCH)]
        for batch in shuffler.sample(batches, len(batches)):
            optimiser.zero_grad()
            _loss(model, batch).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(model.parameters(), 5)
            optimiser.step()
            schedule.step()
        model.forbid_impossible()
        if 2 * (epoch + 1) > epochs:
            score = _score(model.eval(), development)
            log.info("epoch %d: development F1 %.1f", epoch + 1, score)
            if score >= best[0]:
                best = (score, copy.deepcopy(model.state_dict()))
    model.load_state_dict(best[1])
    round_trained(model)
    example = {
        "token_ids": torch.tensor([[101, 7, 8, 9, 102]]),
        "word_starts": torch.tensor([1, 3]),
    }
    export(model, example, ["scores", "transitions"], folder, "tagger", ModelEntry(base=MINILM))
    return model


def _example(model: TaggerModel, tokenizer: Tokenizer, sentence: Sentence) -> _Example:
    layers = zip(LAYERS, spans_to_tags(word_ranges(sentence.text), sentence.spans), strict=True)
    tags = torch.tensor([[names.index(tag) for tag in layer] for names, layer in layers])
    return _Example(sentence, model.sentence_features(tokenizer, sentence.text), tags.T)


def _loss(model: TaggerModel, batch: list[_Example]) -> Tensor:
    features = pad_sequence([example.features for example in batch], batch_first=True)
    tags = pad_sequence([example.tags for example in batch], batch_first=True, padding_value=-1)
    mask = tags[..., 0] >= 0
    likelihoods = [
        crf(scores, tags[..., depth].clamp(min=0), mask, "mean")
        for depth, (scores, crf) in enumerate(zip(model.scores(features), model.crfs, strict=True))
    ]
    return -torch.stack(likelihoods).sum()


def _score(model: TaggerModel, examples: list[_Example]) -> float:
    found: list[tuple[Span, ...]] = [
        tags_to_spans(word_ranges(example.sentence.text), model.decode(example.features))
        for example in examples
    ]
    return strict_f1([example.sentence.spans for example in examples], found)
