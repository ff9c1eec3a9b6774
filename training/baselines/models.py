"""Each model takes a premise and a claim, and gives the log-odds that the claim follows."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from training.baselines.layers import (
    SIZE,
    BiLstm,
    Text,
    attended,
    classifier,
    compared,
    feed_forward,
    mean_and_most,
    sums,
    total,
)
from training.baselines.segments import statements


class SentenceEncoding(nn.Module):
    """Section 4.3.1: one vector for each text, the sum of its words or an LSTM's last states."""

    def __init__(self, lstm: BiLstm | None = None) -> None:
        super().__init__()
        self.lstm = lstm
        self.predict = classifier(4 * SIZE, SIZE, SIZE, SIZE)

    def forward(self, premise: Text, claim: Text) -> Tensor:
        encode = self.lstm.last_states if self.lstm else total
        encoded = (encode(text.vectors, text.present) for text in (premise, claim))
        log_odds: Tensor = self.predict(compared(*encoded))
        return log_odds


class DecomposableAttention(nn.Module):
    """Section 4.3.2, after Parikh et al. 2016."""

    def __init__(self) -> None:
        super().__init__()
        self.attend = feed_forward(SIZE, SIZE)
        self.compare = feed_forward(2 * SIZE, SIZE)
        self.predict = classifier(2 * SIZE, SIZE)

    def forward(self, premise: Text, claim: Text) -> Tensor:
        scores = self.attend(premise.vectors) @ self.attend(claim.vectors).transpose(1, 2)
        aggregates = [
            total(self.compare(torch.cat([text.vectors, aligned], -1)), text.present)
            for text, aligned in _alignments(scores, premise, claim)
        ]
        log_odds: Tensor = self.predict(torch.cat(aggregates, -1))
        return log_odds


class Esim(nn.Module):
    """Section 4.3.3, after Chen et al. 2016."""

    def __init__(self) -> None:
        super().__init__()
        self.encode = BiLstm(SIZE)
        self.narrow = feed_forward(4 * SIZE, SIZE)
        self.compose = BiLstm(SIZE)
        self.predict = nn.Sequential(nn.Linear(4 * SIZE, SIZE), nn.Tanh(), nn.Linear(SIZE, 1))

    def forward(self, premise: Text, claim: Text) -> Tensor:
        premise, claim = (
            text._replace(vectors=self.encode(text.vectors, text.present))
            for text in (premise, claim)
        )
        scores = premise.vectors @ claim.vectors.transpose(1, 2)
        pooled = []
        for text, aligned in _alignments(scores, premise, claim):
            composed = self.compose(self.narrow(compared(text.vectors, aligned)), text.present)
            pooled.append(mean_and_most(composed, text.present))
        log_odds: Tensor = self.predict(torch.cat(pooled, -1))
        return log_odds


class MultiSentence(nn.Module):
    """Section 4.5.2: the claim attends to the premise's statements."""

    def __init__(self) -> None:
        super().__init__()
        self.predict = nn.Sequential(
            nn.Linear(4 * SIZE, SIZE), nn.ReLU(), nn.BatchNorm1d(SIZE), nn.Linear(SIZE, 1)
        )

    def forward(self, premise: Text, claim: Text) -> Tensor:
        groups = statements(premise.token_ids, premise.present)
        memory, question = sums(premise.vectors, groups), total(claim.vectors, claim.present)
        scores = question[:, None] @ memory.transpose(1, 2)
        recalled = attended(scores, memory, groups.sum(-1) > 0)[:, 0]
        log_odds: Tensor = self.predict(compared(recalled, question))
        return log_odds


MODELS: dict[str, Callable[[], nn.Module]] = {
    "cbow": SentenceEncoding,
    "bilstm": lambda: SentenceEncoding(BiLstm(SIZE)),
    "decomposable": DecomposableAttention,
    "esim": Esim,
    "multi-sentence": MultiSentence,
}


def _alignments(scores: Tensor, premise: Text, claim: Text) -> list[tuple[Text, Tensor]]:
    """Each text, with the other's words softly aligned to its own."""
    return [
        (premise, attended(scores, claim.vectors, claim.present)),
        (claim, attended(scores.transpose(1, 2), premise.vectors, premise.present)),
    ]
