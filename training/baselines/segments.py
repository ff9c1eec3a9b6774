"""Cut token ids into sentences and statements, inside the graph, so that serving does it too."""

import torch
from torch import Tensor

# In MiniLM's vocabulary.
_SEPARATOR, _FULL_STOP, _COLON, _SEMICOLON = 102, 1012, 1024, 1025


def sides(token_ids: Tensor) -> tuple[Tensor, Tensor]:
    """Flags for the premise and the claim. Each keeps its separator, so neither is empty."""
    side = _numbered(token_ids == _SEPARATOR)
    return side == 0, side == 1


def gathered(token_ids: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    """The wanted tokens moved to the left, in order, and flags for them."""
    places = torch.ones_like(token_ids).cumsum(1)
    order = torch.where(wanted, places, places + places.max()).argsort(1)
    counts = wanted.sum(1, keepdim=True)
    longest = counts.max()
    return token_ids.gather(1, order[:, :longest]), places[:, :longest] <= counts


def closest_sentences(
    token_ids: Tensor, rarity: Tensor, premise: Tensor, claim: Tensor, count: int
) -> Tensor:
    """Flags for the `count` sentences nearest the claim by TF-IDF cosine (section 4.4.2)."""
    sentences = _groups(_numbered(token_ids == _FULL_STOP), premise).float()
    alike = (token_ids[:, :, None] == token_ids[:, None]).float() * rarity[..., None] ** 2
    weighted = sentences @ alike
    lengths = (weighted * sentences).sum(-1).clamp(min=1e-6).sqrt()
    scores = (weighted * claim[:, None].float()).sum(-1) / lengths
    # Rounded, so that ties fall to the earlier sentence in every runtime.
    scores = (scores * 1e3).round() - torch.ones_like(scores).cumsum(1) / 1e3
    ranks = (scores[:, None] > scores[:, :, None]).sum(-1)
    return (sentences * (ranks < count)[..., None].float()).sum(1) > 0


def statements(token_ids: Tensor, present: Tensor) -> Tensor:
    """Flags for each simple statement. A list's items each get its lead-in (section 4.5.1)."""
    stops, colons = token_ids == _FULL_STOP, token_ids == _COLON
    pieces = _groups(_numbered(stops | colons | (token_ids == _SEMICOLON)), present).float()
    sentence = (pieces * (_numbered(stops)[:, None] + 1).float()).amax(-1)
    leads_in = (pieces * colons[:, None].float()).amax(-1)
    place = torch.ones_like(sentence).cumsum(1)
    follows = (sentence[:, :, None] == sentence[:, None]) & (place[:, :, None] > place[:, None])
    return pieces + (follows.float() * leads_in[:, None]) @ pieces > 0


def _numbered(ends: Tensor) -> Tensor:
    """How many stretches end before each token."""
    return ends.long().cumsum(1) - ends.long()


def _groups(numbers: Tensor, present: Tensor) -> Tensor:
    count = (numbers * present.long()).max() + 1
    rows = torch.ones_like(numbers[:1]).cumsum(1)[:, :count, None] - 1
    return (numbers[:, None] == rows) & present[:, None]
