"""Statutes in Markdown, whether their articles are headings or paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from index.language import code_of
from index.law import Law
from index.readers.openings import Opening, find_openings, parse_opening
from index.readers.outline import Section, read_outline
from index.readers.policy import Line, read_policy
from index.readers.provisions import collapse, split_number
from index.readers.text import read_lines, unwrap

_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.S)
_FOOTNOTE = re.compile(r"^\[\^[^\]\n]+\]:.*(?:\n+ {4}.*)*|\[\^[^\]\n]+\]", re.M)
# gesetze-im-internet marks a run of repealed sections so.
_RUN = re.compile(r"(?:\(XXXX\) )?§§ (\w+ (?:bis|und) \w+) ?(.*)")


def read_markdown(text: str, policy: bool) -> Law:
    text = "\n".join(text.replace("\N{NO-BREAK SPACE}", " ").splitlines())
    front = _FRONT_MATTER.match(text)
    fields = re.findall(r"^(\w+): *[\"']?(.*?)[\"']?$", front[1] if front else "", re.M)
    stated = {key.lower(): value for key, value in fields}
    sections = _sections(_FOOTNOTE.sub("", text[front.end() if front else 0 :]), policy)
    law = read_policy(_lines(sections)) if policy else _read_sections(sections)
    return replace(law, id=stated.get("slug", ""), title=stated.get("title", law.title))


def _lines(sections: list[Section]) -> Iterator[Line]:
    for section in sections:
        if section.heading:
            yield section.level, section.heading
        yield from ((0, line) for line in section.lines)


def _read_sections(sections: list[Section]) -> Law:
    lines = [line for section in sections for line in (section.heading, *section.lines) if line]
    openings = find_openings(lines)
    headings = {section.heading for section in sections}
    if sum(lines[position] in headings for position in openings) <= len(openings) / 2:
        return read_lines(lines, wrapped=False)
    style = next(iter(openings.values())).style
    for section in sections:
        section.opening = _opening(section.heading, style)
    top = [section for section in sections if section.level == 1]
    title = top[0].heading if len(top) == 1 and not top[0].opening else ""
    articles = read_outline([section for section in sections if section.heading not in ("", title)])
    return Law("", title, tuple(articles), language="")


def _opening(heading: str, style: str) -> Opening | None:
    if run := _RUN.fullmatch(heading):
        first, last = split_number(run[1])
        return Opening("§", first, run[2], last)
    opening = parse_opening(heading)
    return opening if opening and opening.style == style else None


def _sections(text: str, policy: bool) -> list[Section]:
    sections = [Section(0, "")]
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    label = ""
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "list_item_open":
            label = f"{token.info}. " if token.info else "- " * policy
        elif token.type in ("inline", "code_block", "fence"):
            lines = list(filter(None, map(collapse, (label + _words(token)).splitlines())))
            label = ""
            if before and before.type == "heading_open":
                sections.append(Section(int(before.tag[1]), " ".join(lines)))
            elif before and before.tag in ("td", "th"):
                sections[-1].lines[-1] = " | ".join(filter(None, [sections[-1].lines[-1], *lines]))
            elif not policy and code_of(" ".join(lines)) == "ja":
                # The Japanese reader knows its own labels, and joins the other lines itself.
                sections[-1].lines += lines
            else:
                sections[-1].lines += unwrap(lines, wrapped=True)
        elif token.type == "tr_open":
            sections[-1].lines.append("")
        elif token.type == "tr_close" and not sections[-1].lines[-1]:
            sections[-1].lines.pop()
    return sections


def _words(token: Token) -> str:
    return token.content if token.children is None else "".join(_pieces(token.children))


def _pieces(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif token.type in ("text", "code_inline"):
            yield token.content
