"""From a finding to a yes, a no, a question to the person, or an interview's outcome."""

from collections.abc import Sequence
from dataclasses import replace

from index.answer import Answer, Check, Query
from index.assessment import reassess
from index.finding import Finding
from index.interview import Interview, answered, outcome, question_for
from index.library import Library
from inference.follow_up import Exchange
from inference.limits import figure_for
from inference.rules import Condition, Rule, State


def decided(answer: Answer, finding: Finding) -> Answer:
    calibration, rule = finding.library.models.calibration, finding.rule
    answer = replace(answer, effect=rule.effect, checks=unchecked(rule))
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


def interviewed(answer: Answer, finding: Finding, query: Query) -> Answer:
    library, rule = finding.library, finding.rule
    ours = {question_for(condition, library.glossary).text for condition in rule.conditions}
    foreign = any(exchange.question not in ours for exchange in query.history)
    if foreign and answer.lean and (retold := _retold(finding, query.history)):
        # Questions in other words than ours are facts to be read, with logic as a check.
        finding, rule = retold, retold.rule
        answer = replace(answer, lean=retold.lean, confidence=retold.confidence)
        again = decided(answer, retold)
        by_logic = outcome(rule, answered(rule, query.history, library.glossary))
        if again.verdict == retold.lean and by_logic in (None, again.outcome):
            return again
    interview = _interview(finding, query)
    answer = replace(answer, effect=rule.effect, checks=interview.checks)
    if interview.asking:
        return _asking(answer, interview, library)
    # A match by shared words is too loose to rest a yes or a no on.
    return _concluded(answer, interview, finding, query, may_state=not foreign)


def _interview(finding: Finding, query: Query) -> Interview:
    rule = finding.rule
    order = sorted(rule.conditions, key=lambda condition: -finding.chances(condition)["unknown"])
    told = answered(rule, query.history, finding.library.glossary)
    read: dict[Condition, State] = {}
    figures = {} if query.interview else _figures(finding, order[:1])
    if figures and (left := rule.open_conditions(finding.states | figures)):
        order = [condition for condition in order if condition in left]
    else:
        # A figure never ends the interview: then the person is asked about it, before all else.
        order, figures = sorted(order, key=lambda condition: condition not in figures), {}
    if not query.interview and order:
        read = {c: state for c, state in finding.states.items() if c != order[0]} | figures
        # What we read into the facts may shorten the interview, but never decides it alone.
        read = read if order[0] in rule.open_conditions(read) else {}
    waiting = order[:1] * (not query.interview) + rule.conditions
    assumed = frozenset(figures.keys() - told.keys())
    return Interview(rule, read | told, tuple(c for c in waiting if c not in told), assumed)


def _figures(finding: Finding, first: list[Condition]) -> dict[Condition, State]:
    """What the message's figures say of those that would be asked, unless the reader disagrees."""
    states, question = finding.states, finding.assessment.question
    return {
        condition: figure.state
        for condition in first + finding.rule.open_conditions(states)
        if (figure := figure_for(condition, question))
        and states.get(condition, figure.state) == figure.state
    }


def _asking(answer: Answer, interview: Interview, library: Library) -> Answer:
    asking = interview.asking
    follow_up = question_for(asking, library.glossary).text if asking else None
    judgment = asking.judgment if asking else ""
    return replace(
        answer, verdict="depends", checks=interview.checks, follow_up=follow_up, judgment=judgment
    )


def _concluded(
    answer: Answer, interview: Interview, finding: Finding, query: Query, may_state: bool
) -> Answer:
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
    # A story's sum may be another than the rule's, and the second reading would share that slip.
    unassumed = {c: state for c, state in interview.states.items() if c not in interview.assumed}
    rests_on_figure = outcome(rule, unassumed) != result
    if doubtful or rests_on_figure or not (may_state and sure_of_article and finding.whole):
        return answer
    retold = _retold(finding, query.history)
    return replace(answer, verdict=retold.lean) if retold and retold.lean == answer.lean else answer


def _retold(finding: Finding, history: Sequence[Exchange]) -> Finding | None:
    """Read the same article again, with the person's answers among the facts."""
    assessment = reassess(finding.library, finding.assessment, history)
    return Finding(finding.library, assessment, assessment.chosen) if assessment.chosen else None


def unchecked(rule: Rule) -> tuple[Check, ...]:
    return Interview(rule, {}, ()).checks
