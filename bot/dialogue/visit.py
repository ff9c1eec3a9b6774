"""One message being answered, with what its sender may see."""

import hashlib
import re
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.conversations import Conversations, Turn
from bot.dialogue.context import RECENT_SECONDS
from bot.dialogue.term_buttons import with_term_buttons
from bot.edition import Edition, Shelf
from bot.incoming import Incoming
from bot.present.paging import paginate
from bot.reply import Block, Button, Reply
from bot.settings import Settings
from bot.wording import tr
from index.law import Law
from index.passage import Passage, passages_of
from index.versions import Versions
from inference.errors import LawbotError

_COMMAND = re.compile(r"(?<![^\s。、])/(?!explain|reload|lawbot)([a-z]+)(?![\w/])")


def text_changed() -> LawbotError:
    return LawbotError(
        tr("The text that I answer from has changed since that answer. Please ask again.")
    )


@dataclass(frozen=True)
class Visit:
    """`as_of` is the day whose law the sender has chosen, or empty for today."""

    incoming: Incoming
    shelf: Shelf
    conversations: Conversations
    settings: Settings
    as_of: str = ""

    @cached_property
    def edition(self) -> Edition:
        return self.shelf.edition(self.as_of)

    @cached_property
    def versions(self) -> Versions:
        return self.edition.versions.only(self.edition.permitted(self.incoming))

    @cached_property
    def id(self) -> str:
        """The reply's id. A message that is handled again after a crash gets the same one."""
        return hashlib.sha256(f"{self.incoming.chat_key} {self.incoming.id}".encode()).hexdigest()[
            :12
        ]

    @cached_property
    def laws(self) -> list[Law]:
        return self.edition.laws(self.versions.texts)

    @cached_property
    def laws_in_use(self) -> list[Law]:
        chosen = self.conversations.chosen_law(self.incoming)
        return self.edition.laws([chosen]) if chosen in self.versions.texts else self.laws

    def last_question(self, any_thread: bool = False) -> Turn | None:
        return self._allowed(self.conversations.last_question(self.incoming, self.id, any_thread))

    def was_just_answered(self) -> bool:
        last = self.last_question()
        return bool(last and last.passages and time.time() - last.created < RECENT_SECONDS)

    def quoted_laws(self, turn: Turn) -> list[Law]:
        """Those whose text is still the one that the turn quoted."""
        law_ids = {law_id for law_id, _, _ in turn.passages} or turn.laws
        return [law for law in self.edition.laws(law_ids) if law.date == turn.laws[law.id]]

    def unblocked(self, passages: Sequence[Passage]) -> list[Law]:
        """The laws that may give a translation of the first of these."""
        numbers, blocked = [p.article.number for p in passages[:1]], self.edition.blocked
        return [law for law in self.laws if not any((law.id, n) in blocked for n in numbers)]

    def spelt(self, hint: str) -> str:
        """Slack reserves most command names, so there they follow /lawbot."""
        return (
            _COMMAND.sub(r"/lawbot \1", hint) if self.incoming.person.platform == "slack" else hint
        )

    def own_turn(self, turn_id: str) -> Turn:
        turn = self._allowed(self.conversations.own(self.incoming, turn_id))
        if turn is None:
            raise LawbotError(
                tr("That button is someone else's, or has expired. Ask me your own question.")
            )
        return turn

    def passages(self, turn: Turn, keys: Iterable[tuple[str, str, int]]) -> list[Passage]:
        found = []
        for law_id, number, start in keys:
            law = self.edition.library.laws.get(law_id)
            article = law.find(number) if law and law.date == turn.laws[law_id] else None
            every = passages_of(law, article) if law and article else []
            if not (same := [p for p in every if p.paragraph.start == start]):
                raise text_changed()
            found += same
        return found

    def new_turn(self, laws: Iterable[Law]) -> Turn:
        models, shown = self.edition.library.models.bundle.version, {law.id: law for law in laws}
        dates = {law.id: law.date for law in shown.values()}
        current = tuple(law.id for law in shown.values() if law.current)
        blocked = self.edition.blocked
        return Turn(self.id, dates, models, created=time.time(), current=current, blocked=blocked)

    def page(self, turn: Turn, number: int) -> Reply:
        """It was written with the first, so a text that it gives as today's must still be so."""
        todays = {law.id: law.date for law in self.versions.on()}
        if any(todays.get(law_id) != turn.laws[law_id] for law_id in turn.current):
            raise text_changed()
        # A page doesn't record what it quotes, so any later block closes it.
        if not self.edition.blocked <= turn.blocked:
            raise text_changed()
        return turn.pages[number]

    def reply(
        self,
        blocks: Sequence[Block],
        turn: Turn,
        buttons: tuple[tuple[Button, ...], ...] = (),
        footer: Sequence[Block] = (),
        opened: Collection[str] = (),
    ) -> Reply:
        """The first page. The turn is stored if anything can come back to it.

        Defined terms get buttons, except those that the reply has `opened` itself.
        """
        outcome = turn.verdict or "command"
        footer = [*self._day_notice(), *footer]
        whole = self.incoming.person.platform == "terminal"
        *earlier, last = [(*blocks, *footer)] if whole else paginate(blocks, footer)
        pages = [
            Reply(
                page,
                (
                    (
                        Button(
                            tr("More ({page} of {pages})", page=i + 2, pages=len(earlier) + 1),
                            f"more:{turn.id}:{i + 1}",
                        ),
                    ),
                ),
                outcome,
            )
            for i, page in enumerate(earlier)
        ] + [Reply(last, buttons, outcome)]
        if any(block.tone == "quote" for block in blocks) and self.shelf.extractor.able:
            extracted = map(self.shelf.extractor.of, self.quoted_laws(turn))
            terms = {term for one in extracted for term in one.terms} - set(opened)
            pages = [with_term_buttons(page, turn, terms) for page in pages]
        if pages[0].buttons:
            self.conversations.save(
                self.incoming, replace(turn, pages=tuple(pages) if earlier else ())
            )
        return pages[0]

    def show(self, blocks: Sequence[Block], laws: Iterable[Law] = ()) -> Reply:
        return self.reply(blocks, self.new_turn(laws))

    def _day_notice(self) -> list[Block]:
        if not self.as_of:
            return []
        gap = tr(" Laws with no text that old are left out.") * (
            len(self.laws) < len(self.versions.texts)
        )
        notice = tr(
            "You chose the law as of {as_of}.{gap} /asof today goes back to today's.",
            as_of=self.as_of,
            gap=gap,
        )
        return [Block(self.spelt(notice), "small")]

    def _allowed(self, turn: Turn | None) -> Turn | None:
        """Access may have been withdrawn since."""
        return turn if turn and set(turn.laws) <= set(self.versions.texts) else None
