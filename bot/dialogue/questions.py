"""Questions, the interview that may follow, and the buttons under an answer."""

import re
import time
from dataclasses import replace

from bot.caveats import excerpts
from bot.conversations import Turn
from bot.cues import named_places
from bot.dialogue import commands, defining, explaining, rights, versions
from bot.dialogue.context import RECENT_SECONDS, goes_back, in_context, typed_response
from bot.dialogue.plain_requests import plain_request
from bot.dialogue.small_talk import small_talk
from bot.dialogue.visit import Visit, text_changed
from bot.present.answers import DISCLAIMER, answer_blocks, answer_buttons, referral
from bot.reply import Block, Button, Reply, bold, say
from bot.safeguards import advise
from bot.wording import tr
from bot.words import STOPS, shortened, word_count
from index.answer import Query
from index.citations import Cited, cites_one_of
from index.language import language_of
from index.versions import parse_day
from inference.errors import LawbotError
from inference.follow_up import Exchange, Response

RESPONSES: dict[str, Response] = {"yes": "yes", "no": "no", "unsure": "unsure"}
# The buttons that run the models again.
ASKING_VERBS = frozenset({*RESPONSES, "back", "interview", "misread", "asof"})

_HEDGED = re.compile(
    r"(?:yes|no|yeah|well|sort of|kind of|partly|probably|i think)(?:,| but| so|$)|ok(?:ay)?$"
    r"|(?:はい|いいえ|ええ|うん|いや|まあ)(?:[、。,\s]|$)|たぶん|多分|おそらく|一応"
    # A bare verb is no answer to a question that quotes a negative condition.
    r"|(?:まだ)?(?:して?い?|あり|い)?(?:ました|ません(?:でした)?|ます|ない|ないです)$|まだ(?:です)?$"
)


def converse(visit: Visit, message: str) -> Reply:
    last = visit.last_question()
    # An edited message replaces the last question, and so can't carry on from it.
    earlier = None if visit.incoming.edited else last
    if (
        earlier
        and earlier.query
        and (reply := _in_interview(visit, earlier, earlier.query, message))
    ):
        return reply
    match small_talk(message):
        case "thanks":
            return say(tr("You're welcome. Ask again whenever you need to."))
        case "for a person":
            return commands.human(visit, "")
        case "greeting":
            return commands.start(visit, "")
    words = message.strip(STOPS)
    if typed_response(message) and word_count(message) <= 3:
        return say(
            tr("I have no question waiting. Tell me what happened, and what you want to know.")
        )
    if not words.isdecimal() and cites_one_of(words, visit.laws):
        return commands.article(visit, words)
    if reply := plain_request(visit, message):
        return reply
    # A Slack thread is one conversation; a Telegram topic is a whole room.
    in_thread = visit.incoming.person.platform == "slack" and bool(visit.incoming.thread)
    query = in_context(message, earlier, in_thread)
    return answer(
        visit, query, last, tr("I read this with your earlier message.") * (query.text != message)
    )


def _in_interview(visit: Visit, last: Turn, query: Query, message: str) -> Reply | None:
    typed = message.strip(" .!。！").lower()
    if query.history and goes_back(typed):
        return _ask_again(visit, "back", last, query)
    if not last.follow_up:
        return None
    if response := typed_response(message):
        return _ask_again(visit, response, last, query)
    if _HEDGED.match(typed) and not (
        language_of(typed).asks_something(typed) or {"?", "？"} & set(typed)
    ):
        return say(
            tr(
                "Please answer yes, no or not sure, or ask something new.\n{follow_up}",
                follow_up=last.follow_up,
            )
        )
    return None


def answer(visit: Visit, query: Query, last: Turn | None, remark: str = "") -> Reply:
    edition, laws = visit.edition, visit.laws_in_use
    place = named_places(query.text) or _place_told(last, query)
    advice = advise(edition, replace(query, laws=tuple(law.id for law in laws)), place)
    result = advice.answer
    if last and query.history and result.evidence:
        # After /use or /reload the search may find another rule, which nobody was asked about.
        asked_about = [key[:2] for key in last.passages]
        if asked_about and result.evidence[0].passage.key[:2] not in asked_about:
            raise text_changed()
    if last and last.query and query.text.startswith(last.query.text):
        # The earlier question has had its answer.
        result = replace(result, question=replace(result.question, others=()))
        advice = replace(advice, answer=result)
    passages = [evidence.passage for evidence in result.evidence]
    visible = visit.unblocked(passages)
    blocks = answer_blocks(advice, laws, edition.operator, edition.library.glossary, visible)
    others = [*(evidence.passage for evidence in advice.also), *result.others]
    turn = replace(
        visit.new_turn(passage.law for passage in passages + others),
        query=query,
        place=place,
        verdict=result.verdict,
        follow_up=result.follow_up,
        passages=tuple(passage.key for passage in passages),
        others=tuple(passage.key for passage in others),
    )
    extras = [Block(remark, "small")] if remark else []
    if visit.incoming.attachment:
        extras.append(Block(tr("I can't read pictures or files, so I went by your words alone.")))
    clause = advice.application
    if clause and visit.conversations.first_time(visit.incoming, repr(clause.key), visit.id):
        scope = shortened(clause.text, 500)
        extras += [
            bold(tr("Check that it covers you: {citation}", citation=clause.citation)),
            Block(scope, "quote"),
        ]
    extras += commands.first_contact(visit)
    # A question to the person stays last, above its buttons.
    position = len(blocks) - bool(result.follow_up)
    blocks[position:position] = extras
    footer = [Block(tr("{disclaimer} Reply {id}", disclaimer=tr(DISCLAIMER), id=visit.id), "small")]
    return visit.reply(blocks, turn, answer_buttons(advice, visit.id, bool(query.history)), footer)


def _place_told(last: Turn | None, query: Query) -> str:
    """It lapses for a new question, but not for the buttons under the one that it went with."""
    if last is None:
        return ""
    same = last.query is not None and last.query.text == query.text
    return last.place if same or time.time() - last.created < RECENT_SECONDS else ""


def press(visit: Visit, action: str) -> Reply:
    verb, turn_id, argument = [*action.split(":", 2), "", ""][:3]
    turn = visit.own_turn(turn_id)
    if verb == "more" and argument.isdecimal() and int(argument) < len(turn.pages):
        return visit.page(turn, int(argument))
    if verb == "asof" and turn.query:
        then = versions.moved_to(visit, parse_day(argument))
        return answer(then, replace(turn.query, history=(), interview=False), turn)
    if verb in ASKING_VERBS and turn.query:
        return _ask_again(visit, verb, turn, turn.query)
    if verb in ("up", "down", "share"):
        return _rate(visit, verb, turn)
    if verb in explaining.BUTTONS:
        return explaining.BUTTONS[verb](visit, turn, argument)
    if verb == "define":
        return defining.open_term(visit, turn, argument)
    if verb in rights.HANDLERS:
        return rights.HANDLERS[verb](visit, argument)
    if verb == "others":
        others = visit.passages(turn, turn.others)
        if any(passage.key[:2] in visit.edition.blocked for passage in others):
            raise text_changed()
        blocks = [
            bold(tr("Other articles that may matter")),
            *excerpts(visit.edition, others),
            commands.how_to_open(visit),
        ]
        return visit.show(blocks, (passage.law for passage in others))
    if verb == "text":
        passages = {p.key[:2]: p for p in visit.passages(turn, turn.passages)}.values()
        return commands.show_articles(visit, [Cited(p.law, p.article) for p in passages])
    raise LawbotError(tr("I don't know that button. Please ask again."))


def _ask_again(visit: Visit, verb: str, turn: Turn, query: Query) -> Reply:
    # Fails if the law has changed, since the answers so far were about the old rule.
    visit.passages(turn, turn.passages)
    if verb in RESPONSES and turn.follow_up:
        exchange = Exchange(turn.follow_up, RESPONSES[verb])
        return answer(visit, replace(query, history=(*query.history, exchange)), turn)
    if verb in ("back", *RESPONSES):
        return answer(visit, replace(query, history=query.history[:-1]), turn)
    if verb == "interview":
        return answer(visit, replace(query, history=(), interview=True), turn)
    visit.conversations.rate(turn.id, rating=-1)
    apology = tr(
        "Sorry. Set my last answer aside. If this is the wrong rule, tell me again in other words."
    )
    return answer(visit, replace(query, history=(), interview=True), turn, apology)


def _rate(visit: Visit, verb: str, turn: Turn) -> Reply:
    if verb == "share":
        visit.conversations.rate(turn.id, shared=True)
        return say(
            visit.spelt(tr("Thank you. It is shared without your name. /forget takes it back."))
        )
    visit.conversations.rate(turn.id, rating=1 if verb == "up" else -1)
    thanks = (
        tr("Thank you.")
        if verb == "up"
        else tr("Sorry about that. {referral}", referral=referral(visit.edition.operator))
    )
    request = tr(
        "May the operator use the text of your question, without your name, to improve me?"
    )
    reply = visit.show([Block(f"{thanks}\n{request}")])
    return replace(
        reply, buttons=(*reply.buttons, (Button(tr("Share my question"), f"share:{turn.id}"),))
    )
