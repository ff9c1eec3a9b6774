"""DeBERTa-v3's forward pass over the library's own layers, written to export well.

The stock pass projects all 512 relative positions in every layer and gathers from them. Here
those projections depend on weights alone, so they fold into constants, and a reshape takes the
place of the gather.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from inference.reader import MAX_TOKENS


def embed(deberta: Any, token_ids: Tensor) -> Tensor:
    hidden: Tensor = deberta.embeddings.LayerNorm(deberta.embeddings.word_embeddings(token_ids))
    return hidden


def distance_buckets(deberta: Any) -> Tensor:
    """The row of the position table for each distance, from MAX_TOKENS - 1 down to -MAX_TOKENS."""
    encoder = deberta.encoder
    distances = torch.arange(MAX_TOKENS - 1, -MAX_TOKENS - 1, -1)
    buckets = make_log_bucket_position(
        distances, encoder.position_buckets, encoder.max_relative_positions
    )
    rows: Tensor = (buckets.long() + encoder.position_buckets).clamp(
        0, 2 * encoder.position_buckets - 1
    )
    return rows


def position_tables(deberta: Any, layer: Any) -> tuple[Tensor, Tensor]:
    """Keys and queries of the relative positions, as (heads, positions, head size)."""
    attention = layer.attention.self
    table = deberta.encoder.LayerNorm(deberta.encoder.rel_embeddings.weight)
    keys, queries = (
        functional.linear(table, linear.weight, linear.bias)
        .reshape(-1, attention.num_attention_heads, attention.attention_head_size)
        .transpose(0, 1)
        for linear in (attention.key_proj, attention.query_proj)
    )
    return keys, queries


def run_layer(
    layer: Any, hidden: Tensor, tables: tuple[Tensor, Tensor], rows: Tensor, mask: Tensor | None
) -> Tensor:
    """`rows` holds the table's row for each distance from length - 1 down to -length."""
    attention = layer.attention.self
    heads, size = attention.num_attention_heads, attention.attention_head_size
    batch, length = hidden.shape[:2]
    query, key, value = (
        linear(hidden).reshape(batch, length, heads, size).transpose(1, 2)
        for linear in (attention.query_proj, attention.key_proj, attention.value_proj)
    )
    position_keys, position_queries = tables
    mirrored = torch.cat([rows[:-1].flip(0), rows[-1:]])
    scores = (
        query @ key.transpose(2, 3)
        + _by_distance(query @ position_keys[:, rows].transpose(1, 2))
        + _by_distance(key @ position_queries[:, mirrored].transpose(1, 2)).transpose(2, 3)
    ) * (3 * size) ** -0.5
    weights = (scores if mask is None else scores + mask).softmax(-1)
    mixed = (weights @ value).transpose(1, 2).reshape(batch, length, heads * size)
    after = layer.attention.output
    hidden = after.LayerNorm(after.dense(mixed) + hidden)
    widened = functional.gelu(layer.intermediate.dense(hidden))
    output: Tensor = layer.output.LayerNorm(layer.output.dense(widened) + hidden)
    return output


def _by_distance(scores: Tensor) -> Tensor:
    """Turn (token, distance) into (token, other token): row i is read from column length-1-i."""
    batch, heads, length = scores.shape[:3]
    flat = scores.reshape(batch, heads, -1)[
        :, :, length - 1 : length - 1 + length * (2 * length - 1)
    ]
    return flat.reshape(batch, heads, length, -1)[..., :length]
