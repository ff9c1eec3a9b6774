"""What every reader does to a provision's number and lines, whatever the format."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from index.law import Article
from index.readers.encoding import composed

# Words that an amendment puts into another law are not in force where they are quoted.
OMISSION = "[…]"

_RUN = re.compile(r"(\d\S*?)(?:,.*)?(?: (?:to|and|through|bis|und) |, |:)(?:§ )?(\d\S*)")
_UNIT = re.compile(r"^(?:§+|(?:art(?:icle|ikel)?|sec(?:tion)?|regulation|rule)s?\b\.?) ?", re.I)
_DOTTED_NUMBER = re.compile(r"(\d{1,3})([A-Za-z]?)\.(?: |$)")
_LABEL = re.compile(r"[‘“]?\(?\w{1,5}[.)]|[—–•-]")
_HALF_BRACKETED = re.compile(r"^([a-z]{1,4})\) ")


def collapse(text: str) -> str:
    return composed(single_spaced(text))


def single_spaced(text: str) -> str:
    """All that is done to a publisher's XML, whose characters stay as they were published."""
    return " ".join(text.split())


def split_number(printed: str) -> tuple[str, str]:
    """Give the first and last number of "[§§ 3 to 6."; a single number has no last."""
    number = _UNIT.sub("", printed.strip("[]*. ")).replace("–", "-").strip(".— ")
    run = _RUN.fullmatch(number)
    return (run.group(1), run.group(2)) if run else (number, "")


def join_lines(lines: Iterable[str]) -> str:
    """Put labels in brackets. Items numbered "1." stay so, or they would pass for paragraphs."""
    joined: list[str] = []
    paragraph: tuple[int, str] | None = None
    for line in lines:
        dotted = _DOTTED_NUMBER.match(line)
        if dotted:
            order = (int(dotted.group(1)), dotted.group(2))
            if not joined or (paragraph and order > paragraph):
                paragraph = order
                line = f"({dotted.group(1)}{dotted.group(2)}) {line[dotted.end() :]}".strip()
        joined.append(_HALF_BRACKETED.sub(r"(\1) ", line))
    return "\n".join(joined)


def row_lines(cells: list[list[str]]) -> list[str]:
    """A table's row is a line, unless it only lays out a label and its text."""
    cells = [cell for cell in cells if cell]
    if len(cells) == 2 and len(cells[0]) == 1 and _LABEL.fullmatch(cells[0][0]):
        return [f"{cells[0][0]} {cells[1][0]}", *cells[1][1:]]
    if len(cells) > 1:
        return [" | ".join(" ".join(cell) for cell in cells)]
    return cells[0] if cells else []


def schedule_name(printed: str) -> str:
    """Write "SCHEDULE IV" as it is cited: "Schedule IV"."""
    name = re.sub(r" (?:AND|TO) ", lambda word: word[0].lower(), printed)
    return re.sub(r"\b(?![IVXL]+[A-Z]?\b)[A-Z]{3,}\b", lambda word: word[0].capitalize(), name)


def with_unique_numbers(articles: Iterable[Article]) -> Iterator[Article]:
    """Legislatures do use a number twice. The second becomes "12 [2]"."""
    seen: Counter[str] = Counter()
    for article in articles:
        seen[article.number.lower()] += 1
        count = seen[article.number.lower()]
        yield article if count == 1 else replace(article, number=f"{article.number} [{count}]")
