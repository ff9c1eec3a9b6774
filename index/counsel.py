"""The one stateless path from a question to an answer."""

from collections.abc import Sequence
from dataclasses import replace

from index.answer import MAX_QUESTION, Answer, Check, Evidence, Query
from index.assessment import assess, find, read_hit
from index.finding import Finding
from index.interview import Interview, answered, outcome, question_for
from index.library import Library
from index.passage import Passage
from index.search import Hit
from inference.errors import LawbotError
from inference.follow_up import Exchange
from inference.question import Question, understand
from inference.rules import Condition, Rule, State

_OTHER_ARTICLES = 5
_MOST_LEANED_ON = 3


def search(library: Library, text: str, laws: Sequence[str] | None = None) -> list[Hit]:
    return find(library, checked(text), understand(text), laws)


def ask(library: Library, query: Query) -> Answer:
    question = understand(checked(query.text))
    hits = find(library, query.text, question, query.laws, query.given)
    finding = examine(library, question, hits, bool(query.given))
    if finding is None:
        # Nothing could be read: the text is too long, or not in a language that the models serve.
        evidence = tuple(Evidence(hit.passage, library.spans(hit.passage)) for hit in hits[:1])
        others = tuple(hit.passage for hit in hits[1 : 1 + _OTHER_ARTICLES])
        return Answer(
            "unsure" if hits else "not_covered", question, evidence=evidence, others=others
        )
    calibration, signals = library.models.calibration, finding.signals
    answer = Answer("unsure", question, evidence=_evidence(library, finding.passage, finding))
    rivals = (hit.passage for hit in hits if hit.passage.article is not finding.passage.article)
    answer = replace(answer, others=tuple(rivals)[:_OTHER_ARTICLES])
    if question.kind != "open":
        answer = replace(
            answer, lean=finding.lean, confidence=max(0.5, calibration.lean.chance(signals))
        )
    if not query.given and not query.interview and calibration.uncovered.opens(signals):
        return replace(answer, verdict="not_covered", evidence=(), others=())
    if query.interview or query.history:
        return _interviewed(answer, finding, query)
    if question.kind == "open":
        return _quoted(answer, finding)
    answer = _decided(answer, finding)
    needs_a_fact = (
        answer.verdict == "unsure"
        and finding.rule.conditions
        and calibration.depends.opens(signals)
    )
    return _interviewed(answer, finding, query) if needs_a_fact else answer


def examine(
    library: Library, question: Question, hits: Sequence[Hit], given: bool
) -> Finding | None:
    assessment = assess(library, question, hits, given)
    return Finding(library, assessment, assessment.chosen) if assessment.chosen else None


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
        return replace(answer, checks=_unchecked(finding.rule), effect=finding.rule.effect)
    passage, sentence, words, _ = finding.quotation
    lead, *rest = _evidence(finding.library, passage, finding)
    evidence = (replace(lead, answer=words), *rest)
    return replace(answer, verdict="quote", quote=passage.text[slice(*sentence)], evidence=evidence)


def _decided(answer: Answer, finding: Finding) -> Answer:
    calibration, rule = finding.library.models.calibration, finding.rule
    answer = replace(answer, effect=rule.effect, checks=_unchecked(rule))
    if not (finding.whole and calibration.verdict.opens(finding.signals)):
        return answer
    # An examiner stipulates that a delay was reasonable; a citizen can't.
    relied_on = finding.states | {c: s for c, s in finding.assumptions.items() if s == "met"}
    judged = [c for c in relied_on if c.judgment]
    if judged and answer.question.kind != "statement":
        states = {c: state for c, state in finding.states.items() if c not in judged}
        interview = Interview(rule, states, tuple(judged))
        if interview.asking:
            return _asking(answer, interview, finding.library)
    answer = replace(answer, verdict=finding.lean)
    if not finding.consistent:
        return answer
    checks = tuple(
        replace(
            check,
            state=finding.states.get(check.condition, "unknown"),
            assumed=check.condition in finding.assumptions,
        )
        for check in answer.checks
    )
    return replace(
        answer, checks=checks, outcome=outcome(rule, finding.states | finding.assumptions)
    )


def _interviewed(answer: Answer, finding: Finding, query: Query) -> Answer:
    library, rule = finding.library, finding.rule
    order = sorted(rule.conditions, key=lambda condition: -finding.chances(condition)["unknown"])
    told = answered(rule, query.history, library.glossary)
    read: dict[Condition, State] = {}
    if not query.interview and order:
        read = {
            condition: state for condition, state in finding.states.items() if condition != order[0]
        }
        # What we read into the facts may shorten the interview, but never decides it alone.
        read = read if order[0] in rule.open_conditions(read) else {}
    waiting = order[:1] * (not query.interview) + rule.conditions
    interview = Interview(rule, read | told, tuple(c for c in waiting if c not in told))
    answer = replace(answer, effect=rule.effect, checks=interview.checks)
    ours = {question_for(condition, library.glossary).text for condition in rule.conditions}
    foreign = any(exchange.question not in ours for exchange in query.history)
    if foreign and answer.lean and (retold := _retold(finding, query.history)):
        # Questions in other words than ours may settle more than we can match to conditions.
        decided = _decided(replace(answer, lean=retold.lean), retold)
        if decided.verdict == retold.lean and outcome(rule, told) in (None, decided.outcome):
            return decided
    if interview.asking:
        return _asking(answer, interview, library)
    return _concluded(answer, interview, finding, query)


def _asking(answer: Answer, interview: Interview, library: Library) -> Answer:
    asking = interview.asking
    follow_up = question_for(asking, library.glossary).text if asking else None
    judgment = asking.judgment if asking else ""
    return replace(
        answer, verdict="depends", checks=interview.checks, follow_up=follow_up, judgment=judgment
    )


def _concluded(answer: Answer, interview: Interview, finding: Finding, query: Query) -> Answer:
    """A yes or no needs logic and a second reading to agree. Otherwise the outcome stands alone."""
    rule, calibration = interview.rule, finding.library.models.calibration
    result = outcome(rule, interview.states)
    if not rule.conditions:
        return answer
    deciding = [
        c for c in interview.states if rule.applies({**interview.states, c: "unknown"}) is None
    ]
    judgment = next((condition.judgment for condition in deciding if condition.judgment), "")
    answer = replace(answer, outcome=result, judgment=judgment)
    if result is None or judgment:
        return replace(answer, verdict="depends")
    direction = finding.candidate.reading.direction
    if answer.lean is None or abs(direction) < calibration.direction:
        return answer
    answer = replace(answer, lean="yes" if (result == "applies") == (direction > 0) else "no")
    sure_of_article = finding.assessment.given or calibration.article.opens(finding.signals)
    # That a rule fails never shows that the opposite of its effect is allowed.
    doubtful = rule.qualified or (result == "fails" and answer.lean == "yes")
    if doubtful or not sure_of_article or not finding.whole:
        return answer
    retold = _retold(finding, query.history)
    return replace(answer, verdict=retold.lean) if retold and retold.lean == answer.lean else answer


def _retold(finding: Finding, history: Sequence[Exchange]) -> Finding | None:
    """Read the same article again, with the person's answers among the facts."""
    question = finding.assessment.question
    facts = " ".join(filter(None, [question.facts, *(exchange.as_fact() for exchange in history)]))
    candidate = read_hit(finding.library, replace(question, facts=facts), finding.candidate.hit)
    return Finding(finding.library, finding.assessment, candidate) if candidate else None


def _unchecked(rule: Rule) -> tuple[Check, ...]:
    return Interview(rule, {}, ()).checks
