"""Statutes in plain text, wrapped or not."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from index.law import Article, Law
from index.structure import ITEM_LABEL, PARAGRAPH_LABEL

_NUMBER = r"\d{1,5}[A-Za-z]{0,2}(?:[-.]\d{1,3}){0,2}"
_ARTICLE = re.compile(rf"(?i:(article|art\.|section|sec\.|§) ?)({_NUMBER})(?:[.:]?(?: |$)|(?=\())")
_BARE_SECTION = re.compile(r"()(\d{1,4}[A-Z]{0,2})\.(?: |—|$)")
_REPEALED_RUN = re.compile(
    rf"(article|section)s ({_NUMBER}) (?:to|through|and) ({_NUMBER}) ((?:deleted|repealed)\.?)",
    re.I,
)
_LEVELS = ("book", "part", "title", "chapter", "section", "subsection", "division")
_HEADING = re.compile(
    rf"(?i:({'|'.join(_LEVELS)}) (?:\d+[A-Z]?(?:-\d+)?|[IVXL]+A?))[.:]?(?: [A-Z].*[^.,;:])?"
)
_CLOSED = re.compile(r"(?:[.:;—?!][\"”’')]?|[;,] (?:and|or)|deleted|repealed)$", re.I)
_UNITS = {"art.": "Article", "sec.": "Section", "": "Section"}
_CAPTION_LINES = 4


@dataclass
class _Draft:
    number: str
    unit: str
    caption: str
    headings: tuple[str, ...]
    through: str = ""
    lines: list[list[str]] = field(default_factory=list)

    def article(self) -> Article:
        text = "\n".join(" ".join(pieces) for pieces in self.lines)
        return Article(self.number, text, self.caption, self.headings, self.unit, self.through)


def read_text(text: str) -> Law:
    lines = [line for raw in text.splitlines() if (line := " ".join(raw.split()))]
    starts = _article_starts(lines)
    drafts: list[_Draft] = []
    headings: dict[int, str] = {}
    previous = -1
    for position, match in [*starts, (len(lines), None)]:
        between = lines[previous + 1 : position]
        caption = _take_caption(between) if match else ""
        body = _take_headings(between, headings, in_article=bool(drafts))
        if drafts:
            _unwrap(drafts[-1], body)
        if match:
            drafts.append(_open(match, caption, tuple(headings.values())))
        previous = position
    titled = bool(starts) and starts[0][0] > 0 and not _HEADING.fullmatch(lines[0])
    title = lines[0] if titled and not lines[0].startswith("(") else ""
    return Law("", title, tuple(draft.article() for draft in drafts if draft.lines))


def _open(match: re.Match[str], caption: str, headings: tuple[str, ...]) -> _Draft:
    unit = _UNITS.get(match.group(1).lower(), match.group(1).capitalize())
    if match.re is _REPEALED_RUN:
        return _Draft(match.group(2), unit, "", headings, match.group(3), [[match.group(4)]])
    rest = match.string[match.end() :].strip()
    return _Draft(match.group(2), unit, caption, headings, lines=[[rest]] if rest else [])


def _article_starts(lines: list[str]) -> list[tuple[int, re.Match[str]]]:
    """Find the lines that open an article: the longest run of candidates whose numbers rise."""
    by_unit: dict[str, list[tuple[int, re.Match[str]]]] = {}
    for position, line in enumerate(lines):
        match = _REPEALED_RUN.fullmatch(line) or _ARTICLE.match(line) or _BARE_SECTION.match(line)
        if match and _opens_article(match, lines[position - 1] if position else ""):
            by_unit.setdefault(match.group(1)[:1].lower(), []).append((position, match))
    # A law with articles uses "Section 2" for a heading.
    candidates = by_unit.get("a") or []
    for others in by_unit.values():
        if len(others) > 5 * len(candidates):
            candidates = others
    tails: list[tuple[int | str, ...]] = []
    chains: list[int] = []
    parents: list[int] = []
    for index, (_, match) in enumerate(candidates):
        key = _order(match.group(2))
        length = bisect_left(tails, key)
        parents.append(chains[length - 1] if length else -1)
        tails[length : length + 1] = [key]
        chains[length : length + 1] = [index]
    run, index = [], chains[-1] if chains else -1
    while index >= 0:
        run.append(candidates[index])
        index = parents[index]
    return run[::-1]


def _order(number: str) -> tuple[int | str, ...]:
    parts = re.findall(r"(\d+)([a-z]*)", number.lower())
    return tuple(value for digits, letters in parts for value in (int(digits), letters))


def _opens_article(match: re.Match[str], line_before: str) -> bool:
    """Tell an article from a wrapped reference such as "Article 7 exists"."""
    rest = match.string[match.end() :].strip()
    if label := PARAGRAPH_LABEL.match(rest):
        rest = rest[label.end() :]
    if rest[:1].islower() and not _CLOSED.fullmatch(rest):
        return False
    return bool(rest) or not re.search(r"\b(?:of|in|to|under|and|or|by|with|from),?$", line_before)


def _take_caption(between: list[str]) -> str:
    if not between or not between[-1].endswith(")"):
        return ""
    for size in range(1, min(_CAPTION_LINES, len(between)) + 1):
        caption = " ".join(between[-size:])
        if re.match(r"\([A-Z\"“]", caption) and caption.count("(") == caption.count(")"):
            del between[-size:]
            return caption[1:-1]
    return ""


def _take_headings(between: list[str], headings: dict[int, str], in_article: bool) -> list[str]:
    """Record the headings that end these lines, and return the lines before them."""
    first = len(between)
    for position in reversed(range(len(between))):
        if _HEADING.fullmatch(between[position]):
            first = position
        elif in_article and between[position].endswith((".", ";", ":")):
            break
    level = 0
    for line in between[first:]:
        if heading := _HEADING.fullmatch(line):
            level = _LEVELS.index(heading.group(1).lower())
            for deeper in [known for known in headings if known >= level]:
                del headings[deeper]
            headings[level] = line
        else:
            headings[level] += f" {line}"
    return between[:first]


def _unwrap(draft: _Draft, body: list[str]) -> None:
    for line in body:
        if not draft.lines or _starts_line(line, draft.lines[-1]):
            draft.lines.append([line])
        else:
            draft.lines[-1].append(line)


def _starts_line(line: str, pieces_before: list[str]) -> bool:
    before = " ".join(pieces_before[-2:])
    if line.startswith(("“", '"')):
        return before.endswith((";", "—"))
    if not (PARAGRAPH_LABEL.match(line) or ITEM_LABEL.match(line)):
        return False
    # A wrapped reference, "paragraph" / "(2) of Article 5", is running text.
    in_reference = re.search(
        r"(?:\b(?:paragraph|item|section|subsection)s?|\)(?:,| and| or| through| to)| in)$",
        before,
        re.I,
    )
    return bool(_CLOSED.search(before)) or not in_reference
