"""Statutes in XML: one walk, led by the names in `dialects`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from lxml import etree

from index.law import Article, Law
from index.readers.dialects import BY_ROOT, Dialect, Element
from index.readers.openings import parse_schedule
from index.readers.provisions import (
    OMISSION,
    join_lines,
    schedule_name,
    single_spaced,
    split_number,
)
from inference.errors import LawbotError

_ROWS = {"tr", "row", "TableRow", "TableHeaderRow"}
_COUNTRIES = {
    "ca": "Canada",
    "de": "Germany",
    "eu": "European Union",
    "gb": "United Kingdom",
    "jp": "Japan",
    "uk": "United Kingdom",
    "us": "United States",
}
# Three-letter codes that don't begin with their two-letter one.
_LANGUAGES = {"ces": "cs", "ger": "de", "jpn": "ja", "pol": "pl", "por": "pt", "spa": "es"}


def read_xml(data: bytes) -> Law:
    root = parse_xml(data)
    # e-Gov's interface wraps the law in its reply.
    root = next(iter(select(root, "//LawFullText/Law | //law_full_text/Law")), root)
    dialect = BY_ROOT.get(str(root.tag))
    if dialect is None:
        raise LawbotError(f"XML that opens with <{root.tag!s}> is not a known statute format.")
    for element in select(root, dialect.not_law):
        element.tag = "not-law"
    etree.strip_elements(root, "not-law", with_tail=False)
    for element in select(root, dialect.not_in_force):
        _leave_notice(element, dialect)
    _spell_out_layout(root)
    dialect.prepare(root)
    country = first_value(root, *dialect.country)
    language = first_value(root, *dialect.language).lower()
    date = re.match(r"\d{4}-?\d\d-?\d\d", first_value(root, *dialect.date))
    return Law(
        id=first_value(root, *dialect.id),
        title=first_value(root, *dialect.title),
        articles=tuple(article for article in _walk(root, dialect) if article.text),
        jurisdiction=_COUNTRIES.get(country[:2].lower(), country.upper()),
        date=date.group() if date else "",
        language=_LANGUAGES.get(language, language[:2]),
        counts_runs=True,
    )


def parse_xml(data: bytes) -> Element:
    """Drop the namespaces. Since version 5, lxml loads no external entities unless asked."""
    parser = etree.XMLParser(remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise LawbotError(f"The XML is truncated or malformed: {error.msg}.") from error
    for element in root.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
        for name, value in element.items():
            if "}" in name:
                element.set(str(name).rpartition("}")[2], value)
    return root


def select(root: Element, path: str) -> list[Element]:
    return cast(list[Element], root.xpath(path))


def first_value(root: Element, *paths: str) -> str:
    values = (single_spaced(str(root.xpath(f"string({path})"))) for path in paths)
    return next(filter(None, values), "")


def _leave_notice(element: Element, dialect: Dialect) -> None:
    names = dialect.numbers | dialect.captions | {"ScheduleFormHeading"}
    element[:] = [child for child in element if child.tag in names]
    etree.SubElement(element, min(dialect.lines)).text = "[Not in force]"


def _spell_out_layout(root: Element) -> None:
    for line_break in root.iter("br", "BR", "eol", "LineBreak"):
        line_break.text = " "
    for fraction in root.iter("mfrac"):
        if len(fraction) == 2:
            fraction.text, fraction[0].tail, fraction[1].tail = "[", "] / [", "]"


def _text(element: Element | None) -> str:
    return "" if element is None else single_spaced("".join(map(str, element.itertext())))


def _child(element: Element, names: set[str]) -> Element | None:
    return next((child for child in element if child.tag in names), None)


def _heading(element: Element, dialect: Dialect) -> tuple[str, ...]:
    parts = (_text(_child(element, names)) for names in (dialect.numbers, dialect.captions))
    heading = " ".join(parts).strip().replace("— ", "—")
    return (heading,) if heading else ()


def _provisions(
    parent: Element, dialect: Dialect, names: set[str], headings: tuple[str, ...]
) -> Iterator[tuple[Element, tuple[str, ...]]]:
    # Some publishers put a <Heading> between sections instead of an element around them.
    between: dict[int, tuple[str, ...]] = {}
    for child in parent:
        if child.tag == "Heading":
            level = int(child.get("level", "1"))
            between = {above: heading for above, heading in between.items() if above < level}
            between[level] = _heading(child, dialect)
        elif child.tag not in dialect.quotations:
            above = sum(between.values(), headings)
            if child.tag in names:
                yield child, above
            else:
                yield from _provisions(child, dialect, names, above + _heading(child, dialect))


def _walk(root: Element, dialect: Dialect) -> list[Article]:
    articles: list[Article] = []
    for element, above in _provisions(root, dialect, dialect.articles | dialect.schedules, ()):
        if element.tag in dialect.schedules:
            articles.extend(_schedule(element, dialect))
        elif (article := _article(element, dialect, above)).number:
            articles.append(article)
        elif articles and article.text:
            articles[-1] = replace(
                articles[-1], text=f"{articles[-1].text}\n{article.text}".strip()
            )
    return articles


def _article(element: Element, dialect: Dialect, headings: tuple[str, ...]) -> Article:
    label, title = _child(element, dialect.numbers), _child(element, dialect.captions)
    number, through = split_number(_text(label))
    caption, text = _text(title), _Lines(dialect, {label, title}).read(element)
    if caption and text in ("", "-"):
        # All that is left of a repealed section may be its heading.
        caption, text = "", f"[{re.sub(r'[][]', '', caption.strip('[]()'))}]"
    unit = dialect.unit(element) if re.match(r"\d|[A-Z]+[-.]?\d|[IVXL]+$", number) else ""
    return Article(number, text, caption, headings, unit, through)


def _schedule(element: Element, dialect: Dialect) -> Iterator[Article]:
    """Each numbered paragraph is cited by itself; what is left over is cited as the schedule."""
    label, title = _child(element, dialect.numbers), _child(element, dialect.captions)
    if label is None and (named := parse_schedule(_text(title))) and not named[1]:
        label, title = title, _child(element, {"subheading"})
    name = schedule_name(_text(label)) or "Schedule"
    top = (f"{name} {_text(title)}".strip(),)
    found = _provisions(element, dialect, dialect.schedule_articles, top)
    articles = {child: _article(child, dialect, above) for child, above in found}
    articles = {child: article for child, article in articles.items() if article.number}
    rest = _Lines(dialect, {label, title, *articles}).read(element)
    yield Article(name, rest, _text(title), unit="")
    restarts = len({article.number for article in articles.values()}) < len(articles)
    for article in articles.values():
        part = re.search(r"(?im)^part \w+", "\n".join(article.headings)) if restarts else None
        place = f"{name}, {schedule_name(part.group())}" if part else name
        number = f"{place}, {dialect.schedule_unit} {article.number}"
        yield replace(article, number=number, unit="", through="")


class _Lines:
    """Gathers an element's text, one labelled paragraph, item or table row a line."""

    def __init__(self, dialect: Dialect, left_out: set[Element | None]) -> None:
        self._dialect = dialect
        self._left_out = left_out
        self._lines: list[str] = []
        self._labels: list[str] = []
        self._words = ""

    def read(self, element: Element) -> str:
        self._visit_children(element)
        self._end_line()
        return join_lines(self._lines)

    def _visit_children(self, element: Element) -> None:
        self._words += element.text or ""
        for child in element:
            if child not in self._left_out:
                self._visit(child)
            self._words += child.tail or ""

    def _visit(self, element: Element) -> None:
        tag, dialect = element.tag, self._dialect
        if tag in dialect.quotations:
            self._omit()
        elif tag in dialect.numbers:
            self._end_line()
            self._labels.append(_bracketed(_text(element)))
        elif tag in _ROWS:
            self._end_line()
            cells = (_Lines(dialect, set()).read(cell) for cell in element)
            self._words = " | ".join(filter(None, cells))
            self._end_line()
        elif tag in dialect.lines or tag in dialect.captions:
            self._end_line()
            self._visit_children(element)
            self._end_line()
        elif not self._holds_only_left_out(element):
            self._visit_children(element)

    def _holds_only_left_out(self, element: Element) -> bool:
        """A schedule's part whose paragraphs are all cited by themselves leaves only headings."""
        names = self._dialect.numbers | self._dialect.captions
        content = [child for child in element if child.tag not in names]
        return bool(content) and all(
            child in self._left_out or self._holds_only_left_out(child) for child in content
        )

    def _omit(self) -> None:
        if self._lines and not self._labels and not self._words.strip():
            self._words = self._lines.pop()
        self._words += f" {OMISSION}"

    def _end_line(self) -> None:
        if self._words.strip():
            self._lines.append(single_spaced(" ".join([*self._labels, self._words])))
            self._labels = []
        self._words = ""


def _bracketed(label: str) -> str:
    label = label.lstrip("*")
    return f"({label})" if label.isalnum() else label
