"""Train a baseline, and write it into a bundle as its reader."""

import logging
import random
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from inference.bundle import ModelEntry
from inference.calibration import Gate
from inference.errors import LawbotError
from inference.runtime import download
from training.baselines.models import MODELS
from training.baselines.pairs import TextPair, minilm_tokenizer
from training.baselines.reader import BaselineReader
from training.bundles import update_manifest
from training.export import export
from training.minilm import MINILM

log = logging.getLogger(__name__)

_BATCH = 32
_RATE = 3e-3


def train_baseline(
    name: str, pairs: Sequence[TextPair], folder: Path, epochs: int, filter_sentences: int = 0
) -> BaselineReader:
    if name not in MODELS:
        raise LawbotError(f"There is no baseline {name}. Choose from: {', '.join(MODELS)}.")
    if {pair.answer for pair in pairs} != {"yes", "no"}:
        raise LawbotError("Training needs labelled pairs with articles, both yes and no.")
    tokenizer = minilm_tokenizer()
    inputs = [torch.tensor(tokenizer.encode(pair.premise, pair.claim).ids) for pair in pairs]
    with safe_open(download(MINILM, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("embeddings.word_embeddings.weight")
    torch.manual_seed(0)
    reader = BaselineReader(MODELS[name](), table, _rarity(inputs, len(table)), filter_sentences)
    _fit(reader, inputs, torch.tensor([float(pair.answer == "yes") for pair in pairs]), epochs)
    reader.round_as_stored()
    example = {"token_ids": inputs[0][None]}
    export(reader, example, ["whole", "tokens"], folder, "reader", ModelEntry(base=MINILM))
    # A baseline only leans: it is wrong far too often to state anything.
    closed = dict.fromkeys(("lean", "verdict", "quote", "depends"), Gate())
    update_manifest(folder, None, direction=1e9, **closed)
    return reader


def _rarity(inputs: Sequence[Tensor], vocabulary: int) -> Tensor:
    found_in = torch.cat([torch.unique(ids) for ids in inputs]).bincount(minlength=vocabulary)
    return ((1 + len(inputs)) / (1 + found_in)).log()


def _fit(reader: BaselineReader, inputs: Sequence[Tensor], answers: Tensor, epochs: int) -> None:
    # Like lengths go together to save padding, in even batches: batch norm needs two rows.
    by_length = torch.tensor([len(ids) for ids in inputs]).argsort(stable=True)
    batches = list(by_length.tensor_split(max(1, len(inputs) // _BATCH)))
    optimiser = torch.optim.AdamW([p for p in reader.parameters() if p.requires_grad], _RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, epochs * len(batches))
    chooser = random.Random(0)
    for epoch in range(1, epochs + 1):
        chooser.shuffle(batches)
        losses = []
        for batch in batches:
            token_ids = pad_sequence([inputs[row] for row in batch.tolist()], batch_first=True)
            loss = binary_cross_entropy_with_logits(reader.log_odds(token_ids), answers[batch])
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(reader.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        log.info("Epoch %d of %d: loss %.3f", epoch, epochs, sum(losses) / len(losses))
