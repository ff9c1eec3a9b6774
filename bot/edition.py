"""Models, laws and the operator's file, loaded together. A reload swaps the whole."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

from bot.incoming import Incoming
from bot.known_laws import recognise
from bot.operator import FILE_NAME, Operator, read_operator
from bot.settings import Settings
from index import counsel
from index.answer import Answer, Query
from index.glossary import Glossary
from index.law import Law
from index.library import Library
from index.relations import Extractor
from index.store import Store
from index.versions import Versions
from inference.errors import LawbotError
from inference.models import Models
from inference.runtime import Floats

ArticleKey = tuple[str, str]
Ask = Callable[[Library, Query], Answer]

# Today's, and those of the other days most lately asked for.
_EDITIONS_KEPT = 3


@dataclass(frozen=True)
class Edition:
    """`library` has one text of each law, that of one day. `versions` has them all."""

    library: Library
    versions: Versions
    operator: Operator
    operator_notes: dict[ArticleKey, list[str]]
    blocked: frozenset[ArticleKey]
    pin_vectors: tuple[Floats, ...]
    # Here, or on the replicas that hold this edition.
    ask: Ask = counsel.ask

    @cached_property
    def notes(self) -> dict[ArticleKey, list[str]]:
        notes = {key: list(texts) for key, texts in self.operator_notes.items()}
        for law in self.library.laws.values():
            known = recognise(law)
            for number, text in known.notes_on(law).items() if known else ():
                notes.setdefault((law.id, number), []).insert(0, text)
        return notes

    def permitted(self, incoming: Incoming) -> set[str]:
        """The one place that decides who may see which law."""
        person = incoming.person
        places = {":".join(filter(None, (person.platform, person.workspace))), incoming.chat_key}
        if incoming.private and not person.anonymous:
            places.add(person.key)
        return {
            law_id
            for law_id in self.versions.texts
            if person.platform == "terminal"
            or not places.isdisjoint(self.operator.access.get(law_id, places))
        }

    def laws(self, law_ids: Collection[str] | None) -> list[Law]:
        return self.library.chosen(law_ids)


class Shelf:
    """An edition for any day. Today's is looked up each time, so a new text starts on its date."""

    def __init__(self, first: Edition, home: Path, extractor: Extractor | None = None) -> None:
        self._first, self._home, self._lock = first, home, threading.Lock()
        self.extractor = extractor or Extractor(home, first.library.models)
        # Not bound to the shelf, or its models would outlast a reload until a full collection.
        self._of_texts = lru_cache(_EDITIONS_KEPT)(partial(_with_texts, first, home))

    def edition(self, day: str = "") -> Edition:
        with self._lock:
            # Asked for every time, today's is never the one that is dropped.
            todays = self._of_texts(_dates(self._first.versions.on()))
            return self._of_texts(_dates(self._first.versions.on(day))) if day else todays

    def with_operator(self, operator: Operator) -> "Shelf":
        todays = self.edition()
        edition = edition_of(todays.library, operator, todays.versions)
        return Shelf(replace(edition, ask=todays.ask), self._home, self.extractor)

    def asking(self, ask: Ask) -> "Shelf":
        return Shelf(replace(self.edition(), ask=ask), self._home, self.extractor)

    def prepare(self) -> None:
        """Find the rights, duties and definitions now, so that no reply waits for them."""
        library = self.edition().library
        library.find_relations()
        self.extractor.prepare(library.laws.values())
        library.drop_other_indexes()


def _with_texts(first: Edition, home: Path, dates: tuple[tuple[str, str], ...]) -> Edition:
    if dates == _dates(first.library.laws.values()):
        return first
    laws = [law for law_id, date in dates if (law := first.versions.text_on(law_id, date))]
    return replace(first, library=library_of(laws, first.library.models, first.operator, home))


def load_edition(settings: Settings, day: str = "") -> Edition:
    operator, versions = read_operator(settings.home), Store(settings.home).versions()
    library = library_of(versions.on(day), Models(settings.bundle), operator, settings.home)
    return edition_of(library, operator, versions)


def edition_of(library: Library, operator: Operator, versions: Versions | None = None) -> Edition:
    versions = versions or Versions(library.laws.values())
    if unknown := sorted(set(operator.access) - set(versions.texts)):
        raise LawbotError(
            f"{FILE_NAME} limits access to {', '.join(unknown)}, but no law has that id."
        )
    notes: dict[ArticleKey, list[str]] = defaultdict(list)
    for note in operator.notes:
        for provision in note.provisions:
            notes[article_key(provision, versions)].append(note.text)
    blocked = frozenset(article_key(provision, versions) for provision in operator.blocked)
    vectors = tuple(library.models.encoder.encode(pin.question) for pin in operator.pins)
    return Edition(library, versions, operator, dict(notes), blocked, vectors)


def article_key(citation: str, versions: Versions) -> ArticleKey:
    """What a citation in the operator's file stands for, in every text of its law."""
    try:
        cited = versions.cite(citation)
    except LawbotError as error:
        raise LawbotError(f"{FILE_NAME} names {citation!r}. {error}") from error
    return cited.law.id, cited.article.number


def library_of(laws: list[Law], models: Models, operator: Operator, home: Path) -> Library:
    return Library(laws, models, home, Glossary(operator.glossary), restricted=operator.access)


def _dates(laws: Iterable[Law]) -> tuple[tuple[str, str], ...]:
    return tuple((law.id, law.date) for law in laws)
