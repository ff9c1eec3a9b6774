"""Tune the reader's adapters and heads over cached activations, with checkpoints."""

import logging
import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from inference.bundle import ModelEntry
from inference.reader import STANCES
from training.activations import Activations
from training.export import export, round_trained
from training.reader_examples import IGNORED, Example
from training.reader_model import (
    DEBERTA,
    FROZEN_LAYERS,
    KEPT_LAYERS,
    ReaderModel,
    pooled,
    pretrained_reader,
)

log = logging.getLogger(__name__)

_BATCH = 8
_ADAPTER_RATE, _HEAD_RATE = 1e-3, 3e-4
_WARMING_EXAMPLES = 640
_CHECKPOINT_STEPS = 40


def train_reader(examples: Sequence[Example], folder: Path, work: Path, epochs: int) -> ReaderModel:
    torch.manual_seed(0)
    model, cache = pretrained_reader(), Activations(work)
    examples = random.Random(0).sample(examples, len(examples))
    pairs = [example.token_ids for example in examples]
    model.smooth(pairs[:12])
    cache.fill(model, pairs)
    trained = {name: value for name, value in model.named_parameters() if value.requires_grad}
    groups = [
        [v for name, v in trained.items() if ("head" in name) == head] for head in (False, True)
    ]
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], betas=(0.9, 0.98))
    batches = [batch for epoch in range(epochs) for batch in _batches(examples, epoch)]
    checkpoint, first = work / f"reader-{len(examples)}-{epochs}.pt", 0
    if checkpoint.exists():
        first, values, state = torch.load(checkpoint)
        model.load_state_dict(values, strict=False)
        optimiser.load_state_dict(state)
    else:
        _warm_heads(model, cache, examples[:_WARMING_EXAMPLES], groups[1])
    recent: list[Tensor] = []
    for step in tqdm(range(first, len(batches)), "Training", mininterval=30):
        factor = min((step + 1) / 20, 1.02 - step / len(batches))
        for group, rate in zip(optimiser.param_groups, (_ADAPTER_RATE, _HEAD_RATE), strict=True):
            group["lr"] = rate * factor
        optimiser.zero_grad()
        losses = _losses(model, _top_layers(model, cache, batches[step]), batches[step])
        losses.sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(trained.values(), 1)
        optimiser.step()
        recent.append(losses.detach())
        if (step + 1) % _CHECKPOINT_STEPS == 0:
            means = torch.stack(recent).mean(0).tolist()
            log.info(
                "step %d: stance %.2f, direction %.2f, marks %.2f, relevance %.2f", step + 1, *means
            )
            recent.clear()
            torch.save((step + 1, trained, optimiser.state_dict()), checkpoint.with_suffix(".tmp"))
            checkpoint.with_suffix(".tmp").replace(checkpoint)
    export_reader(model, pairs[0], folder)
    return model


def export_reader(model: ReaderModel, token_ids: list[int], folder: Path) -> None:
    round_trained(model)
    entry = ModelEntry(base=DEBERTA, quantise=True)
    export(
        model,
        {"token_ids": torch.tensor([token_ids])},
        ["whole", "tokens"],
        folder,
        "reader",
        entry,
    )


def _batches(examples: Sequence[Example], seed: int) -> list[list[Example]]:
    """Of like lengths, since padding costs as much as text."""
    shuffler = random.Random(seed)
    ordered = sorted(examples, key=lambda example: len(example.token_ids) + shuffler.uniform(0, 5))
    batches = [ordered[i : i + _BATCH] for i in range(0, len(ordered), _BATCH)]
    return shuffler.sample(batches, len(batches))


def _token_ids(batch: Sequence[Example]) -> Tensor:
    return pad_sequence([torch.tensor(example.token_ids) for example in batch], batch_first=True)


def _top_layers(model: ReaderModel, cache: Activations, batch: Sequence[Example]) -> Tensor:
    hidden = pad_sequence([cache[example.token_ids] for example in batch], batch_first=True)
    mask = (_token_ids(batch) == 0)[:, None, None] * -1e4
    return model.layers(hidden, range(FROZEN_LAYERS, KEPT_LAYERS), mask)


def _warm_heads(
    model: ReaderModel, cache: Activations, examples: Sequence[Example], heads: list[nn.Parameter]
) -> None:
    """Fit the new heads first: random ones would wreck the features that they are to read."""
    with torch.no_grad():
        batches = [(_top_layers(model, cache, batch), batch) for batch in _batches(examples, 0)]
        for head in heads:
            head.zero_()
    optimiser = torch.optim.AdamW(heads, 3e-4, weight_decay=0.1)
    for hidden, batch in batches * 6:
        optimiser.zero_grad()
        _losses(model, hidden, batch).sum().backward()  # type: ignore[no-untyped-call]
        optimiser.step()


def _losses(model: ReaderModel, hidden: Tensor, batch: Sequence[Example]) -> Tensor:
    whole, tokens = model.whole_head(pooled(hidden, _token_ids(batch))), model.token_head(hidden)
    direction = functional.pad(whole[:, len(STANCES), None], (1, 0))
    marks = pad_sequence(
        [torch.tensor(e.marks) for e in batch], batch_first=True, padding_value=IGNORED
    )
    relevance = [
        (whole[i, -1] + tokens[i, positions, -1].mean(), float(label))
        for i, example in enumerate(batch)
        for positions, label in example.relevant
    ]
    return torch.stack(
        [
            _mean_loss(whole[:, : len(STANCES)], torch.tensor([e.stance for e in batch])),
            0.5 * _mean_loss(direction, torch.tensor([e.direction for e in batch])),
            _mean_loss(tokens[..., :-1].flatten(0, 1), marks.flatten()),
            functional.binary_cross_entropy_with_logits(
                torch.stack([logit for logit, _ in relevance]),
                torch.tensor([y for _, y in relevance]),
            ),
        ]
    )


def _mean_loss(logits: Tensor, labels: Tensor) -> Tensor:
    total = functional.cross_entropy(logits, labels, ignore_index=IGNORED, reduction="sum")
    return total / (labels != IGNORED).sum().clamp(min=1)
