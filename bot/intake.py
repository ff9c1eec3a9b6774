"""Bring laws in from files and publishers, and say what came in."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from bot.known_laws import recognise
from bot.present.changes import counted
from bot.present.provisions import law_name, size
from bot.safeguards import unread
from bot.settings import Settings
from index.changes import Comparison
from index.law import Kind, Law
from index.library import Library
from index.progress import progress
from index.readers import Skipped, read_laws
from index.shard import characters_in
from index.sources.fetch import fetch, next_version
from index.sources.publishers import is_source, source_named
from index.store import Store, Subscription
from index.versions import Versions
from index.workers import side_by_side
from inference.errors import LawbotError
from inference.models import Models

# Some six Civil Codes. More than this takes long enough to be worth searching meanwhile.
_AT_ONCE_CHARACTERS = 2_000_000


@dataclass
class Batch:
    laws: list[Law] = field(default_factory=list)
    subscriptions: list[Subscription] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


class Intake:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._store = settings, Store(settings.home)

    def read(self, sources: Sequence[str], kind: Kind, details: Mapping[str, str]) -> Batch:
        """`details` are the operator's own, and come before what a file says."""
        if not all(source.strip() for source in sources):
            # An unset shell variable would otherwise name the working folder.
            raise LawbotError("A source is empty. Name a file, a folder or a publisher's law.")
        # A misspelt name is refused before anything is downloaded.
        named = [source_named(s) if is_source(s) else Path(s) for s in sources]
        batch = Batch()
        for source in dict.fromkeys(named):
            if isinstance(source, Path):
                with progress("Reading", None, "files") as done:
                    for found in read_laws(source, kind):
                        if isinstance(found, Skipped):
                            batch.skipped.append(found)
                        else:
                            batch.laws.append(self._detailed(found, details))
                        done(1)
                continue
            fetched = fetch(Subscription("", source), kind, self._settings.sources_url)
            if fetched.law is None:
                raise LawbotError(f"{source} gave no file.")
            batch.laws.append(law := self._detailed(fetched.law, details))
            batch.subscriptions.append(replace(fetched.subscription, law=law.id))
        if len(batch.laws) > 1 and {"id", "title"} & set(details):
            raise LawbotError(f"--id and --title name one law, and {len(batch.laws)} were found.")
        return batch

    def keep(
        self,
        batch: Batch,
        announce: Callable[[str], None] = lambda news: None,
        hand_out: Callable[[Sequence[Law]], None] = lambda laws: None,
    ) -> list[Law]:
        """The laws as the store now has them. `hand_out` may have the models run elsewhere."""
        if not batch.laws:
            raise LawbotError("No law was found there.")
        keys = Counter((law.id, law.date) for law in batch.laws)
        if twice := next((key for key, count in keys.items() if count > 1), None):
            raise LawbotError(
                f"Two of these texts have the same id and date ({twice[0]}). Add them one by one, "
                "with --id."
            )
        held = self._store.texts()
        if sum(map(characters_in, batch.laws)) > _AT_ONCE_CHARACTERS:
            self._keep_words(held, batch.laws, announce)
        hand_out(batch.laws)
        library = self._library(held, batch.laws)
        other_days = [law for law in batch.laws if library.laws.get(law.id) is not law]
        with side_by_side():
            for each in (*(self._library([], [law], law.date) for law in other_days), library):
                each.compute()
                each.find_relations()
        self._store.add(batch.laws, batch.subscriptions)
        for gone in _overwritten(held, batch.laws):
            announce(f"This replaced another text with the id {gone.id}: {law_name(gone)}")
        library.drop_other_indexes()
        law_ids = dict.fromkeys(law_id for law_id, _ in keys)
        stored = (text for law_id in law_ids for text in self._store.texts(law_id))
        return [text for text in stored if (text.id, text.date) in keys]

    def subscriptions(self, law_ids: Collection[str]) -> list[Subscription]:
        held = self._store.subscriptions()
        if unknown := sorted(set(law_ids) - {subscription.law for subscription in held}):
            raise LawbotError(f"No law with the id {unknown[0]!r} came from a source or a URL.")
        return [each for each in held if not law_ids or each.law in law_ids]

    def update(self, subscription: Subscription) -> Law | None:
        """The new version, if there is one."""
        versions = Versions(self._store.texts(subscription.law))
        fetched = next_version(subscription, versions, self._settings.sources_url)
        if fetched.law:
            return self.keep(Batch([fetched.law], [fetched.subscription]))[0]
        self._store.add([], [fetched.subscription])
        return None

    def summary(self, laws: Sequence[Law]) -> Iterator[str]:
        library = Library(laws, self._models, self._settings.home)
        for law in laws:
            yield f"Added {law.id}: {law_name(law)}, {size(law)}"
            yield from (f"  {remark}" for remark in self._remarks(library, law))

    def _keep_words(
        self, held: Sequence[Law], laws: Sequence[Law], announce: Callable[[str], None]
    ) -> None:
        known = {law.id for law in held}
        new = [replace(law, pending=True) for law in laws if law.id not in known]
        self._library(held, new).compute()
        self._store.add_pending(laws)
        if new:
            announce(
                "The new laws can be searched by their words now, and get verdicts when this "
                "ends. A running service takes up each step at /reload. If this is stopped, run "
                "it again to carry on."
            )

    def _library(self, held: Sequence[Law], added: Sequence[Law], day: str = "") -> Library:
        """As it will be once these are stored."""
        replaced = _replacing(added)
        texts = [*(law for law in held if (law.id, law.date) not in replaced), *added]
        return Library(Versions(texts).on(day), self._models, self._settings.home)

    def _remarks(self, library: Library, law: Law) -> Iterator[str]:
        if law.kind == "statute" and (outside := sum(not a.unit for a in law.articles)):
            yield f"Provisions in schedules: {outside}."
        if lapsed := sum(article.repealed for article in law.articles):
            yield f"Repealed or not in force, so never answered from: {lapsed}."
        if older := [text for text in self._store.texts(law.id) if text.date < law.date]:
            yield f"Since the text of {older[-1].date}: {counted(Comparison(older[-1], law))}."
        yield from unread(library, [law])
        if not law.date:
            yield f"It has no date. Set it: lawbot set {law.id} --date YYYY-MM-DD"

    def _detailed(self, law: Law, details: Mapping[str, str]) -> Law:
        """A further text of a law keeps its jurisdiction, unless it names one itself."""
        law = replace(law, **details)  # type: ignore[arg-type]
        if "jurisdiction" in details:
            return law
        known = recognise(law)
        if stated := known.jurisdiction if known else law.jurisdiction:
            return replace(law, jurisdiction=stated)
        held = self._store.texts(law.id)
        return replace(law, jurisdiction=held[-1].jurisdiction) if held else law

    @cached_property
    def _models(self) -> Models:
        return Models(self._settings.bundle)


def _replacing(added: Sequence[Law]) -> dict[tuple[str, str], Law]:
    """By the id and date of each text that it would replace."""
    return {(law.id, date): law for law in added for date in (law.date, "")}


def _overwritten(held: Sequence[Law], added: Sequence[Law]) -> list[Law]:
    """Two files of one name get one id, so an operator may not have meant it."""
    new = _replacing(added)
    return [law for law in held if new.get((law.id, law.date), law).articles != law.articles]
