"""Route each message, and own the edition in use."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal

from bot.conversations import Conversations
from bot.cues import is_foreign, mentions_danger
from bot.dialogue import admin, commands, questions
from bot.dialogue.context import FRAGMENT_WORDS, goes_back, typed_response
from bot.dialogue.menu import HANDLERS, QUOTING, command_of
from bot.dialogue.rows import query_of
from bot.dialogue.small_talk import small_talk
from bot.dialogue.tongue import language_for
from bot.dialogue.visit import Visit
from bot.edition import Ask, Edition, Shelf, load_edition
from bot.incoming import Incoming, Person
from bot.operator import change_operator, read_operator
from bot.present.answers import DISCLAIMER, answer_blocks, referral
from bot.present.paging import paginate
from bot.reply import Block, Reply, bold, say
from bot.safeguards import Advice, advise
from bot.settings import Settings
from bot.wording import speaking, tr, tr_filled
from bot.words import word_count
from index.answer import MAX_QUESTION
from index.citations import looks_like_citation
from index.counsel import checked
from index.language import MAIN, code_of
from index.law import Law
from inference.errors import LawbotError

_FRAGMENT_SECONDS, _PASTE_SECONDS = 3.0, 1.5
# Telegram cuts a paste at 4,096 characters, or a little before.
_PASTE_CHARACTERS = 3800
_ENDS_ASKING = re.compile(r"(?:[?？]|(?:[すたのう]|せん)か。?)$")
_EMERGENCY = "Call your local emergency number now, or go to a safe place and ask someone to call."


class Dialogue:
    """`admit` may refuse a set of laws, at the start and at each reload. Without `prepare`, each
    model loads when first needed, which suits a single question."""

    def __init__(
        self,
        settings: Settings,
        admit: Callable[[Sequence[Law]], None] = lambda laws: None,
        prepare: bool = True,
    ) -> None:
        self._settings, self._admit = settings, admit
        self._conversations = Conversations(settings.home, settings.retention_days)
        self._changing = threading.Lock()
        self.extra_status: Callable[[], list[str]] = list
        self._deploy: Callable[[Edition], Ask] = lambda edition: edition.ask
        self._shelf = self._load()
        if prepare:
            admin.prepare(self.edition.library)
            self._shelf.prepare()
            # The language identifier would take half a second of somebody's question.
            is_foreign("Guten Tag")

    @property
    def edition(self) -> Edition:
        """Today's."""
        return self._shelf.edition()

    def answer_through(self, deploy: Callable[[Edition], Ask]) -> None:
        """`deploy` takes this edition, and each reloaded one, to wherever it is to be asked."""
        self._shelf, self._deploy = self._shelf.asking(deploy(self.edition)), deploy

    def respond(self, incoming: Incoming, warned: bool = False) -> Reply:
        """`warned` says that the reply of `urgent` has gone out already."""
        remembered = self._conversations.language(incoming.person)
        if (code := language_for(incoming, remembered)) != remembered:
            self._conversations.remember_language(incoming.person, code)
        with speaking(code):
            return replace(self._respond(incoming, warned), language=code)

    def urgent(self, incoming: Incoming) -> Reply | None:
        edition, (command, text) = self.edition, command_of(incoming)
        if incoming.action or command in admin.ADMIN_COMMANDS or not text.strip():
            return None
        if small_talk(text) or (word_count(text) <= 2 and typed_response(text)):
            return None
        readable = text[:MAX_QUESTION].encode(errors="replace").decode()
        if not (mentions_danger(readable) or edition.library.in_danger(readable)):
            return None
        # Always in the language of the message itself: it may come before any other.
        with speaking(code := code_of(readable)):
            heading = bold(
                tr(
                    "If you or someone else is in danger, or you are thinking of hurting "
                    "yourself, get help now."
                )
            )
            contacts = Block(edition.operator.emergency or tr(_EMERGENCY))
        return Reply((heading, contacts), outcome="emergency", language=code)

    def ask_json(self, row: Any, person: Person) -> dict[str, Any]:
        _, advice, urgent = self._ask(row, person)
        return advice.as_json() | {"emergency": urgent.text if urgent else None}

    def ask_once(self, row: Any, person: Person) -> list[Block]:
        """An answer outside any conversation: nothing is stored."""
        visit, advice, urgent = self._ask(row, person)
        with speaking(language_for(visit.incoming)):
            operator, glossary = visit.edition.operator, visit.edition.library.glossary
            visible = visit.unblocked([each.passage for each in advice.answer.evidence])
            blocks = answer_blocks(advice, visit.laws, operator, glossary, visible)
            return [*(urgent.blocks if urgent else ()), *blocks, Block(tr(DISCLAIMER), "small")]

    def home(self, person: Person) -> Reply:
        with speaking(self._conversations.language(person)):
            blocks = commands.introduction(self._visit(Incoming("", person, person.id)))
        return Reply(paginate(blocks)[0])

    def lane(self, incoming: Incoming) -> Literal["models", "quick", "reload"]:
        command, text = command_of(incoming)
        if incoming.action:
            return "models" if incoming.action.split(":")[0] in questions.ASKING_VERBS else "quick"
        if command == "reload" and self._is_admin(incoming):
            return "reload"
        return "quick" if command not in ("", "cite") or small_talk(text) else "models"

    def joins(self, incoming: Incoming) -> bool:
        command, text = command_of(incoming)
        alone = incoming.action or incoming.edited or incoming.attachment or command
        return not (alone or small_talk(text) or typed_response(text) or goes_back(text))

    def settle_seconds(self, incoming: Incoming) -> float:
        text = incoming.text.strip()
        if not self.joins(incoming):
            return 0
        if len(text) >= _PASTE_CHARACTERS:
            return _PASTE_SECONDS
        fragment = (
            word_count(text) <= FRAGMENT_WORDS
            and not _ENDS_ASKING.search(text)
            and not looks_like_citation(text)
        )
        return _FRAGMENT_SECONDS if fragment else 0

    def expire(self) -> None:
        self._conversations.expire()

    def _respond(self, incoming: Incoming, warned: bool) -> Reply:
        # One read of the reference: a reload can't mix editions within a reply.
        visit = self._visit(incoming, self._conversations.chosen_day(incoming))
        try:
            reply = self._route(visit)
        except LawbotError as error:
            reply = say(visit.spelt(tr_filled(str(error)[:1000])), "refused")
        urgent = None if warned else self.urgent(incoming)
        if (warned or urgent) and reply.outcome == "not_covered":
            # Someone in danger should not hear next that the law has nothing for them.
            help_ = tr(
                "Your safety comes first. {referral}", referral=referral(visit.edition.operator)
            )
            reply = say(
                tr("{help}\nAsk me about the law whenever you are ready.", help=help_),
                reply.outcome,
            )
        return (_extended(reply, before=urgent.blocks) or urgent) if urgent else reply

    def _ask(self, row: Any, person: Person) -> tuple[Visit, Advice, Reply | None]:
        query, day = query_of(row)
        visit = self._visit(Incoming("", person, "", query.text), day)
        gaps = visit.versions.gaps(day) if day else []
        with speaking(language_for(visit.incoming)):
            advice = advise(visit.edition, replace(query, laws=tuple(law.id for law in visit.laws)))
            advice = replace(advice, cautions=(*advice.cautions, *map(tr_filled, gaps)))
        return visit, advice, self.urgent(visit.incoming)

    def _visit(self, incoming: Incoming, day: str = "") -> Visit:
        return Visit(incoming, self._shelf, self._conversations, self._settings, day)

    def _load(self) -> Shelf:
        edition = load_edition(self._settings)
        self._admit(list(edition.library.laws.values()))
        return Shelf(edition, self._settings.home)

    def _is_admin(self, incoming: Incoming) -> bool:
        person = incoming.person
        return person.platform == "terminal" or (
            not person.anonymous and self._settings.is_admin(person.key)
        )

    def _route(self, visit: Visit) -> Reply:
        incoming = visit.incoming
        if incoming.action:
            return questions.press(visit, incoming.action)
        command, text = command_of(incoming)
        if text:
            checked(text)
        if not command:
            if incoming.attachment and word_count(text) <= FRAGMENT_WORDS:
                raise LawbotError(
                    tr(
                        "I can't read pictures, files or voice messages. Please type what it says, "
                        "and your question."
                    )
                )
            return questions.converse(visit, text)
        if incoming.edited:
            raise LawbotError(
                tr("I don't run a command that was edited. Send it again as a new message.")
            )
        if command in HANDLERS:
            reply = HANDLERS[command](visit, text)
            notice = commands.first_contact(visit) if command in QUOTING else []
            return _extended(reply, after=notice) or reply
        if command not in admin.ADMIN_COMMANDS:
            raise LawbotError(
                tr("I don't know /{command}. /help lists what I can do.", command=command)
            )
        if not self._is_admin(incoming):
            yours = tr(" Your id is {key}.", key=incoming.person.key) * incoming.private
            raise LawbotError(
                tr("Only an admin can use /{command}.{yours}", command=command, yours=yours)
            )
        with speaking(MAIN):
            return visit.show([Block(self._administer(visit, command, text))])

    def _administer(self, visit: Visit, command: str, text: str) -> str:
        if command == "status":
            return "\n".join(admin.status(self.edition) + self.extra_status())
        if command == "trace":
            return admin.trace(self._conversations.trace(text))
        with self._changing:
            if command == "reload":
                return self._reload(visit.incoming)
            change, confirmation = admin.control(self.edition, command, text)
            change_operator(self._settings.home, change)
            # Other edits of the file wait for /reload, which checks them against the laws.
            saved = read_operator(self._settings.home)
            controls = {name: getattr(saved, name) for name in ("verdicts", "blocked", "pins")}
            operator = self.edition.operator.model_copy(update=controls)
            self._shelf = self._shelf.with_operator(operator)
            return confirmation

    def _reload(self, incoming: Incoming) -> str:
        try:
            shelf = self._load()
            admin.check(new := shelf.edition())
            shelf.prepare()
            shelf = shelf.asking(self._deploy(new))
        except Exception as error:  # Whatever is wrong with the new files, the old ones serve on.
            return f"Not reloaded: {error}\nThe old models and laws are still in use."
        old, self._shelf = self.edition, shelf
        visible = old.permitted(incoming) | new.permitted(incoming)
        return "Reloaded.\n" + (
            "\n".join(admin.changes(old, new, visible)) or "Nothing has changed."
        )


def _extended(
    reply: Reply, before: Sequence[Block] = (), after: Sequence[Block] = ()
) -> Reply | None:
    """None if it would no longer fit one message."""
    blocks, *overflow = (
        paginate([*before, *reply.blocks, *after]) if before or after else [reply.blocks]
    )
    return None if overflow else replace(reply, blocks=blocks)
