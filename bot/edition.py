"""Models, laws and the operator's file, loaded together. A reload swaps the whole."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.incoming import Incoming
from bot.known_laws import recognise
from bot.operator import FILE_NAME, Operator, read_operator
from bot.settings import Settings
from index.citations import resolve
from index.glossary import Glossary
from index.law import Law
from index.library import Library
from index.store import Store
from inference.errors import LawbotError
from inference.models import Models
from inference.runtime import Floats

ArticleKey = tuple[str, str]


@dataclass(frozen=True)
class Edition:
    library: Library
    operator: Operator
    notes: dict[ArticleKey, list[str]]
    blocked: frozenset[ArticleKey]
    pin_vectors: tuple[Floats, ...]

    def laws_for(self, incoming: Incoming) -> list[Law]:
        """The one place that decides who may see which law."""
        person = incoming.person
        places = {":".join(filter(None, (person.platform, person.workspace))), incoming.chat_key}
        if incoming.private and not person.anonymous:
            places.add(person.key)
        return [
            law
            for law in self.library.laws.values()
            if person.platform == "terminal"
            or not places.isdisjoint(self.operator.access.get(law.id, places))
        ]


def open_library(settings: Settings, operator: Operator | None = None) -> Library:
    glossary = Glossary((operator or read_operator(settings.home)).glossary)
    return Library(
        Store(settings.home).in_force(), Models(settings.bundle), settings.home, glossary
    )


def load_edition(settings: Settings) -> Edition:
    operator = read_operator(settings.home)
    return edition_of(open_library(settings, operator), operator)


def edition_of(library: Library, operator: Operator) -> Edition:
    if unknown := sorted(set(operator.access) - set(library.laws)):
        raise LawbotError(
            f"{FILE_NAME} limits access to {', '.join(unknown)}, but no law has that id."
        )
    laws = list(library.laws.values())
    notes: dict[ArticleKey, list[str]] = defaultdict(list)
    for law in laws:
        known = recognise(law)
        for number, text in known.notes_on(law).items() if known else ():
            notes[law.id, number].append(text)
    for note in operator.notes:
        for key in _article_keys(note.provisions, laws):
            notes[key].append(note.text)
    vectors = tuple(library.models.encoder.encode(pin.question) for pin in operator.pins)
    return Edition(
        library, operator, dict(notes), frozenset(_article_keys(operator.blocked, laws)), vectors
    )


def _article_keys(citations: Iterable[str], laws: Sequence[Law]) -> list[ArticleKey]:
    keys = []
    for citation in citations:
        try:
            cited = resolve(citation, laws)
        except LawbotError as error:
            raise LawbotError(f"{FILE_NAME} names {citation!r}. {error}") from error
        keys.append((cited.law.id, cited.article.number))
    return keys
