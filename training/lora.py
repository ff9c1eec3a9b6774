"""Low-rank adapters: the small trained delta that ships in place of a whole model."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class AdaptedLinear(nn.Module):
    """A frozen linear layer under its own names, plus a trainable low-rank change.

    `smoothing` moves the size of outlying input channels into the weights. That leaves the
    product as it was, and lets both sides be rounded to eight bits.
    """

    smoothing: Tensor | None

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias, self.rank = base.weight, base.bias, rank
        self.register_buffer("smoothing", None)
        if rank:
            scale = base.in_features**-0.5
            self.lora_down = nn.Parameter(torch.randn(rank, base.in_features) * scale)
            self.lora_up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        if not torch.onnx.is_in_onnx_export():
            outputs = functional.linear(inputs, self.weight, self.bias)
            return outputs + inputs @ self.lora_down.T @ self.lora_up.T if self.rank else outputs
        # Written so that everything on the weights' side folds into one constant.
        weight = self.weight + self.lora_up @ self.lora_down if self.rank else self.weight
        if self.smoothing is not None:
            inputs, weight = inputs * self.smoothing.reciprocal(), weight * self.smoothing
        return inputs @ weight.t() + self.bias


def adapt(module: nn.Module, rank: int) -> None:
    """Replace every linear layer below `module`. Rank 0 adds nothing to train."""
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, AdaptedLinear(child, rank))
        else:
            adapt(child, rank)
