"""What was found in one law. It is kept packed, and a relation is made when it is asked for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter

from index.passage import Passage
from index.relations.definitions import Defined
from index.relations.names import is_kind_of, name_of, noun_of
from index.relations.norms import Stated
from inference.roles import Norm
from inference.spans import Range

_DEFINING_VERB = re.compile(r"\b(?:means?|includes?|refers? to|(?<=[”\"’] )(?:is|are))\b[,:—\s]*")

# The numbers of a passage's article and paragraph.
Place = tuple[int, int]


@dataclass(frozen=True)
class Relation:
    """`bearers` and `parties` are the concepts that the norm's words name, pronouns resolved."""

    passage: Passage
    norm: Norm
    words: tuple[Range, ...]
    bearers: tuple[str, ...]
    parties: tuple[str, ...]


@dataclass(frozen=True)
class Definition:
    passage: Passage
    term: Range
    words: tuple[Range, ...]

    @cached_property
    def spelling(self) -> str:
        return self.passage.text[slice(*self.term)]

    @cached_property
    def name(self) -> str:
        return name_of(self.spelling)

    @property
    def meaning(self) -> str | None:
        """The words after "means" or "includes", where the definition is put that way."""
        text, end = self.passage.text, self.words[-1][1]
        verb = _DEFINING_VERB.search(text, self.term[1], end)
        return text[verb.end() : end].rstrip(".;") if verb else None


@dataclass(frozen=True)
class Concept:
    """`duties` are its obligations and prohibitions. `facing` has it as the other party."""

    name: str
    rights: list[Relation]
    duties: list[Relation]
    facing: list[Relation]
    definitions: list[Definition]


class _NormRow(NamedTuple):
    place: Place
    stated: Stated
    bearers: tuple[str, ...]
    parties: tuple[str, ...]


_NORM_ROW, _DEFINITION_ROW = TypeAdapter(_NormRow), TypeAdapter(tuple[Place, Defined])


class Packed(BaseModel):
    """Rows of JSON, and for each name the numbers of the rows that have it in that part."""

    norms: list[bytes] = []
    definitions: list[bytes] = []
    bearing: dict[str, list[int]] = {}
    facing: dict[str, list[int]] = {}
    defining: dict[str, list[int]] = {}

    def add_relation(self, place: Place, relation: Relation) -> None:
        for rows, names in ((self.bearing, relation.bearers), (self.facing, relation.parties)):
            for name in names:
                rows.setdefault(name, []).append(len(self.norms))
        stated = Stated(relation.norm, relation.words)
        row = _NormRow(place, stated, relation.bearers, relation.parties)
        self.norms.append(_NORM_ROW.dump_json(row, exclude_none=True))

    def add_definition(self, place: Place, definition: Definition) -> None:
        self.defining.setdefault(definition.name, []).append(len(self.definitions))
        row = place, Defined(definition.term, definition.words)
        self.definitions.append(_DEFINITION_ROW.dump_json(row))


class Extracted:
    def __init__(self, packed: Packed, passage_at: Callable[[Place], Passage]) -> None:
        self._packed, self._passage_at = packed, passage_at
        self.terms = packed.defining.keys()
        self._by_noun: dict[str, list[str]] = defaultdict(list)
        for name in packed.bearing | packed.facing:
            self._by_noun[noun_of(name)].append(name)

    @property
    def relations(self) -> list[Relation]:
        """With the norms whose bearer is not stated."""
        return list(map(self._relation, range(len(self._packed.norms))))

    @property
    def definitions(self) -> list[Definition]:
        return list(map(self._definition, range(len(self._packed.definitions))))

    @property
    def concepts(self) -> dict[str, Concept]:
        found: dict[str, Concept] = {}

        def concept(name: str) -> Concept:
            return found.setdefault(name, Concept(name, [], [], [], []))

        for relation in self.relations:
            for bearer in map(concept, relation.bearers):
                (bearer.rights if relation.norm.kind == "right" else bearer.duties).append(relation)
            for party in map(concept, relation.parties):
                party.facing.append(relation)
        for definition in self.definitions:
            concept(definition.name).definitions.append(definition)
        return found

    @property
    def norms_borne(self) -> dict[str, int]:
        return {name: len(rows) for name, rows in self._packed.bearing.items()}

    def times_named(self, wanted: str) -> int:
        """How often this party, or a kind of it, stands on either side of a norm."""
        return len(self._rows_naming([wanted]))

    def naming(self, wanted: Iterable[str]) -> list[Relation]:
        """The relations that have one of these parties, or a kind of one, on either side."""
        return list(map(self._relation, sorted(set(self._rows_naming(wanted)))))

    def defining(self, terms: Iterable[str]) -> list[Definition]:
        return list(map(self._definition, sorted(set(_rows(self._packed.defining, terms)))))

    def _rows_naming(self, wanted: Iterable[str]) -> list[int]:
        names = [
            name
            for one in wanted
            for name in self._by_noun.get(noun_of(one), ())
            if is_kind_of(name, one)
        ]
        return _rows(self._packed.bearing, names) + _rows(self._packed.facing, names)

    def _relation(self, number: int) -> Relation:
        place, stated, bearers, parties = _NORM_ROW.validate_json(self._packed.norms[number])
        return Relation(self._passage_at(place), stated.norm, stated.words, bearers, parties)

    def _definition(self, number: int) -> Definition:
        place, defined = _DEFINITION_ROW.validate_json(self._packed.definitions[number])
        return Definition(self._passage_at(place), defined.term, defined.words)


def _rows(by_name: Mapping[str, list[int]], names: Iterable[str]) -> list[int]:
    return [row for name in names for row in by_name.get(name, ())]
