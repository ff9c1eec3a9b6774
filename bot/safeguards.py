"""What stands between the law's answer and a person: a right article can still mislead."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.caveats import caveats, warnings_on
from bot.cues import are_rivals, is_foreign, mentions_deadline, other_country, place_name
from bot.dating import later_change, older_events
from bot.edition import Edition
from bot.groups import consult
from bot.operator import Pin
from bot.pins import pinned
from bot.wording import tr
from index import counsel
from index.answer import Answer, Evidence, Query
from index.by_words import LANGUAGES
from index.citations import Cited
from index.language import MAIN, code_of, understand
from index.law import Article, Law
from index.library import Library
from index.passage import Passage
from index.reach import application_clause, is_displaceable
from index.sources.publishers import official_page
from index.supplements import supplements_to

_MOST_UNREAD = 2
_MOST_SUPPLEMENTS = 3


@dataclass(frozen=True)
class Advice:
    """An answer as it may be given. `warnings` say why it is not flat, or not given at all.

    `cautions` leave the verdict standing. `also` is what a policy, or another jurisdiction's law,
    says on the matter. `earlier_day` is a day whose text may be the one for the person's events.
    """

    answer: Answer
    warnings: tuple[str, ...] = ()
    pin: Pin | None = None
    application: Passage | None = None
    displaceable: bool = False
    deadline: bool = False
    cautions: tuple[str, ...] = ()
    also: tuple[Evidence, ...] = ()
    earlier_day: str = ""

    @property
    def needs_referral(self) -> bool:
        undecided = self.answer.verdict in ("unsure", "not_covered") and not self.pin
        return undecided or self.deadline or bool(self.warnings)

    def as_json(self) -> dict[str, Any]:
        row = self.answer.as_json()
        checks = zip(row["conditions"], self.answer.checks, strict=True)
        return row | {
            "conditions": [condition | {"assumed": check.assumed} for condition, check in checks],
            "evidence": self._as_json(self.answer.evidence),
            "also": self._as_json(self.also),
            "warnings": [*self.warnings, *self.cautions],
            "operator_answer": self.pin.answer if self.pin else None,
        }

    def _as_json(self, evidence: tuple[Evidence, ...]) -> list[dict[str, Any]]:
        rows = replace(self.answer, evidence=evidence).as_json()["evidence"]
        passages = (each.passage for each in evidence)
        return [row | standing(p.law, p.article) for row, p in zip(rows, passages, strict=True)]


def standing(law: Law, article: Article | None = None) -> dict[str, Any]:
    """What JSON says wherever it names a text."""
    return {
        "date": law.date or None,
        "current": law.current,
        "kind": law.kind,
        "url": official_page(law, article) or None,
    }


def warned(edition: Edition, cited: Cited | None) -> dict[str, Any]:
    """What JSON says wherever it gives a provision. Of a pasted text, nothing is known."""
    if cited is None:
        return {}
    return {
        "repealed": cited.article.repealed,
        "warnings": warnings_on(edition, cited),
        **standing(cited.law, cited.article),
    }


def advise(edition: Edition, query: Query, place: str = "") -> Advice:
    """`place` is where the person said earlier that they are."""
    text = counsel.checked(query.text)
    deadline = mentions_deadline(text)
    if pin := pinned(edition, text):
        return Advice(Answer("unsure", understand(text)), pin=pin, deadline=deadline)
    answer, *others = consult(edition, query, place)
    readable = any(
        law.language == code_of(text) != MAIN and edition.library.serves(law)
        for law in edition.laws(query.laws)
    )
    if not answer.evidence and not readable and is_foreign(text):
        return Advice(
            Answer("unsure", answer.question),
            (tr("I can't answer in that language. Please ask in English."),),
            deadline=deadline,
        )
    answer = replace(
        answer, others=tuple(p for p in answer.others if p.key[:2] not in edition.blocked)
    )
    if answer.evidence and (supplements := supplements_to([answer.evidence[0].passage])):
        shown = [p for p in supplements if p.key[:2] not in edition.blocked][:_MOST_SUPPLEMENTS]
        answer = _supplemented(edition.library, answer, shown)
    if edition.blocked.intersection(evidence.passage.key[:2] for evidence in answer.evidence):
        withheld = tr("The operator has withdrawn the provision that this seems to be about.")
        return Advice(
            Answer("unsure", answer.question, others=answer.others), (withheld,), deadline=deadline
        )
    if not answer.evidence:
        return Advice(
            answer, deadline=deadline, cautions=unread(edition.library, edition.laws(query.laws))
        )
    leads = (other.evidence[0] for other in others)
    also = tuple(lead for lead in leads if lead.passage.key[:2] not in edition.blocked)
    advice = _qualified(edition, Advice(answer, deadline=deadline, also=also), query, place)
    # On guidance the reader alone falls well short of the precision that a yes or no promises.
    unproven = answer.evidence[0].passage.law.kind == "policy" and not query.history
    unsafe = advice.warnings or unproven or not edition.operator.verdicts
    if answer.verdict in ("yes", "no") and unsafe:
        checks = tuple(
            replace(c, assumed=c.assumed and c.state != "unknown") for c in answer.checks
        )
        # The person's own answers still say something about this rule; our reading doesn't.
        outcome = answer.outcome if query.history else None
        answer = replace(answer, verdict="unsure", checks=checks, outcome=outcome)
    return replace(advice, answer=answer)


def unread(library: Library, laws: Sequence[Law]) -> tuple[str, ...]:
    """Why these laws, if the models don't serve their language, get no verdict."""
    return tuple(
        tr(
            "{title} is in {language}, which I can't read. I can find its articles "
            "by their own words, but not mark or apply them.",
            title=law.title,
            language=tr(LANGUAGES.get(law.language, "another language")),
        )
        for law in laws
        if not library.serves(law)
    )[:_MOST_UNREAD]


def _supplemented(library: Library, answer: Answer, supplements: Sequence[Passage]) -> Answer:
    """The words that would answer an open question may be the very ones that are replaced."""
    lead, *support = answer.evidence
    changes = [Evidence(p, library.spans(p), changes_rule=True) for p in supplements]
    keys = {passage.key for passage in supplements}
    rest = (evidence for evidence in support if evidence.passage.key not in keys)
    return replace(
        answer,
        verdict="unsure" if answer.verdict == "quote" else answer.verdict,
        quote=None,
        evidence=(replace(lead, answer=None), *changes, *rest),
    )


def _qualified(edition: Edition, advice: Advice, query: Query, place: str) -> Advice:
    """Add what the person must know about the provisions that were found."""
    own = [evidence.passage for evidence in advice.answer.evidence]
    lead, also = own[0], [evidence.passage for evidence in advice.also]
    warnings = [
        *unread(edition.library, [lead.law]),
        *_elsewhere(f"{query.text}, {place}", lead.law),
        *_competing(lead.law, [p.law for p in also + (own if query.given else [])]),
        *(note for passage in own for note in caveats(edition, Cited.of(passage))),
    ]
    cautions = [
        tr("On {citation}: {note}", citation=p.citation, note=note)
        for p in also
        for note in caveats(edition, Cited.of(p))
    ]
    dating = older_events(query.text, lead, edition.versions)
    if dating:
        (warnings if dating.day else cautions).append(dating.remark)
    return replace(
        advice,
        warnings=tuple(dict.fromkeys(warnings)),
        cautions=tuple(filter(None, [*cautions, later_change(lead, edition.versions)])),
        earlier_day=dating.day if dating else "",
        application=application_clause(lead),
        displaceable=is_displaceable(lead),
    )


def _competing(lead: Law, others: Sequence[Law]) -> Sequence[str]:
    statutes = [law for law in others if law.kind == "statute"]
    if lead.kind == "policy":
        return [tr("This is a policy, and the law may say otherwise: read both.")] * bool(statutes)
    return [
        tr(
            "I found rules of both {first} and {second}. Tell me where you are.",
            first=place_name(lead.jurisdiction),
            second=place_name(law.jurisdiction),
        )
        for law in statutes
        if are_rivals(lead.jurisdiction, law.jurisdiction)
    ]


def _elsewhere(message: str, law: Law) -> Sequence[str]:
    anywhere = law.sample or (law.kind == "policy" and not law.jurisdiction)
    country = "" if anywhere else other_country(message, law.jurisdiction)
    place = place_name(law.jurisdiction)
    whose = (
        tr("a policy for {place}", place=place)
        if law.kind == "policy"
        else tr("the law of {place}", place=place)
    )
    whose = whose if place else tr("not marked as the law of any country")
    return (
        [
            tr(
                "You mention {country}, but this is {whose}. It may not apply to you.",
                country=place_name(country),
                whose=whose,
            )
        ]
        if country
        else []
    )
