"""The one stateless path from a question to an answer."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from index.answer import MAX_QUESTION, Answer, Evidence, Query
from index.assessment import any_near, assess, find, given_articles, libraries_for
from index.finding import Finding
from index.language import code_of, understand
from index.library import Library
from index.passage import Passage
from index.search import RANKED, Hit
from index.verdict import decided, interviewed, unchecked
from inference.errors import LawbotError
from inference.question import Question

_OTHER_ARTICLES = 5
_MOST_LEANED_ON = 3
# Short of this, a refusal may be the search's failure, so the nearest articles stay on offer.
_SURELY_UNCOVERED = 0.97


def search(library: Library, text: str, laws: Sequence[str] | None = None) -> list[Hit]:
    """Two languages' scores can't be compared, so their hits take turns."""
    question = understand(checked(text))
    found = [find(own, text, question, laws) for own in libraries_for(library, text, laws)]
    hits = [hit for hit in chain(*zip_longest(*found)) if hit]
    return hits[:RANKED] if len(found) > 1 else hits or _by_words(library, text, laws)


def ask(library: Library, query: Query) -> Answer:
    question = understand(checked(query.text))
    refusals = []
    for own in libraries_for(library, query.text, query.laws, query.given):
        answer = _answered(own, query, question)
        if answer.verdict != "not_covered":
            return answer
        refusals.append(answer)
    if refusals:
        return refusals[0]
    cited = [c.passages[0] for c in given_articles(library, query.laws, query.given)]
    found = cited or [hit.passage for hit in _by_words(library, query.text, query.laws)]
    return _shown(library, question, found)


def _by_words(library: Library, text: str, laws: Sequence[str] | None) -> list[Hit]:
    return library.words.search(text, library.laws if laws is None else laws)


def _shown(library: Library, question: Question, passages: Sequence[Passage]) -> Answer:
    """The closest provisions, unread."""
    evidence = tuple(Evidence(passage, library.spans(passage)) for passage in passages[:1])
    others = tuple(passages[1 : 1 + _OTHER_ARTICLES])
    return Answer(
        "unsure" if passages else "not_covered", question, evidence=evidence, others=others
    )


def _answered(library: Library, query: Query, question: Question) -> Answer:
    """`library` is that of the language whose laws are to answer."""
    hits = find(library, query.text, question, query.laws, query.given)
    if code_of(query.text) != library.language.code:
        # No threshold is fitted for reading across languages, so the article is only shown.
        near = query.given or any_near(hits)
        return _shown(library, question, [hit.passage for hit in hits if near])
    assessment = assess(library, question, hits, bool(query.given))
    if assessment.chosen is None:
        # The text is too long to be read.
        return _shown(library, question, [hit.passage for hit in hits])
    finding = Finding(library, assessment, assessment.chosen)
    calibration, signals = library.models.calibration, finding.signals
    answer = Answer("unsure", question, evidence=_evidence(library, finding.passage, finding))
    rivals = (hit.passage for hit in hits if hit.passage.article is not finding.passage.article)
    answer = replace(answer, others=tuple(rivals)[:_OTHER_ARTICLES])
    if question.kind != "open":
        answer = replace(answer, lean=finding.lean, confidence=finding.confidence)
    if not query.given and not query.interview and calibration.uncovered.opens(signals):
        certain = calibration.uncovered.chance(signals) >= _SURELY_UNCOVERED
        nearest = () if certain else tuple(hit.passage for hit in hits[:_OTHER_ARTICLES])
        return replace(answer, verdict="not_covered", evidence=(), others=nearest)
    if query.interview or query.history:
        return interviewed(answer, finding, query)
    if question.kind == "open":
        return _quoted(answer, finding)
    answer = decided(answer, finding)
    needs_a_fact = (
        answer.verdict == "unsure"
        and finding.rule.conditions
        and calibration.depends.opens(signals)
    )
    return interviewed(answer, finding, query) if needs_a_fact else answer


def checked(text: str) -> str:
    if not text.strip():
        raise LawbotError("The text is empty.")
    if len(text) > MAX_QUESTION:
        raise LawbotError(
            f"That is {len(text):,} characters long, and I read up to {MAX_QUESTION:,}."
        )
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise LawbotError("The text is not valid Unicode.")
    return text


def _evidence(library: Library, lead: Passage, finding: Finding) -> tuple[Evidence, ...]:
    leaned_on = library.leaned_on(lead)
    helping = [passage for passage, _, marked in finding.candidate.marked if marked.relevance > 0]
    passages = [lead, *helping, *(leaned_on if len(leaned_on) <= _MOST_LEANED_ON else [])]
    changes = library.changed_by(lead)
    keys = {passage.key for passage in changes}
    unique = {passage.key: passage for passage in passages + changes}.values()
    return tuple(Evidence(p, library.spans(p), changes_rule=p.key in keys) for p in unique)


def _quoted(answer: Answer, finding: Finding) -> Answer:
    gate = finding.library.models.calibration.quote
    answer = replace(answer, confidence=gate.chance(finding.signals))
    if not gate.opens(finding.signals):
        return replace(answer, checks=unchecked(finding.rule), effect=finding.rule.effect)
    passage, sentence, words, _ = finding.quotation
    lead, *rest = _evidence(finding.library, passage, finding)
    evidence = (replace(lead, answer=words), *rest)
    return replace(answer, verdict="quote", quote=passage.text[slice(*sentence)], evidence=evidence)
