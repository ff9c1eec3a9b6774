"""An answer as a person reads it: the verdict first, then the law's own words, then the checks."""

from collections.abc import Iterator, Sequence

from bot.cues import place_name
from bot.operator import Operator
from bot.present.checklist import by_figure, checklist
from bot.present.provisions import glosses, law_name, legend, marked, seen_from, source
from bot.present.translations import counterparts
from bot.reply import Block, Button, Mark, bold
from bot.safeguards import Advice
from bot.wording import tr
from bot.words import shortened, word_count
from index.answer import Answer, Evidence
from index.by_words import is_served
from index.glossary import Glossary
from index.language import code_of
from index.law import Law

DISCLAIMER = "Legal information, not legal advice."

_OUTCOMES = {
    "applies": "this rule applies",
    "fails": "this rule's conditions are not met. Another rule or a contract may still apply",
    "excepted": "an exception to this rule applies",
}
_LONGEST_RESTATED = 240
_SUPPORT_CHARACTERS = 450
_MOST_LAWS = 6
_WORDS_TO_JUDGE = 9
# In these, "yes" agrees with a negative question, so the claim that was judged is spelt out.
_CLAIM_SPELT_OUT = {"ja"}


def answer_blocks(
    advice: Advice,
    laws: Sequence[Law],
    operator: Operator,
    glossary: Glossary,
    visible: Sequence[Law] = (),
) -> list[Block]:
    """`laws` were asked. A translation may also come from the others that are `visible`."""
    answer = advice.answer
    if advice.pin:
        heading = tr(
            "An answer from {name}, not from the statute", name=operator.name or tr("the operator")
        )
        blocks = [
            bold(heading),
            Block(
                tr(
                    "To the question “{question}”:\n{answer}",
                    question=advice.pin.question,
                    answer=advice.pin.answer,
                )
            ),
        ]
    elif answer.verdict == "not_covered":
        blocks = [*_not_covered(answer, laws), *(Block(caution) for caution in advice.cautions)]
    elif not answer.evidence:
        blocks = [bold(warning) for warning in advice.warnings]
    else:
        blocks = [
            *_headline(advice),
            *(Block(f"⚠ {warning}") for warning in advice.warnings + advice.cautions),
            *_body(answer, visible or laws),
            *_small_print(advice, glossary),
            *_also(advice),
        ]
    if advice.needs_referral:
        urgency = (
            tr("Court dates and deadlines won't wait: get help now. ") if advice.deadline else ""
        )
        blocks.insert(1 if advice.deadline else len(blocks), Block(urgency + referral(operator)))
    if answer.follow_up and answer.evidence:
        blocks.append(bold(answer.follow_up))
    return blocks


def answer_buttons(
    advice: Advice, turn_id: str, interviewing: bool
) -> tuple[tuple[Button, ...], ...]:
    def row(**labels: str) -> tuple[Button, ...]:
        return tuple(Button(label, f"{verb}:{turn_id}") for verb, label in labels.items() if label)

    answer, rows = advice.answer, []
    if answer.follow_up:
        rows.append(
            row(yes=tr("Yes"), no=tr("No"), unsure=tr("Not sure"), back=tr("Back") * interviewing)
        )
    elif interviewing:
        rows.append(row(back=tr("Back")))
    elif answer.verdict in ("yes", "no"):
        rows.append(row(misread=tr("You misunderstood")))
    elif answer.verdict == "unsure" and answer.checks:
        rows.append(row(interview=tr("Check my case against it")))
    if any(map(by_figure, answer.checks)):
        rows.append(row(interview=tr("Don't assume: ask me")))
    if day := advice.earlier_day:
        rows.append((Button(tr("Use the older text"), f"asof:{turn_id}:{day}"),))
    cites = bool(answer.evidence)
    rows.append(
        row(
            explain=tr("Explain") * cites,
            text=tr("Full text") * cites,
            others=tr("Other articles") * bool(answer.others),
        )
    )
    rows.append(row(up="👍", down="👎"))
    return tuple(filter(None, rows))


def holdings(laws: Sequence[Law]) -> str:
    if not laws:
        return tr("I hold no law that I can show here.")
    more = tr("; and {count} more", count=len(laws) - _MOST_LAWS) if len(laws) > _MOST_LAWS else ""
    return tr(
        "I answer from: {laws}{more}.",
        laws=tr("; ").join(map(law_name, laws[:_MOST_LAWS])),
        more=more,
    )


def referral(operator: Operator) -> str:
    contact = operator.referral or tr("ask a lawyer or a free legal advice service near you.")
    return tr("To talk to a person: {contact}", contact=contact)


def _not_covered(answer: Answer, laws: Sequence[Law]) -> list[Block]:
    question = answer.question
    too_short = word_count(f"{question.facts} {question.claim}") < _WORDS_TO_JUDGE
    if not answer.others and not too_short:
        return [
            bold(tr("The laws that I hold don't cover this.")),
            Block(tr("Other law may. {holdings}", holdings=holdings(laws))),
        ]
    advice = tr(
        "I may have missed it: tell me in one message who did what, and what you want to know."
    )
    return [
        bold(tr("I found no rule for this in the laws that I hold.")),
        Block(
            tr(
                "{advice} Or they may not cover it. Other law may. {holdings}",
                advice=advice,
                holdings=holdings(laws),
            )
        ),
        *_candidates(
            tr("The nearest, which may have nothing to do with it"),
            answer,
            laws[0] if len(laws) == 1 else None,
        ),
    ]


def _candidates(lead: str, answer: Answer, home: Law | None) -> list[Block]:
    names = (
        seen_from(home, p.law, f"{p.article.citation()} {shortened(p.article.caption, 50)}".strip())
        for p in answer.others[:3]
    )
    return [Block(f"{lead}: {tr('; ').join(names)}", "small")] if answer.others else []


def _also(advice: Advice) -> Iterator[Block]:
    for evidence in advice.also:
        passage, law = evidence.passage, evidence.passage.law
        if law.kind == "policy":
            yield bold(tr("A policy, which is not law, may also speak to this."))
        elif law.jurisdiction:
            yield bold(
                tr("The law of {place} may also speak to this.", place=place_name(law.jurisdiction))
            )
        else:
            yield bold(tr("The law may also speak to this."))
        yield source(law, passage.article, passage.citation)
        yield Block(passage.text, "quote")


def _headline(advice: Advice) -> Iterator[Block]:
    answer = advice.answer
    citation, law = answer.evidence[0].passage.citation, answer.evidence[0].passage.law
    if answer.verdict in ("yes", "no"):
        limit = tr(", as far as this rule goes") * (answer.outcome == "fails")
        limit = tr(", as far as this policy goes") if law.kind == "policy" else limit
        opening = (
            tr("Yes{limit}.", limit=limit)
            if answer.verdict == "yes"
            else tr("No{limit}.", limit=limit)
        )
        yield Block(
            f"{opening} {_decided(answer)}\n{_restated(answer, citation)}",
            marks=(Mark("bold", 0, len(opening)),),
        )
    elif answer.verdict == "quote":
        yield bold(tr("{citation} speaks to this.", citation=citation))
    elif answer.outcome:
        proviso = (
            tr(", if a court would agree about “{judgment}”", judgment=answer.judgment)
            if answer.judgment
            else ""
        )
        proviso = tr(" and what I assumed below") * any(map(by_figure, answer.checks)) + proviso
        yield bold(
            tr(
                "On your answers{proviso}, {outcome}.",
                proviso=proviso,
                outcome=tr(_OUTCOMES[answer.outcome]),
            )
        )
    elif answer.verdict == "depends":
        yield bold(
            tr("It depends.")
            if answer.follow_up
            else tr("It depends on what is still marked “?” below.")
        )
    elif not (is_served(law) or answer.evidence[0].spans):
        yield bold(tr("This is the closest match for your words. It may not be the rule."))
    elif advice.warnings:
        yield bold(tr("I can't give a yes or no here. This is the general rule."))
    else:
        yield bold(tr("I'm not sure. This is the closest rule that I found."))


def _decided(answer: Answer) -> str:
    def judged(claim: str) -> str:
        return (
            tr("“{claim}” is right.", claim=claim)
            if answer.verdict == "yes"
            else tr("“{claim}” is wrong.", claim=claim)
        )

    question, asked = answer.question, shortened(answer.question.asked, 200)
    if question.kind == "statement":
        return judged(asked)
    lines = [tr("To your question “{asked}”", asked=asked)]
    if code_of(asked) in _CLAIM_SPELT_OUT:
        lines.append(judged(question.claim.removesuffix("。")))
    return "\n".join(lines)


def _restated(answer: Answer, citation: str) -> str:
    if answer.outcome in ("fails", "excepted"):
        return tr(
            "Under {citation}, {outcome}.", citation=citation, outcome=tr(_OUTCOMES[answer.outcome])
        )
    if answer.outcome == "applies" and len(answer.effect) <= _LONGEST_RESTATED:
        return tr("Under {citation}, “{effect}”.", citation=citation, effect=answer.effect)
    return tr("That is under {citation}, quoted here.", citation=citation)


def _body(answer: Answer, laws: Sequence[Law]) -> Iterator[Block]:
    lead, *support = answer.evidence
    yield source(lead.passage.law, lead.passage.article, lead.passage.citation)
    yield _quotation(lead)
    yield from counterparts([lead.passage], laws)
    room, unquoted = _SUPPORT_CHARACTERS, []
    for evidence in support:
        room -= len(evidence.passage.text)
        citation = seen_from(lead.passage.law, evidence.passage.law, evidence.passage.citation)
        if room >= 0 or (evidence.changes_rule and answer.verdict == "quote"):
            yield bold(
                tr("{citation} changes this in some cases", citation=citation)
                if evidence.changes_rule
                else tr("{citation} goes with it", citation=citation)
            )
            yield Block(evidence.passage.text, "quote")
        else:
            unquoted.append(citation + tr(" (changes this in some cases)") * evidence.changes_rule)
    if unquoted:
        yield Block(tr("Read with: {citations}.", citations=tr(", ").join(unquoted)))
    if answer.follow_up or answer.outcome or answer.verdict == "depends":
        yield from checklist(answer)
    if answer.follow_up and answer.judgment:
        yield Block(
            tr(
                "What counts as “{judgment}” is in the end for a court to say.",
                judgment=answer.judgment,
            ),
            "small",
        )
    if answer.verdict == "unsure" and not answer.outcome:
        yield from _candidates(tr("Or it may be"), answer, lead.passage.law)


def _quotation(evidence: Evidence) -> Block:
    if evidence.answer:
        return Block(evidence.passage.text, "quote", (Mark("bold", *evidence.answer),))
    return marked(evidence.passage.text, evidence.spans)


def _small_print(advice: Advice, glossary: Glossary) -> list[Block]:
    answer, lead = advice.answer, advice.answer.evidence[0]
    notes = [
        tr("You also asked “{question}” Send that on its own.", question=shortened(other, 80))
        for other in answer.question.others[:2]
    ]
    if advice.displaceable:
        notes.append(tr("A contract may change this rule: check yours."))
    if advice.application:
        citation = advice.application.article.citation()
        notes.append(
            tr("This policy covers only what {citation} says.", citation=citation)
            if lead.passage.law.kind == "policy"
            else tr("This law covers only what {citation} says.", citation=citation)
        )
    blocks = [Block(" ".join(notes), "small")] if notes else []
    return [
        *blocks,
        *glosses(glossary, lead.passage.text if is_served(lead.passage.law) else ""),
        *legend(() if lead.answer else lead.spans),
    ]
