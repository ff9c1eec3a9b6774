"""/explain, and the buttons that lead to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.caveats import caveat_blocks
from bot.conversations import Turn
from bot.dialogue.commands import cited_by_name
from bot.dialogue.visit import Visit
from bot.present.explanation import explanation, pasted_explanation
from bot.present.illustration import can_illustrate, illustration
from bot.reply import Button, Reply
from bot.wording import tr
from index.citations import Cited, looks_like_citation
from index.passage import Passage
from inference.errors import LawbotError


def explain(visit: Visit, subject: str) -> Reply:
    if not subject:
        # Slack's slash commands come with no thread.
        if last := visit.last_question(any_thread=not visit.incoming.thread):
            return explain_turn(visit, last)
        raise LawbotError(
            tr("Ask a question first, or send /explain with a citation or a sentence.")
        )
    if looks_like_citation(subject):
        return _explained(visit, cited_by_name(visit, subject).passages)
    return visit.show(pasted_explanation(visit.edition.library, subject))


def explain_turn(visit: Visit, turn: Turn) -> Reply:
    passages = visit.passages(turn, turn.passages[:1])
    if not passages:
        raise LawbotError(tr("My last answer quoted no provision. Send /explain with a citation."))
    return _explained(visit, passages)


def picture(visit: Visit, turn: Turn) -> Reply:
    """Of the whole article, whichever paragraph was explained."""
    passages = visit.passages(turn, turn.passages[:1])
    if not passages:
        raise LawbotError(tr("There is no provision to draw. Send /explain with a citation."))
    cited = Cited(passages[0].law, passages[0].article)
    notes = [note.text for note in caveat_blocks(visit.edition, cited, tr("Note:"))]
    return illustration(visit.edition.library, cited.passages, notes)


def _explained(visit: Visit, passages: Sequence[Passage]) -> Reply:
    first = passages[0]
    blocks = explanation(visit.edition.library, passages, visit.edition.blocked)
    cited = Cited(first.law, first.article) if len(passages) > 1 else Cited.of(first)
    blocks += caveat_blocks(visit.edition, cited)
    turn = replace(visit.new_turn([first.law]), passages=(first.key,))
    if visit.incoming.person.platform == "terminal" or not can_illustrate(first):
        return visit.reply(blocks, turn)
    offer = (Button(tr("Picture of the whole article"), f"picture:{turn.id}"),)
    reply = visit.reply(blocks, turn, (offer,))
    # A long article gains most from a picture, so the offer does not wait for its last page.
    return reply if offer in reply.buttons else replace(reply, buttons=(*reply.buttons, offer))


HANDLERS: dict[str, Callable[[Visit, str], Reply]] = {"explain": explain}
# What each button does, given the turn that it stands under and its own argument.
BUTTONS: dict[str, Callable[[Visit, Turn, str], Reply]] = {
    "explain": lambda visit, turn, _: explain_turn(visit, turn),
    "picture": lambda visit, turn, _: picture(visit, turn),
}
