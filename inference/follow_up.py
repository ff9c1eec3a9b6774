"""Put a condition to a person as a question, and read their answers back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from inference import grammar
from inference.question import Question
from inference.rules import State

Response = Literal["yes", "no", "unsure"]

_OPENER = re.compile(
    r"(?:only |except )?(?:if|when|where|unless|once|whenever|while|(?:so|as) long as|provided that"
    r"|in (?:the )?(?:cases?|event) (?:where|that|in which)|in cases(?! of)|to the extent that),? ",
    re.I,
)
_ABOUT = re.compile(
    r"(?:excluding|except(?: for)?|other than|with respect to|to) (?!if |when |where |the extent)",
    re.I,
)
_ASIDE = re.compile(r" \((?:[^()]|\([^()]*\)){12,}\)")
DENIAL = r"\b(?:not|no|cannot|never|ineligible)\b|n['’]t\b"
# These turn a condition round too, though "must pay without delay" denies nothing.
NEGATIVE = re.compile(rf"{DENIAL}|\b(?:without|fails? to)\b", re.I)
_CLAUSE_VERBS = grammar.VERBS | {
    "seek",
    "fail",
    "die",
    "perform",
    "notify",
    "cause",
    "intend",
    "wish",
    "approve",
}
_LONGEST_SUBJECT = 8


@dataclass(frozen=True)
class Exchange:
    question: str
    answer: Response

    def as_fact(self) -> str:
        told = f"{self.question.rstrip('?. ？。')}? {self.answer.capitalize()}."
        return "" if self.answer == "unsure" else told


def with_history(question: Question, history: Sequence[Exchange]) -> Question:
    facts = [question.facts, *(exchange.as_fact() for exchange in history)]
    return replace(question, facts=" ".join(filter(None, facts)))


@dataclass(frozen=True)
class FollowUp:
    """`reversed` means that a yes fails the condition: nobody should be asked "Have you not …?"."""

    text: str
    reversed: bool = False

    def state(self, answer: Response) -> State:
        if answer == "unsure":
            return "unknown"
        return "met" if (answer == "yes") != self.reversed else "unmet"


def follow_up(condition: str) -> FollowUp:
    condition = _ASIDE.sub("", condition)
    if about := _ABOUT.match(condition):
        return FollowUp(f"Is this about “{condition[about.end() :]}”?")
    opener = _OPENER.match(condition)
    clause = condition[opener.end() :] if opener else condition[:1].lower() + condition[1:]
    words = clause.split()
    if opener and words[0] == "otherwise":
        return FollowUp(f"Is it {clause}?")
    has_subject = words[0] not in grammar.PREPOSITIONS | {"not", "before", "without"}
    if has_subject and (opener or words[0] == "the") and (inverted := _inverted(words)):
        return inverted
    if opener and has_subject:
        return FollowUp(f"Is it true that {clause}?")
    return FollowUp(f"Does this describe your case: “{clause}”?")


def same_polarity(first: str, second: str) -> bool:
    return len(NEGATIVE.findall(first)) % 2 == len(NEGATIVE.findall(second)) % 2


def _inverted(words: list[str]) -> FollowUp | None:
    """Only a single plain clause: with "and" or "or", turning one verb would garble the other."""
    for size, word in enumerate(words[: _LONGEST_SUBJECT + 1]):
        rest = words[size + 1 :]
        if word in ("who", "that", "which", "whose", "whom", "or") or word.endswith(","):
            return None
        if not size or not rest or words[size - 1] in grammar.DETERMINERS | grammar.PREPOSITIONS:
            continue
        stems = (word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
        stem = next((stem for stem in stems if stem in _CLAUSE_VERBS), "")
        possesses = word in grammar.HAVE and rest[0] in grammar.DETERMINERS | {"no"}
        if word in grammar.AUXILIARIES and not possesses:
            auxiliary, verb = word, []
        elif possesses or (
            word.endswith("s") and stem and rest[0] not in grammar.AUXILIARIES | {"of"}
        ):
            auxiliary = {"have": "do", "had": "did"}.get(word, "does")
            verb = ["have" if possesses else stem]
        else:
            continue
        if {"and", "or", "but"} & set(rest):
            return None
        negated = rest[0] == "not"
        return FollowUp(
            " ".join([auxiliary.capitalize(), *words[:size], *verb, *rest[negated:]]) + "?", negated
        )
    return None
