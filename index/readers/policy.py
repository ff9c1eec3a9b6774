"""Handbooks and policies, whose sections are cited by their headings."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from index.law import Article, Law
from index.readers.clutter import lines_without_page_headers
from index.readers.openings import is_closed, leads_into_reference, parse_opening
from index.readers.outline import Section
from index.readers.provisions import collapse
from index.readers.text import is_wrapped, read_lines, unwrap
from index.structure import BULLET, ITEM_LABEL

# The level of a heading that is known only by its looks. Capitals stand one higher.
BOLD_LEVEL = 8

_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,3})[.)]? (?=[^\W\d])")
_CONTENTS = re.compile(r"(?:table of )?contents|on this page|in this \w+", re.I)
_LEADERS = re.compile(r"(?:\. ?){4,}\d+$")
_UNDERLINE = re.compile(r"^(\S.*)\n(=|-)\2{2,}[ \t]*$", re.M)
_BULLETS = re.compile(r"^[●▪◦·\uf0b7\uf0a7] ?|^•(?! )")
_HEADING_WORDS = 12
_LONGEST_HEADING = 150

Line = tuple[int, str]  # A heading's level, or 0 for any other line, and its words.


def read_policy_text(text: str, levels: dict[str, int] | None = None) -> Law:
    """`levels` names the lines that are known to be headings."""
    underlined = _UNDERLINE.findall("\n".join(text.split("\r\n")))
    levels = levels or {collapse(line): 1 + (mark == "-") for line, mark in underlined}
    lines = lines_without_page_headers(text)
    return read_policy([(levels.get(line, 0), line) for line in lines], is_wrapped(lines))


def read_policy(lines: Iterable[Line], wrapped: bool = False) -> Law:
    lines = [(n, _BULLETS.sub("• ", text)) for n, text in lines if not _LEADERS.search(text[-40:])]
    # One heading alone is the title.
    if sum(level > 0 for level, _ in lines) < 2:
        numbered = read_lines([text for _, text in lines], wrapped)
        named = [o for _, text in lines if (o := parse_opening(text)) and o.unit]
        lines = list(_with_guessed_headings(lines))
        if numbered.articles and (len(named) > 1 or sum(level > 0 for level, _ in lines) < 2):
            return numbered
    sections = [Section(0, "")]
    for level, text in lines:
        if level and len(text) <= _LONGEST_HEADING:
            sections.append(Section(level, text.rstrip(":")))
        else:
            sections[-1].lines.append(text)
    if len(sections) == 1:
        return Law("", "", ())
    title = _title(sections)
    articles = list(_articles(sections, title, wrapped))
    counts = Counter(article.number.lower() for article in articles)
    articles = [_told_apart(a) if counts[a.number.lower()] > 1 else a for a in articles]
    return Law("", title, tuple(articles), language="")


def _with_guessed_headings(lines: list[Line]) -> Iterator[Line]:
    """A heading is a short line that neither ends a sentence nor runs on, and is in no list."""
    texts = [text for _, text in lines]
    free = True
    for (level, text), following in zip(lines, [*texts[1:], ""], strict=True):
        words = _NUMBERED.sub("", text, count=1) if _NUMBERED.match(text) else text
        short = words[:1].isupper() and len(words.split()) <= _HEADING_WORDS and " | " not in words
        ended = (is_closed(text) and not text.endswith("?")) or text.endswith(",")
        runs_on = not following or following[0].islower() or leads_into_reference(text)
        in_list = words != text and not text.isupper() and _is_next_item(text, following)
        if not level and free and short and not (ended or runs_on or in_list):
            level = BOLD_LEVEL + (text.partition(" ")[0].strip(".").count(".") or -text.isupper())
        yield level, text
        listed = BULLET.match(text) or ITEM_LABEL.match(text) or " | " in text
        free = bool(level or listed or (ended and text[-1] not in ":,") or text[-1].isdecimal())


def _is_next_item(line: str, following: str) -> bool:
    numbers = [_NUMBERED.match(text) for text in (line, following)]
    return all(number and number[1].isdecimal() for number in numbers)


def _title(sections: list[Section]) -> str:
    front, first, *rest = sections
    if all(section.level > first.level for section in rest) or not (first.lines or front.lines):
        heads_a_part = any(s.level == first.level for s in rest) and rest[0].level > first.level
        return "" if heads_a_part else first.heading
    return front.lines.pop(0) if front.lines and not is_closed(front.lines[0]) else ""


def _articles(sections: list[Section], title: str, wrapped: bool) -> Iterator[Article]:
    above: dict[int, str] = {}
    for section in sections:
        above = {level: heading for level, heading in above.items() if level < section.level}
        heading = section.heading
        opens = heading in ("", title)
        # Under the title there may be only a date, an author or a list of the headings.
        has_text = any(map(is_closed, section.lines)) if opens else section.lines
        if has_text and not _CONTENTS.fullmatch(heading):
            text = "\n".join(_paragraphs(section.lines) if wrapped else section.lines)
            yield _article(heading or "Opening text", text, tuple(above.values()))
        if not opens:
            above[section.level] = heading


def _paragraphs(lines: list[str]) -> Iterator[str]:
    starts = [at for at, line in enumerate(lines) if at and BULLET.match(line)]
    for start, end in zip([0, *starts], [*starts, len(lines)], strict=True):
        yield from unwrap(lines[start:end], wrapped=True)


def _article(heading: str, text: str, above: tuple[str, ...]) -> Article:
    if (opening := parse_opening(heading)) and opening.unit:
        return Article(opening.number, text, opening.rest, above, opening.unit)
    if (numbered := _NUMBERED.match(heading)) and heading[numbered.end()].isupper():
        return Article(numbered[1], text, heading[numbered.end() :], above, "Section")
    return Article(heading, text, "", above, unit="")


def _told_apart(article: Article) -> Article:
    """Several parts may each have an "Eligibility"."""
    if article.unit or not article.headings:
        return article
    return replace(article, number=f"{article.headings[-1]}, {article.number}")
