"""What stands between the law's answer and a person: a right article can still mislead."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.cues import is_foreign, mentions_deadline, other_country
from bot.edition import Edition
from bot.operator import Pin
from index import counsel
from index.answer import Answer, Query
from index.law import Article, Law
from index.ngrams import NgramOptions
from index.passage import Passage, passages_of
from inference.follow_up import same_polarity
from inference.question import understand

_PIN_COSINE = 0.92
_APPLICATION = re.compile(
    r"(?:application|(?:material |territorial )?scope|extent)(?: of (?:this |the )?(?:act|code"
    r"|part|division|chapter))?",
    re.I,
)
_CONTRACT_HEADING = re.compile(r"\b(?:contracts?|leases?|sales?|loans?)\b", re.I)
_DISPLACEABLE = re.compile(
    r"\b(?:otherwise agree|agreed otherwise|special agreement|particular intention)", re.I
)


@dataclass(frozen=True)
class Advice:
    """An answer as it may be given. `warnings` say why it is not flat, or not given at all."""

    answer: Answer
    warnings: tuple[str, ...] = ()
    pin: Pin | None = None
    application: Passage | None = None
    displaceable: bool = False
    deadline: bool = False

    @property
    def needs_referral(self) -> bool:
        undecided = self.answer.verdict in ("unsure", "not_covered") and not self.pin
        return undecided or self.deadline or bool(self.warnings)

    def as_json(self) -> dict[str, Any]:
        pinned = self.pin.answer if self.pin else None
        return self.answer.as_json() | {"warnings": list(self.warnings), "operator_answer": pinned}


def advise(edition: Edition, query: Query, place: str = "") -> Advice:
    """`place` is where the person said earlier that they are."""
    text = counsel.checked(query.text)
    deadline = mentions_deadline(text)
    if pin := _pinned(edition, text):
        return Advice(Answer("unsure", understand(text)), pin=pin, deadline=deadline)
    if is_foreign(text):
        return Advice(
            Answer("unsure", understand(text)),
            ("I can only read English, so I can't answer this.",),
        )
    answer = counsel.ask(edition.library, query)
    answer = replace(
        answer, others=tuple(p for p in answer.others if p.key[:2] not in edition.blocked)
    )
    keys = [evidence.passage.key[:2] for evidence in answer.evidence]
    if edition.blocked.intersection(keys):
        withheld = "The operator has withdrawn the provision that this seems to be about."
        return Advice(
            Answer("unsure", answer.question, others=answer.others), (withheld,), deadline=deadline
        )
    if not keys:
        return Advice(answer, deadline=deadline)
    lead = answer.evidence[0].passage
    warnings = [
        *_elsewhere(f"{text}, {place}", lead.law),
        *(note for key in keys for note in edition.notes.get(key, ())),
    ]
    if answer.verdict in ("yes", "no") and (warnings or not edition.operator.verdicts):
        checks = tuple(replace(check, assumed=False) for check in answer.checks)
        # The person's own answers still say something about this rule; our reading doesn't.
        answer = replace(
            answer,
            verdict="unsure",
            checks=checks,
            outcome=answer.outcome if query.history else None,
        )
    headings = " ".join(lead.article.headings)
    return Advice(
        answer,
        tuple(dict.fromkeys(warnings)),
        application=application_clause(lead),
        displaceable=bool(_CONTRACT_HEADING.search(headings) or _DISPLACEABLE.search(lead.text)),
        deadline=deadline,
    )


def application_clause(passage: Passage) -> Passage | None:
    """The provision that says whom this part of the law covers, or else the whole law."""

    def shared_headings(article: Article) -> int:
        pairs = zip(article.headings, passage.article.headings, strict=False)
        return next((i for i, (a, b) in enumerate(pairs) if a != b), len(article.headings))

    def governs(article: Article) -> bool:
        whole_law = re.search(
            r"\bthis (?:Act|Code|Regulation) (?:applies|does not apply|extends|binds)",
            article.text,
            re.I,
        )
        same_part = re.search(r"\bthis Part\b", article.text, re.I) and shared_headings(article)
        within = bool(article.headings) and shared_headings(article) == len(article.headings)
        return bool(whole_law or same_part or within)

    clauses = [
        a
        for a in passage.law.articles
        if _APPLICATION.fullmatch(a.caption) and not a.repealed and governs(a)
    ]
    nearest = max(clauses, key=shared_headings, default=None)
    return (
        passages_of(passage.law, nearest)[0] if nearest and nearest is not passage.article else None
    )


def _elsewhere(message: str, law: Law) -> Sequence[str]:
    country = "" if law.sample else other_country(message, law.jurisdiction)
    whose = (
        f"the law of {law.jurisdiction}"
        if law.jurisdiction
        else "not marked as the law of any country"
    )
    return (
        [f"You mention {country}, but this is {whose}. It may not apply to you."] if country else []
    )


def _pinned(edition: Edition, message: str) -> Pin | None:
    if not edition.operator.pins:
        return None
    vector = edition.library.models.encoder.encode(message)
    cosines = [float(pinned @ vector) for pinned in edition.pin_vectors]
    pin = edition.operator.pins[cosines.index(max(cosines))]
    return pin if max(cosines) >= _PIN_COSINE and _says_the_same(message, pin.question) else None


def _says_the_same(first: str, second: str) -> bool:
    """Vectors hardly see a "not", another number, or two parties changing places."""
    ours, theirs = (list(dict.fromkeys(NgramOptions().terms(text))) for text in (first, second))
    same_order = [term for term in ours if term in theirs] == [
        term for term in theirs if term in ours
    ]
    same_numbers = re.findall(r"\d+", first) == re.findall(r"\d+", second)
    return same_order and same_numbers and same_polarity(first, second)
