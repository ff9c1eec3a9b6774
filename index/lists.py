"""A paragraph's sentences with their lists, and what each list means."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from index.passage import Passage
from index.structure import BULLET, ITEM_LABEL
from inference.follow_up import DENIAL
from inference.spans import Range, Span

_DEEPEST = 6
_POINTS_TO_ITEMS = re.compile(
    r"\bthe following\b(?! (?:\w+ )?(?:Article|paragraph|section|day|month|year))"
    r"|\b(?:forth|listed|set out) below\b|\b(?:all|any|one|both|either|each|none) of these\b",
    re.I,
)
_NAMES_CASES = re.compile(
    r"\b(?:in|under|on) (?:\w+ (?:one )?of )?(?:the following|these) "
    r"(?:cases|circumstances|situations|grounds|conditions)\b",
    re.I,
)
_OPENS_CASES = re.compile(
    r"\b(?:only )?(?<!\bas )(?<!even )"
    r"(?:except (?:if|when|where)|if|when|where|unless|provided(?: that)?(?=$| [^,;]{1,8}$)"
    r"|(?:as|so) long as|except$)\b[^,;:]{0,150}$",
    re.I,
)
_UNFINISHED = re.compile(
    r"\b(?:if|when|where|unless|that|who|which|of|to|for|by|is|are|be|has|have|you|they|it|either"
    r"|both|namely)$|^\S+(?: \S+){0,3}$",
    re.I,
)
_AWAITS_VERB = re.compile(r"\b(?:shall|must|may)(?: not| \w+ly| either)*[, ]*$", re.I)
_CONDITIONAL = re.compile(r"(?:only )?(?:if|when|where|while|in (?:the )?cases?)\b", re.I)
_SAYS_ALL = re.compile(
    r"\b(?:all|both|each) (?:of )?(?:the following|these|the (?:conditions|requirements))"
    r"|\b(?:all|both)(?: apply| are true)?$",
    re.I,
)
_SAYS_ANY = re.compile(
    r"\b(?:any|one|either|one or more) (?:one )?of (?:the following|these)|\beither$", re.I
)
_DEMANDS = re.compile(
    r"(?:following|these) (?:conditions|requirements|criteria)"
    r"|(?:must|requires? that|needs? to|have to)(?: also)?(?: be| have)?$",
    re.I,
)
_ENTITLES = re.compile(r"\b(?:can|may|could|eligible|qualif\w+|entitled|gets?|who$)\b", re.I)
_TAKES_NOUNS = re.compile(r"\b(?:get|receive|claim|are|were|is|was|for|of)$|['’]re$", re.I)
NEGATION = re.compile(DENIAL, re.I)
_ONE_BY_ONE = re.compile(rf"{DENIAL}|\bunless\b|{_POINTS_TO_ITEMS.pattern}", re.I)
_JOINER = re.compile(r"\b(and|or)\W{0,3}$", re.I)
_END = re.compile(r"(?:[;,]? (?:and|or)|[.;,:—–-]|\s){1,4}$", re.I)


@dataclass(frozen=True)
class Statement:
    """A sentence or an item, with the list that it leads in, and the words that close that list."""

    words: Range
    items: tuple["Statement", ...] = ()
    tail: Range | None = None
    label: Range | None = None
    # The "and" or "or" that ends an item.
    joiner: str = ""

    @property
    def whole(self) -> Range:
        last = self.tail or (self.items[-1].whole if self.items else self.words)
        return self.words[0], last[1]


@dataclass(frozen=True)
class Reading:
    """A list whose items are conditions. They complete the words at `stem`, if there are such.

    `guessed` marks a list that does not say whether it takes every item or any one.
    `of_things` marks one whose items finish the effect: "does not apply to (a) ships or (b) boats".
    """

    stem: Range | None
    every: bool
    guessed: bool
    of_things: bool


def statements(passage: Passage) -> Iterator[Statement]:
    text, offset = passage.text, passage.paragraph.start
    depths = {item.start - offset: item.depth for item in passage.paragraph.items}
    for sentences, lines in _sections(passage, depths):
        naming = [s for s in sentences if _POINTS_TO_ITEMS.search(text, *s)]
        lead_in = (naming or sentences)[-1] if sentences and lines else None
        listed = [i for i, line in enumerate(lines) if line[0] in depths]
        closing = lines[listed[-1] + 1 :] if lines else []
        items = tuple(_items(text, lines[: len(lines) - len(closing)], depths, 0))
        tail = trimmed(text, (closing[0][0], closing[-1][1])) if closing else None
        for sentence in sentences:
            words = trimmed(text, sentence)
            yield Statement(words, items, tail) if sentence == lead_in else Statement(words)
        if not sentences:
            yield from items
            yield from [Statement(tail)] if tail else []


def trimmed(text: str, words: Range) -> Range:
    """Without the punctuation, and the "and" or "or", at its end."""
    end = _END.search(text, max(words[0], words[1] - 24), words[1])
    return words[0], end.start() if end else words[1]


def within(spans: Sequence[Span], extent: Range) -> list[Span]:
    """Those that start there, of spans in order."""
    first, last = (bisect_left(spans, edge, key=lambda span: span.start) for edge in extent)
    return list(spans[first:last])


def reading(text: str, statement: Statement, spans: Sequence[Span]) -> Reading | None:
    """None if the items are no conditions: they say what must or may be done, or list things."""
    lead, items = text[slice(*statement.words)], statement.items
    bulleted = items[0].label is not None and bool(BULLET.match(text, items[0].label[0]))
    kinds = [_kinds(within(spans, item.words)) for item in items]
    effects = 2 * sum("effectuation" in kind for kind in kinds) > len(items) and not bulleted
    paired = effects and all(len(kind) == 2 for kind in kinds)
    stem = _stem(text, statement, within(spans, statement.words), effects)
    # "(i) leases of land: one year" gives each case an effect of its own.
    tabular = all(": " in text[slice(*item.words)] for item in items)
    if stem and paired and (tabular or _POINTS_TO_ITEMS.search(text, *stem)):
        return None
    conditional = all(_CONDITIONAL.match(text, item.words[0]) for item in items)
    joiners = {item.joiner for item in items[:-1]}
    if _SAYS_ANY.search(lead) or "or" in joiners:
        every, guessed = False, "and" in joiners and not _SAYS_ANY.search(lead)
    elif _SAYS_ALL.search(lead) or _DEMANDS.search(lead):
        every, guessed = True, False
    elif "and" in joiners:
        # A list of "the following cases" ends with "and" too, yet any one case is enough.
        every, guessed = not (conditional or _POINTS_TO_ITEMS.search(lead)), False
    else:
        # Guidance lists what it takes to get a thing in full, and each way to lose it apart.
        guessed = bool(bulleted and stem and not _ONE_BY_ONE.search(lead))
        every = guessed and _ENTITLES.search(lead) is not None and not _TAKES_NOUNS.search(lead)
    chooses = not every and (conditional or "or" in joiners or _POINTS_TO_ITEMS.search(lead))
    if stem or bulleted or (chooses and not effects and not _AWAITS_VERB.search(lead[-60:])):
        return Reading(stem, every, guessed and len(items) > 1, not (stem or conditional))
    return None


def _sections(passage: Passage, depths: dict[int, int]) -> list[tuple[list[Range], list[Range]]]:
    """Runs of sentences, each with the lines of the list that follows it."""
    text = passage.text
    sections: list[tuple[list[Range], list[Range]]] = [([], [])]
    for start, end in passage.sentences:
        sentences, lines = sections[-1]
        if lines and "\n" not in text[lines[-1][1] : start]:
            lines[-1] = (lines[-1][0], end)
        elif start in depths or (lines and text[start].islower()):
            lines.append((start, end))
        elif text[start] == "#" or (text.endswith(".—", start, end) and end + 1 not in depths):
            continue
        elif lines:
            sections.append(([(start, end)], []))
        else:
            sentences.append((start, end))
    return sections


def _items(
    text: str, lines: list[Range], depths: dict[int, int], level: int
) -> Iterator[Statement]:
    """The first line is an item. A line with no label closes the item that it follows."""
    groups: list[list[Range]] = []
    for line in lines:
        if not groups or (line[0] in depths and depths[line[0]] <= depths[lines[0][0]]):
            groups.append([])
        groups[-1].append(line)
    for (start, end), *rest in groups:
        label = BULLET.match(text, start, end) or ITEM_LABEL.match(text, start, end)
        last = rest[-1] if rest else (start, end)
        joiner = _JOINER.search(text, max(last[0], last[1] - 8), last[1])
        nested = bool(rest) and rest[0][0] in depths and level < _DEEPEST
        tail = rest.pop() if nested and last[0] not in depths else None
        words = trimmed(text, (label.end() if label else start, end if nested else last[1]))
        yield Statement(
            words,
            tuple(_items(text, rest, depths, level + 1)) if nested else (),
            trimmed(text, tail) if tail else None,
            (start, start + len(label[0].rstrip())) if label else None,
            joiner[1].lower() if joiner else "",
        )


def _kinds(spans: Sequence[Span]) -> set[str]:
    """The kinds of span before any proviso."""
    limit = next((span.start for span in spans if span.kind == "exception"), None)
    return {span.kind for span in spans if limit is None or span.start < limit}


def _stem(text: str, statement: Statement, spans: Sequence[Span], effects: bool) -> Range | None:
    """The words of the lead-in that say that conditions follow."""
    start, end = statement.words
    requisites = [(s.start, min(s.end, end)) for s in spans if s.kind == "requisite"]
    if pointing := [words for words in requisites if _POINTS_TO_ITEMS.search(text, *words)]:
        return pointing[-1]
    if named := _NAMES_CASES.search(text, start, end):
        return named.span()
    last = requisites[-1] if requisites and requisites[-1][1] == end else None
    opening = _OPENS_CASES.search(text, max(start, end - 180), end)
    before = text[start : last[0]] if last else ""
    # "X is no offence if the owner—": the items finish the "if", however they were tagged.
    finished = len(before.split()) > 3 and not _AWAITS_VERB.search(before[-60:])
    if last and finished and _CONDITIONAL.match(text, last[0]) and text[end : end + 1] != ",":
        return last
    if last and (not opening or last[0] < opening.start()):
        return last if _UNFINISHED.search(text[slice(*last)]) and not effects else None
    if opening and (not effects or _UNFINISHED.search(opening[0]) or _SAYS_ANY.search(opening[0])):
        return opening.span()
    return None
