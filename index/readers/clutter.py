"""Lines of a plain text that are not law in force: page headers, notes, quoted amendments."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median

from index.readers.openings import heading_level, is_closed, leads_into_amendment, parse_opening
from index.readers.provisions import OMISSION, collapse

_PAGE_NUMBER = re.compile(r"page \d+(?: of \d+)?|[-–—] ?\d+ ?[-–—]|[-=_*]{3,}", re.I)
_CONTINUED = re.compile(r"[A-Z\d ]+ [—–-] continued")
_HISTORY_NOTE = re.compile(r"\[(?:\d+/\d{4}|Act \d+ of \d{4}|S \d+/\d{4})[^\]]*\]")
_END_MATTER = re.compile(r"EXPLANATORY NOTES?|LEGISLATIVE HISTORY|COMPARATIVE TABLE")
_CLOSING_QUOTE = re.compile(r"[”\"’][.;,]?(?: and| or)?$")
_EDGE_LINES = 3
_FOOTNOTE_LINES = 6
_SHORTEST_PAGE = 10
_LONGEST_QUOTATION = 500


def lines_without_page_headers(text: str) -> list[str]:
    pages = [list(filter(None, map(collapse, page.splitlines()))) for page in text.split("\f")]
    lines = _without_repeated_edges(pages) if pages[1:] else _without_periodic_lines(pages[0])
    return [x for x in lines if not (_PAGE_NUMBER.fullmatch(x) or _CONTINUED.fullmatch(x))]


def without_notes(lines: list[str]) -> list[str]:
    kept: list[str] = []
    position = 0
    while position < len(lines):
        if length := _quotation_length(lines, position):
            kept[-1] += f" {OMISSION}"
        elif not _HISTORY_NOTE.fullmatch(lines[position]):
            kept.append(lines[position])
        position += length or 1
    return kept


def is_end_matter(line: str) -> bool:
    return _END_MATTER.fullmatch(line) is not None


def _shape(line: str) -> str:
    """What a running header keeps from page to page. Even pages may mirror odd ones."""
    return " ".join(sorted(re.sub(r"\d+|^[ivxl]+$", "0", line).split()))


def _may_be_header(line: str) -> bool:
    opening = parse_opening(line)
    is_article = opening is not None and opening.style != "undotted"
    return not (is_article or line.startswith("(") or heading_level(line) is not None)


def _without_repeated_edges(pages: list[list[str]]) -> list[str]:
    edges = [page[:_EDGE_LINES] + page[-_EDGE_LINES:] for page in pages]
    counts = Counter(shape for edge in edges for shape in set(map(_shape, edge)))

    def is_header(line: str) -> bool:
        shape = _shape(line)
        least = 2 if shape == "0" else max(2, len(pages) / 3)
        return counts[shape] >= least and _may_be_header(line)

    kept: list[str] = []
    for page in pages:
        body = [position for position, line in enumerate(page) if not is_header(line)]
        if body:
            # The first header is often the law's title.
            kept += _without_footnote(page[body[0] if kept else 0 : body[-1] + 1])
    return kept


def _without_footnote(page: list[str]) -> list[str]:
    marked = [position for position, line in enumerate(page) if "*" in line]
    if len(marked) > 1 and marked[-1] >= len(page) - _FOOTNOTE_LINES:
        note = page[marked[-1]]
        if note.startswith("*") and not parse_opening(note):
            return page[: marked[-1]]
    return page


def _without_periodic_lines(lines: list[str]) -> list[str]:
    """Where page breaks are lost, a header is a line that comes back at an even distance."""
    places: dict[str, list[int]] = defaultdict(list)
    for position, line in enumerate(lines):
        if not is_closed(line) and not line[0].islower() and _may_be_header(line):
            places[_shape(line)].append(position)
    headers: set[int] = set()
    for positions in places.values():
        gaps = [after - before for before, after in pairwise(positions)]
        if len(gaps) >= 2 and (page := median(gaps)) >= _SHORTEST_PAGE:
            even = all(page / 2 <= gap <= page * 1.5 for gap in gaps[1:])
            if even and sum(gaps) + 2 * page >= len(lines) and (len(gaps) > 3 or page < 100):
                headers.update(positions)
    beside = {position + side for position in headers for side in (-1, 1)}
    headers |= {at for at, line in enumerate(lines) if at in beside and line.isdecimal()}
    return [line for position, line in enumerate(lines) if not position or position not in headers]


def _quotation_length(lines: list[str], start: int) -> int:
    if not start or not lines[start].startswith(("“", '"', "‘")):
        return 0
    if not leads_into_amendment(" ".join(lines[max(0, start - 2) : start])):
        return 0
    if re.match(r".[^“”\"]{1,60}[”\"’],? [a-z]", lines[start]):
        return 0  # A defined term.
    quoted = lines[start : start + _LONGEST_QUOTATION]
    return next((n for n, line in enumerate(quoted, 1) if _CLOSING_QUOTE.search(line)), 0)
