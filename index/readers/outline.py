"""Laws whose headings are marked as such, as in Markdown and HTML."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from index.law import Article
from index.readers.openings import Opening, parse_schedule
from index.readers.provisions import join_lines
from index.readers.text import read_schedule


@dataclass
class Section:
    """A heading and the lines up to the next one. `opening` is set where it heads an article."""

    level: int
    heading: str
    opening: Opening | None = None
    lines: list[str] = field(default_factory=list)


def read_outline(sections: list[Section]) -> Iterator[Article]:
    above: dict[int, str] = {}
    begun = False
    for section in _with_subheadings_folded(sections):
        above = {level: heading for level, heading in above.items() if level < section.level}
        if section.opening:
            begun = True
            yield from _article(section.opening, section.lines, tuple(above.values()))
        elif begun and parse_schedule(section.heading):
            schedule = read_schedule([section.heading, *section.lines], wrapped=False)
            yield from (article for article in schedule if article.text)
        else:
            above[section.level] = section.heading


def _with_subheadings_folded(sections: list[Section]) -> list[Section]:
    folded: list[Section] = []
    for section in sections:
        last = folded[-1] if folded else section
        in_article = last.opening and not section.opening
        if section.level > last.level and (in_article or parse_schedule(last.heading)):
            last.lines += [section.heading, *section.lines]
        else:
            folded.append(section)
    return folded


def _article(opening: Opening, lines: list[str], headings: tuple[str, ...]) -> Iterator[Article]:
    caption = opening.rest
    if caption.startswith("(") and caption.endswith(")"):
        caption = caption[1:-1]
    text = join_lines(lines)
    if caption and text in ("", "-"):
        # A short article, or the notice of a repeal, may stand in the heading.
        caption, text = "", caption
    if text:
        yield Article(
            opening.number, text, caption, headings, opening.unit or "Section", opening.through
        )
