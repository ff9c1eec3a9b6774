"""The relations that a cited provision or a pasted text states, as `relations --json` has them."""

from collections.abc import Iterator
from typing import Any

from index.by_words import is_served
from index.citations import resolve_if_citation
from index.explain import pasted
from index.library import Library
from index.passage import Passage
from index.relations import Definition, Extractor, Relation
from inference.errors import LawbotError
from inference.spans import Range


def relations_in(library: Library, extractor: Extractor, subject: str) -> list[dict[str, Any]]:
    cited = resolve_if_citation(subject, library.laws.values())
    passages = cited.passages if cited else [passage for passage, _ in pasted(library, subject)]
    if not all(is_served(passage.law) for passage in passages):
        raise LawbotError("Rights, duties and definitions are found in English texts only.")
    if cited and cited.law.pending:
        raise LawbotError(f"{cited.law.id} is still being added. Ask again when that has ended.")
    found = extractor.of(cited.law) if cited else extractor.of_pasted(passages)
    keys = {passage.key for passage in passages}
    placed = [
        *((r.passage, r.norm.cue, _norm(r)) for r in found.relations if r.passage.key in keys),
        *((d.passage, d.term, _definition(d)) for d in found.definitions if d.passage.key in keys),
    ]
    return [row for *_, row in sorted(placed, key=lambda one: (one[0].paragraph.start, one[1]))]


def _norm(relation: Relation) -> dict[str, Any]:
    norm, passage = relation.norm, relation.passage
    bearer, action, thing, party, modal = _words(
        passage, norm.bearer, norm.action, norm.object, norm.party, norm.cue
    )
    return {
        "kind": norm.kind,
        "bearer": bearer,
        "action": action,
        "object": thing,
        "beneficiary": None if norm.kind == "right" else party,
        "against": party if norm.kind == "right" else None,
        "modal": modal,
        "concepts": list(relation.bearers),
        "text": " … ".join(passage.text[start:end] for start, end in relation.words),
    }


def _definition(definition: Definition) -> dict[str, Any]:
    text, (start, end) = definition.passage.text, definition.words[-1]
    return {
        "kind": "definition",
        "bearer": definition.spelling,
        "action": None,
        "object": definition.meaning,
        **dict.fromkeys(("beneficiary", "against", "modal")),
        "concepts": [definition.name],
        "text": text[start:end],
    }


def _words(passage: Passage, *ranges: Range | None) -> Iterator[str | None]:
    return (passage.text[slice(*words)] if words else None for words in ranges)
