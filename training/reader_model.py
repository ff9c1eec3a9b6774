"""The reader: a pretrained inference model, cut short, with adapters on top and new heads."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel

from inference.bundle import Base
from inference.reader import MARKS, MAX_TOKENS, STANCES
from training import deberta
from training.lora import AdaptedLinear, adapt

DEBERTA = Base(
    repository="MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    revision="b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
)
# Linear probes find the verdict forming in layers 15 to 20 of 24, and gaining nothing after.
FROZEN_LAYERS = 14
KEPT_LAYERS = 20
_RANK = 16
_SEPARATOR = 2


class ReaderModel(nn.Module):
    buckets: Tensor

    def __init__(self, base: Any) -> None:
        super().__init__()
        self.deberta = base.requires_grad_(False)
        base.encoder.layer = base.encoder.layer[:KEPT_LAYERS]
        adapt(base.encoder.layer[:FROZEN_LAYERS], 0)
        adapt(base.encoder.layer[FROZEN_LAYERS:], _RANK)
        self.register_buffer("buckets", deberta.distance_buckets(base))
        size = base.config.hidden_size
        # The stances, then the direction, then the premise's relevance.
        self.whole_head = nn.Linear(2 * size, len(STANCES) + 2)
        # The marks, then the token's relevance.
        self.token_head = nn.Linear(size, len(MARKS) + 1)
        self._tables: dict[int, tuple[Tensor, Tensor]] = {}

    def forward(self, token_ids: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.layers(deberta.embed(self.deberta, token_ids), range(KEPT_LAYERS))
        return self.whole_head(pooled(hidden, token_ids)), self.token_head(hidden)

    def layers(self, hidden: Tensor, depths: range, mask: Tensor | None = None) -> Tensor:
        length = hidden.shape[1]
        rows = self.buckets[MAX_TOKENS - length : MAX_TOKENS + length]
        for depth in depths:
            layer = self.deberta.encoder.layer[depth]
            if depth not in self._tables or torch.onnx.is_in_onnx_export():
                self._tables[depth] = deberta.position_tables(self.deberta, layer)
            hidden = deberta.run_layer(layer, hidden, self._tables[depth], rows, mask)
        return hidden

    @torch.no_grad()
    def smooth(self, samples: Sequence[list[int]]) -> None:
        """Measure the inputs of the layers that will be quantised, to even out their channels."""
        sizes: dict[AdaptedLinear, Tensor] = {}

        def measure(linear: Any, inputs: tuple[Tensor]) -> None:
            size = inputs[0][0].abs()
            sizes[linear] = (size / size.amax(-1, keepdim=True)).pow(4).mean(0) + sizes.get(
                linear, 0
            )

        linears = [m for m in self.modules() if isinstance(m, AdaptedLinear)]
        hooks = [
            m.register_forward_pre_hook(measure)
            for m in linears
            if len(m.weight) >= len(m.weight.T)
        ]
        for token_ids in samples:
            self(torch.tensor([token_ids]))
        for hook in hooks:
            hook.remove()
        for linear, total in sizes.items():
            typical = (total / len(samples)) ** 0.25
            ratio = typical.clamp(min=typical.median()) / linear.weight.abs().amax(0).clamp(
                min=1e-3
            )
            linear.smoothing = ratio.sqrt()


class FrozenLayers(nn.Module):
    """The part whose output is computed once, in ONNX, and cached for training."""

    def __init__(self, reader: ReaderModel) -> None:
        super().__init__()
        self.deberta = reader.deberta
        self.register_buffer("buckets", reader.buckets)
        self._layers = reader.layers

    def forward(self, token_ids: Tensor) -> Tensor:
        return self._layers(deberta.embed(self.deberta, token_ids), range(FROZEN_LAYERS))


def pooled(hidden: Tensor, token_ids: Tensor) -> Tensor:
    """The first token's state, beside the mean of the claim's."""
    claim = ((token_ids == _SEPARATOR).long().cumsum(1) == 1).float()[..., None]
    return torch.cat([hidden[:, 0], (hidden * claim).sum(1) / claim.sum(1)], -1)


def pretrained_reader() -> ReaderModel:
    base = AutoModel.from_pretrained(
        DEBERTA.repository, revision=DEBERTA.revision, dtype=torch.float32
    )
    return ReaderModel(base).eval()
