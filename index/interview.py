"""Walk a person through a rule's conditions. The result follows from their answers by logic."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from index.answer import Check, Outcome
from index.glossary import Glossary
from index.language import language_of
from index.law import fingerprint
from index.ngrams import NgramOptions
from inference.follow_up import Exchange, FollowUp
from inference.rules import Condition, Rule, State
from inference.spans import Range, overlap

_WRITTEN = Path(__file__).with_name("follow_ups.jsonl")
_SAME_WORDS = 0.7
_SAME_MATTER = 0.5


@dataclass(frozen=True)
class Interview:
    rule: Rule
    states: Mapping[Condition, State]
    # In the order that they will be asked, less those that were put already.
    waiting: tuple[Condition, ...]
    # Those whose state comes from a figure in the message.
    assumed: frozenset[Condition] = frozenset()

    @property
    def asking(self) -> Condition | None:
        still_open = self.rule.open_conditions(self.states)
        return next((condition for condition in self.waiting if condition in still_open), None)

    @property
    def checks(self) -> tuple[Check, ...]:
        asking, excepted = self.asking, self.rule.excepted
        return tuple(
            Check(c, c in excepted, self.states.get(c, "unknown"), c == asking, c in self.assumed)
            for c in self.rule.conditions
        )


def outcome(rule: Rule, states: Mapping[Condition, State]) -> Outcome | None:
    applies = rule.applies(states)
    if applies is None:
        return None
    if applies:
        return "applies"
    return "fails" if Rule("", rule.requisites).applies(states) is False else "excepted"


def question_for(condition: Condition, glossary: Glossary) -> FollowUp:
    language = language_of(condition.paragraph)
    return written_for(condition) or language.follow_up(glossary.plain(condition.text))


def written_for(condition: Condition) -> FollowUp | None:
    """Our plain wording, where we have one. An empty text says that there is nothing to ask."""
    size = condition.range[1] - condition.range[0]
    for words, question in _written().get(fingerprint(condition.paragraph), ()):
        if overlap(words, condition.range) >= _SAME_WORDS * max(size, words[1] - words[0]):
            return question
    return None


def answered(rule: Rule, history: Sequence[Exchange], glossary: Glossary) -> dict[Condition, State]:
    """Match each exchange to a condition: by our own wording, or else by the words they share."""
    ours = {question_for(c, glossary).text: c for c in rule.conditions}
    states: dict[Condition, State] = {}
    for exchange in history:
        if exchange.question in ours:
            same = [
                c for c in rule.conditions if question_for(c, glossary).text == exchange.question
            ]
            states |= {c: question_for(c, glossary).state(exchange.answer) for c in same}
        elif closest := _closest(
            exchange.question, [c for c in rule.conditions if c not in states]
        ):
            agrees = language_of(closest.paragraph).same_polarity(exchange.question, closest.text)
            states[closest] = FollowUp(exchange.question, not agrees).state(exchange.answer)
    return states


def _closest(question: str, conditions: Sequence[Condition]) -> Condition | None:
    def shared(condition: Condition) -> float:
        terms = language_of(condition.paragraph).terms
        asked, own = (set(terms(NgramOptions(), text)) for text in (question, condition.text))
        # Lessor for lessee, or "unaware" for "aware", changes everything.
        twisted = any(
            a != b and (a[:4] == b[:4] or a == f"un{b}") for a in asked - own for b in own
        )
        return 0 if twisted else len(own & asked) / max(1, len(own), len(asked))

    best = max(conditions, key=shared, default=None)
    return best if best and shared(best) >= _SAME_MATTER else None


@cache
def _written() -> dict[str, list[tuple[Range, FollowUp]]]:
    written: dict[str, list[tuple[Range, FollowUp]]] = {}
    for row in map(json.loads, _WRITTEN.read_text(encoding="utf-8").splitlines()):
        question = FollowUp(row["question"], row.get("reversed", False))
        written.setdefault(row["hash"], []).append((tuple(row["range"]), question))
    return written
