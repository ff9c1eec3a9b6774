"""What a law gives to and asks of one party, in groups, the most useful first."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from index.glossary import Glossary
from index.ngrams import NgramOptions
from index.passage import Passage
from index.relations import Definition, Extracted, Relation
from index.relations.names import is_kind_of, name_of

Side = Literal["rights", "duties"]
Role = Literal["may", "owed", "counterpart", "either", "must", "must not", "claimed"]

# With so many norms under its own name, a party needs no synonym.
_WELL_KNOWN = 5
_MATTERS = re.compile(
    r"\b(?:pa(?:y|id|yment)|wages?|rent|price|refund|deposit|repairs?|cancel\w*|terminat\w+"
    r"|dismiss\w*|compensat\w+|reimburs\w+|reduc\w+|return|leave|vacation|holiday|hours|overtime"
    r"|safety|erasure|access|rectification|withdraw|refuse|complaint)\b",
    re.I,
)
_LEANS = re.compile(
    r"\b(?:preceding|referred to|(?:such|this|that|these) (?:a )?cases?|notwithstanding|despite"
    r"|(?:sub)?(?:section|paragraph|article)s? [(\d])",
    re.I,
)


@dataclass(frozen=True)
class Entry:
    """The norms of one passage that belong in one group."""

    passage: Passage
    relations: tuple[Relation, ...]


@dataclass(frozen=True)
class Group:
    role: Role
    entries: list[Entry]


def own_names(extracted: Extracted, glossary: Glossary, words: str) -> list[str]:
    """What this law calls the party that someone calls `words`. Empty if it has no such party."""
    name, weight = name_of(words), extracted.times_named
    names = [name] if weight(name) >= _WELL_KNOWN else [name, *glossary.synonyms(name)]
    return sorted(filter(weight, names), key=weight, reverse=True)


def commonest_parties(extracted: Iterable[Extracted]) -> list[str]:
    counts = Counter[str]()
    for one in extracted:
        counts.update(one.norms_borne)
    return [name for name, _ in counts.most_common() if name not in ("person", "party")]


def groups(
    extracted: Extracted, glossary: Glossary, names: Sequence[str], side: Side, subject: str = ""
) -> list[Group]:
    """With a `subject`, only the passages that have one of its words."""
    if not names:
        return []
    others = [other for name in names for other in glossary.counterparts(name)]
    relations = extracted.naming([*names, *others, *["party"] * bool(others)])
    homes = {r.passage.article.headings for r in relations if _among(r.bearers, names)}
    placed: dict[Role, dict[tuple[str, str, int], list[Relation]]] = {
        role: defaultdict(list) for role in _ROLES[side]
    }
    homes.discard(())
    for relation in relations:
        role = _role(relation, names, others, homes)
        if role in placed:
            placed[role][relation.passage.key].append(relation)
    wanted = _stems(subject, glossary)
    found = (
        Group(role, _ranked([Entry(rs[0].passage, tuple(rs)) for rs in by.values()], names, wanted))
        for role, by in placed.items()
    )
    return [group for group in found if group.entries]


def definitions_of(extracted: Extracted, glossary: Glossary, words: str) -> list[Definition]:
    """A looser synonym than "landlord" for "lessor" would pass off one term as another."""
    name = name_of(words)
    same = [
        term for term in glossary.synonyms(name) if glossary.plain(term) == glossary.plain(name)
    ]
    return extracted.defining([name] if name in extracted.terms else same)


_ROLES: dict[Side, tuple[Role, ...]] = {
    "rights": ("may", "owed", "counterpart", "either"),
    "duties": ("must", "must not", "claimed"),
}


def _role(
    relation: Relation,
    names: Sequence[str],
    others: Sequence[str],
    homes: Collection[tuple[str, ...]],
) -> Role | None:
    kind = relation.norm.kind
    if _among(relation.bearers, names):
        return "may" if kind == "right" else "must" if kind == "obligation" else "must not"
    if _among(relation.parties, names):
        return "claimed" if kind == "right" else "owed"
    if kind != "right" and _among(relation.bearers, others) and not relation.norm.party:
        return "counterpart"
    # In the part on leases, "either party" is the lessor or the lessee.
    either = others and relation.bearers == ("party",) and kind == "right"
    return "either" if either and relation.passage.article.headings in homes else None


def _among(found: Sequence[str], wanted: Sequence[str]) -> bool:
    return any(is_kind_of(name, one) for name in found for one in wanted)


def _stems(subject: str, glossary: Glossary) -> list[set[str]]:
    """For each word of the subject, the stems that stand for it."""
    terms = NgramOptions().terms
    return [
        set(terms(" ".join([word, *(s for s in glossary.synonyms(word) if " " not in s)])))
        for word in subject.lower().split()
        if terms(word) and word != "about"
    ]


def _ranked(entries: list[Entry], names: Sequence[str], wanted: list[set[str]]) -> list[Entry]:
    scores = {}
    for entry in entries:
        passage = entry.passage
        score = _usefulness(entry, names)
        if wanted:
            titles = " ".join([*passage.article.headings[-1:], passage.article.caption])
            title, body = (set(NgramOptions().terms(t)) for t in (titles, _quoted(entry)))
            matches = sum(
                bool(stems & title) + 2 * bool(stems & (title | body)) for stems in wanted
            )
            if not matches:
                continue
            score += 3 * matches
        scores[entry] = score
    return sorted(scores, key=dict(_varied(scores)).__getitem__, reverse=True)


def _usefulness(entry: Entry, names: Sequence[str]) -> float:
    """A rule about money or ending a deal, for any such party, that can be read by itself."""
    passage, first, words = entry.passage, entry.relations[0], _quoted(entry)
    norm = first.norm
    core = passage.text[norm.cue[0] : (norm.object or norm.action or norm.cue)[1]]
    return (
        2 * bool(set(names) & {*first.bearers, *first.parties})
        + 2 * bool(_MATTERS.search(core))
        + bool(_MATTERS.search(passage.article.caption))
        + bool(re.search(r"entitled|right", passage.text[slice(*norm.cue)]))
        + (passage.paragraph.start == 0)
        - min(2, len(_LEANS.findall(words)))
        - min(2, len(words) / 400)
    )


def _varied(scores: dict[Entry, float]) -> Iterator[tuple[Entry, float]]:
    """Each further entry under one heading counts for less, so a page covers several subjects."""
    seen: Counter[tuple[str, ...]] = Counter()
    for entry in sorted(scores, key=scores.__getitem__, reverse=True):
        place = entry.passage.article.headings
        yield entry, scores[entry] - min(2, seen[place])
        seen[place] += 1


def _quoted(entry: Entry) -> str:
    pieces = sorted({words for relation in entry.relations for words in relation.words})
    return " ".join(entry.passage.text[start:end] for start, end in pieces)
