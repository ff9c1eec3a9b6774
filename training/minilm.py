"""The small pretrained encoder under both the search model and the tagger."""

from typing import Any

import torch
from torch import Tensor, nn

from inference.bundle import Base

MINILM = Base(
    repository="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
)


class BertStack(nn.Module):
    """A BERT's layers under their published names, run on one text at a time, with no mask."""

    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.embeddings, self.encoder = bert.embeddings, bert.encoder

    def hidden_states(self, token_ids: Tensor, layers: int | None = None) -> list[Tensor]:
        tables = self.embeddings
        positions = torch.arange(token_ids.shape[1], device=token_ids.device)
        hidden = tables.word_embeddings(token_ids) + tables.position_embeddings(positions)
        states = [tables.LayerNorm(hidden + tables.token_type_embeddings.weight[0])]
        for layer in self.encoder.layer[:layers]:
            attention = layer.attention.self
            query, key, value = (
                linear(states[-1])
                .reshape(1, -1, attention.num_attention_heads, attention.attention_head_size)
                .transpose(1, 2)
                for linear in (attention.query, attention.key, attention.value)
            )
            weights = (query @ key.transpose(2, 3) * attention.attention_head_size**-0.5).softmax(
                -1
            )
            mixed = (weights @ value).transpose(1, 2).reshape(1, -1, attention.all_head_size)
            attended = layer.attention.output(mixed, states[-1])
            states.append(layer.output(layer.intermediate(attended), attended))
        return states
