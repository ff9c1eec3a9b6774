"""The provisions that a reference's steps lead to in one law. In doubt, there are none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from index.language import language
from index.law import Article, Law
from index.references.mentions import (
    ARTICLE_UNITS,
    DIVISION_UNITS,
    PARAGRAPH_UNITS,
    SCHEDULE_UNITS,
    SUPPLEMENT,
    Point,
    Step,
)
from index.structure import Paragraph

_SIGNS = {"§": "section", "art.": "article"}
_LONGEST_RANGE = 200


@dataclass(frozen=True)
class Target:
    """A whole article when `paragraph` is None. An item is reached through its paragraph."""

    law: Law
    article: Article
    paragraph: Paragraph | None = None

    @property
    def paragraphs(self) -> tuple[Paragraph, ...]:
        return (self.paragraph,) if self.paragraph else self.article.paragraphs


def main_unit(law: Law | None) -> str:
    unit = next(
        (article.unit for article in (law.articles if law else ()) if article.unit), ""
    ).lower()
    return _SIGNS.get(unit, unit)


def is_division(step: Step, law: Law | None) -> bool:
    sections_are_headings = step.unit in ("section", "subsection") and main_unit(law) == "article"
    return step.unit in DIVISION_UNITS or step.unit == "subchapter" or sections_are_headings


def find_targets(law: Law, steps: Sequence[Step], here: Target | None) -> list[Target]:
    """`here` is the citing paragraph, if it is in the same law."""
    if steps[0].unit in SCHEDULE_UNITS:
        return _in_schedules(law, steps, here)
    divisions = [step for step in steps if is_division(step, law)]
    inner = [step for step in steps if step not in divisions]
    if not inner:
        own = _schedule_of(here.article) if here else ""
        found = _under(law, _entries(law, own), divisions, here) if own else []
        return found or _under(law, [a for a in law.articles if a.unit], divisions, here)
    # Supplementary provisions cite their own as "Article 2 of the Supplementary Provisions".
    of_main_body = here and inner[0].unit == "article" and _schedule_of(here.article) == SUPPLEMENT
    relative = not (divisions or inner[0].absolute or of_main_body)
    if here and relative and inner[0].unit == _schedule_unit(here.article):
        return _provisions(law, inner, here, _number_prefix(here.article))
    if inner[0].unit == main_unit(law) or _carries_its_section(inner[0], law):
        return _provisions(law, inner, here)
    if here and not divisions and inner[0].unit not in ARTICLE_UNITS:
        return _within(here.law, here.article, inner, here.paragraph)
    return []


def _carries_its_section(step: Step, law: Law) -> bool:
    """Canada writes "paragraph 5(1)(a)" for a part of section 5. Handbooks write "clause 5"."""
    point = step.points[0] if step.points else Point()
    if not point.number or step.unit in ARTICLE_UNITS or main_unit(law) != "section":
        return False
    return bool(point.labels) or (law.kind == "policy" and step.unit in ("clause", "paragraph"))


def _provisions(
    law: Law, steps: Sequence[Step], here: Target | None, prefix: str = ""
) -> list[Target]:
    step, *inner = steps
    position = law.positions.get(here.article.number.lower()) if here else None
    if step.relation:
        near = [] if position is None else _near(step, position, len(law.articles))
        return [t for at in near for t in _within(law, law.articles[at], inner)]
    targets: list[Target] = []
    # Points in a row that have the same number are one article's: "5(1) to (3)".
    previous = None
    for number, group in groupby(step.points, lambda point: point.number):
        points = list(group)
        article = law.find(prefix + number)
        if not number and position and points[0] == Point(ends_range=True):
            article = law.articles[position - 1]
        at = law.positions[article.number.lower()] if article else None
        if points[0].ends_range and at and previous is not None and at - previous <= _LONGEST_RANGE:
            targets += [Target(law, between) for between in law.articles[previous + 1 : at]]
        previous = at
        if article and all(point.labels for point in points):
            labels = tuple(replace(point, number="") for point in points)
            targets += _within(law, article, [Step("subsection", labels)])
        elif article:
            targets += _within(law, article, inner)
    return targets


def _near(step: Step, position: int, size: int) -> range:
    count = step.count or size
    if step.relation == "before":
        return range(max(0, position - count), position)
    if step.relation == "after":
        return range(position + 1, min(size, position + 1 + count))
    return range(position, position + (step.relation == "this"))


def _within(
    law: Law, article: Article, steps: Sequence[Step], here: Paragraph | None = None
) -> list[Target]:
    if not steps or article.repealed:
        return [Target(law, article)]
    step, every = steps[0], article.paragraphs
    if step.relation:
        if here is None:
            return [Target(law, article)]
        # Where sections have subsections, a paragraph is an item.
        own = step.unit == "subsection" or (step.unit == "paragraph" and article.unit == "Article")
        near = _near(step, every.index(here), len(every)) if own else [every.index(here)]
        return [Target(law, article, every[at]) for at in near]
    chosen: list[int] = []
    for point in step.points:
        at = _paragraph_at(article, step.unit, point, here)
        if at is not None:
            chosen += range(chosen[-1] + 1 if point.ends_range and chosen else at, at + 1)
    return [Target(law, article, every[at]) for at in dict.fromkeys(chosen)]


def _paragraph_at(article: Article, unit: str, point: Point, here: Paragraph | None) -> int | None:
    label, every = point.number or "".join(point.labels[:1]), article.paragraphs
    own = [at for at, paragraph in enumerate(every) if paragraph.label == label]
    # In the United States, (i) may be a subsection or a clause.
    if own and (unit in PARAGRAPH_UNITS or label[:1].isdecimal() or not here):
        return own[0] if len(own) == 1 else None
    holders = [
        at
        for at, paragraph in enumerate(every)
        if here in (None, paragraph) and _has_item(article, paragraph, label)
    ]
    return holders[0] if len(holders) == 1 else None


def _has_item(article: Article, paragraph: Paragraph, label: str) -> bool:
    """A line may open with several labels: "(2) (a) If…"."""
    opening = re.compile(
        rf"^(?:\([\w.]+\) ?)*(?:\({re.escape(label)}\)|{re.escape(label)}\. )", re.M
    )
    return opening.search(article.text, paragraph.start, paragraph.end) is not None


def _schedule_of(article: Article) -> str:
    return "" if article.unit else article.number.partition(",")[0]


def _schedule_unit(article: Article) -> str:
    """What a schedule's numbered entry is called: "Schedule 1, paragraph 3"."""
    entry = (
        None if article.unit else re.search(r", (paragraph|section|Article) \S+$", article.number)
    )
    return entry[1].lower() if entry else ""


def _number_prefix(article: Article) -> str:
    return f"{article.number.rpartition(' ')[0]} "


def _entries(law: Law, schedule: str) -> list[Article]:
    return [a for a in law.articles if not a.unit and _schedule_of(a).lower() == schedule.lower()]


def _in_schedules(law: Law, steps: Sequence[Step], here: Target | None) -> list[Target]:
    step, *rest = steps
    if step.relation:
        own = _schedule_of(here.article) if here and step.relation == "this" else ""
        schedules = [_entries(law, own)] if own else []
    else:
        schedules = [
            _entries(law, f"{step.unit} {number}".strip()) or _entries(law, f"{number} {step.unit}")
            for number in _numbers(step)
        ]
    divisions = [inner for inner in rest if inner.unit in DIVISION_UNITS]
    inner = [inner for inner in rest if inner not in divisions]
    targets: list[Target] = []
    for entries in schedules:
        found = _under(law, entries, divisions, here) if divisions else []
        found = found or [Target(law, entry) for entry in entries]
        prefixes = {_number_prefix(t.article) for t in found if _schedule_unit(t.article)}
        if inner and len(prefixes) == 1:
            found = _provisions(law, inner, None, prefixes.pop())
        elif inner and prefixes:
            found = []
        targets += found
    return targets


def _numbers(step: Step) -> list[str]:
    numbers: list[str] = []
    for point in step.points:
        if point.ends_range and point.number.isdecimal() and numbers[-1].isdecimal():
            numbers += map(str, range(int(numbers[-1]) + 1, int(point.number))[:_LONGEST_RANGE])
        numbers.append(point.number)
    return numbers


def _under(
    law: Law, articles: Sequence[Article], steps: Sequence[Step], here: Target | None
) -> list[Target]:
    """The articles under a heading. Of several Divisions 2, the citing article's Part has one."""
    plain = language(law.language).plain_heading
    above = tuple(map(plain, here.article.headings if here else ()))
    for step in steps:
        paths = [_path(tuple(map(plain, article.headings)), step.unit) for article in articles]
        known = [path for path in dict.fromkeys(paths) if path]
        chosen: list[int] = []
        if step.relation and (own := _path(above, step.unit)) in known:
            chosen += _near(step, known.index(own), len(known))
        for point in step.points:
            found = [p for p in known if _heading_number(p[-1]) == point.number.lower()]
            found = [p for p in found if len(found) == 1 or p[:-1] == above[: len(p) - 1]]
            if len(found) == 1:
                at = known.index(found[0])
                chosen += range(chosen[-1] + 1 if point.ends_range and chosen else at, at + 1)
        wanted = {known[at] for at in chosen}
        articles = [a for a, path in zip(articles, paths, strict=True) if path in wanted]
    return [Target(law, article) for article in articles]


def _path(headings: tuple[str, ...], unit: str) -> tuple[str, ...]:
    ends = (at for at, heading in enumerate(headings, 1) if heading.lower().startswith(f"{unit} "))
    return headings[: next(ends, 0)]


def _heading_number(heading: str) -> str:
    return re.split(r"[\s—:]", heading.lower())[1].rstrip(".")
