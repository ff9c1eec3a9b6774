"""A question for the law, and its answer, as plain frozen values."""

from dataclasses import dataclass
from typing import Any, Literal

from index.passage import Passage
from inference.follow_up import Exchange
from inference.question import Question
from inference.rules import Condition, State
from inference.spans import Range, Span

Verdict = Literal["yes", "no", "depends", "quote", "unsure", "not_covered"]
Lean = Literal["yes", "no"]
Outcome = Literal["applies", "fails", "excepted"]

MAX_QUESTION = 10_000


@dataclass(frozen=True)
class Query:
    """`laws` limits the laws in play; `given` names articles to use instead of searching.

    `interview` asks to be walked through the rule whatever the reader makes of the facts.
    """

    text: str
    laws: tuple[str, ...] | None = None
    given: tuple[str, ...] = ()
    history: tuple[Exchange, ...] = ()
    interview: bool = False


@dataclass(frozen=True)
class Evidence:
    """Offsets count from the start of the passage. `answer` marks what answers an open question."""

    passage: Passage
    spans: tuple[Span, ...]
    answer: Range | None = None
    changes_rule: bool = False


@dataclass(frozen=True)
class Check:
    """An exception that is `met` has happened, so the rule does not apply."""

    condition: Condition
    exception: bool
    state: State = "unknown"
    asked: bool = False
    assumed: bool = False


@dataclass(frozen=True)
class Answer:
    """`outcome` says what the checks mean for the rule; `judgment` is a word left to a court."""

    verdict: Verdict
    question: Question
    lean: Lean | None = None
    confidence: float = 0.0
    evidence: tuple[Evidence, ...] = ()
    others: tuple[Passage, ...] = ()
    checks: tuple[Check, ...] = ()
    effect: str = ""
    outcome: Outcome | None = None
    judgment: str = ""
    follow_up: str | None = None
    quote: str | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "lean": self.lean,
            "confidence": round(self.confidence, 3),
            "follow_up": self.follow_up,
            "quote": self.quote,
            "conditions": [
                {
                    "text": check.condition.text,
                    "state": check.state,
                    "asked": check.asked,
                    "exception": check.exception,
                }
                for check in self.checks
            ],
            "evidence": [
                {
                    "law": evidence.passage.law.id,
                    "title": evidence.passage.law.title,
                    "jurisdiction": evidence.passage.law.jurisdiction or None,
                    "date": evidence.passage.law.date or None,
                    "sample": evidence.passage.law.sample,
                    "article": evidence.passage.article.number,
                    "citation": evidence.passage.citation,
                    "text": evidence.passage.text,
                    "spans": spans_as_json(evidence.spans),
                }
                for evidence in self.evidence
            ],
        }


def spans_as_json(spans: tuple[Span, ...]) -> list[dict[str, Any]]:
    return [{"kind": span.kind, "ranges": [list(part) for part in span.ranges]} for span in spans]
