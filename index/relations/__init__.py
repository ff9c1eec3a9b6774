"""The concepts of a law, with their rights, duties and definitions (Kríž 2019, chapter 4).

Every range counts from the start of its passage's text.
"""

import re
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from index.by_words import is_served
from index.computed import Computed
from index.law import Law
from index.passage import Passage, passages_of
from index.relations.definitions import TERMS, Defined, defined_terms
from index.relations.extracted import Definition, Extracted, Packed, Place, Relation
from index.relations.names import mentions, names_in
from index.relations.norms import Stated, stated_norms
from inference.errors import LawbotError
from inference.models import Models
from inference.roles import ROLES
from inference.spans import Range
from inference.tagger import Tagger

__all__ = ["Definition", "Extracted", "Extractor", "Relation"]

# Raise it when the same tagger would give other results, and what is cached is worked out again.
_VERSION = 1
_PRONOUN = re.compile(r"it|they|them|he|she|he/she|he or she|same", re.I)
_ANTECEDENT_REACH = 400

Found = TypeVar("Found")


class Extractor:
    """Each passage is read once, and what was found is kept on disk."""

    def __init__(self, home: Path, models: Models) -> None:
        self._computed, self._models = Computed(home, models), models
        self._known: dict[tuple[str, str], Extracted] = {}
        self._locks: dict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)

    @property
    def able(self) -> bool:
        return {ROLES, TERMS} <= self._models.tagger.tasks

    def of(self, law: Law) -> Extracted:
        """Nothing is found in a language that the models don't serve, or in a half-added law."""
        passage_at = partial(_passage_at, law)
        if not is_served(law) or law.pending:
            return Extracted(Packed(), passage_at)
        key = law.id, law.date
        with self._locks[key]:
            if key not in self._known:
                stored = self._computed.relations(law, partial(self._found_in, law))
                self._known[key] = Extracted(Packed.model_validate_json(stored), passage_at)
            return self._known[key]

    def of_pasted(self, passages: Sequence[Passage]) -> Extracted:
        """Nothing is stored."""
        self._check()
        tagger = self._models.tagger
        placed = {(0, number): passage for number, passage in enumerate(passages)}
        packed = _packed(placed, stated_norms(tagger, passages), defined_terms(tagger, passages))
        return Extracted(packed, placed.__getitem__)

    def prepare(self, laws: Collection[Law]) -> None:
        for law in laws if laws and self.able else ():
            self.of(law)

    def _found_in(self, law: Law) -> bytes:
        self._check()
        placed = {
            (place, number): passage
            for place, article in enumerate(law.articles)
            if not article.repealed
            for number, passage in enumerate(passages_of(law, article))
        }
        passages = list(placed.values())
        stated = self._cached(stated_norms, TypeAdapter(list[Stated]), passages)
        defined = self._cached(defined_terms, TypeAdapter(list[Defined]), passages)
        return _packed(placed, stated, defined).model_dump_json().encode()

    def _check(self) -> None:
        if not self.able:
            raise LawbotError(
                "The models in use weren't trained to find rights, duties and definitions."
            )

    def _cached(
        self,
        find: Callable[[Tagger, Sequence[Passage]], list[Found]],
        form: TypeAdapter[Found],
        passages: Sequence[Passage],
    ) -> list[Found]:
        def compute(chunk: list[Passage]) -> list[Any]:
            return [form.dump_python(found) for found in find(self._models.tagger, chunk)]

        values = self._computed.tagged(f"{find.__name__}-{_VERSION}", passages, compute)
        return [form.validate_python(value) for value in values]


def _passage_at(law: Law, place: Place) -> Passage:
    article = law.articles[place[0]]
    return Passage(law, article, article.paragraphs[place[1]])


def _packed(
    passages: Mapping[Place, Passage], stated: list[list[Stated]], defined: list[list[Defined]]
) -> Packed:
    packed = Packed()
    for (place, passage), each in zip(passages.items(), defined, strict=True):
        found = (Definition(passage, one.term, one.words) for one in each)
        for definition in {(one.name, one.words): one for one in found}.values():
            packed.add_definition(place, definition)
    placed = [(at, one) for at, each in zip(passages, stated, strict=True) for one in each]
    bearers = {passages[at].text[slice(*one.norm.bearer)] for at, one in placed if one.norm.bearer}
    alone = (b for b in bearers if not _PRONOUN.fullmatch(b) and len(names_in(b, ())) == 1)
    actors = {name for bearer in alone for name in names_in(bearer, ())}
    dictionary = actors | set(packed.defining)

    def named(passage: Passage, words: Range | None, sentence: int) -> tuple[str, ...]:
        if words is None:
            return ()
        text = passage.text
        if not _PRONOUN.fullmatch(text, *words):
            return names_in(text[slice(*words)], dictionary)
        # "If the Board rejects a complaint, it shall …": the subject comes first.
        before = text[max(sentence, words[0] - _ANTECEDENT_REACH) : words[0]]
        return tuple(name for name, _ in mentions(before, actors))[:1]

    for place, one in placed:
        passage = passages[place]
        bearing = named(passage, one.norm.bearer, one.words[0][0])
        facing = named(passage, one.norm.party, len(passage.text))
        packed.add_relation(place, Relation(passage, one.norm, one.words, bearing, facing))
    return packed
