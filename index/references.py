"""References within a law: found first, then resolved. A doubtful one stays unresolved."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from index.law import Article, Law
from index.structure import Paragraph

NUMBER = r"\d{1,5}[A-Za-z]{0,2}(?:[-.]\d{1,3}){0,2}(?![\w])"
_LABEL = r"\(\d{1,3}(?:\.\d)?[A-Z]?\)"
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_JOIN = r"(?:,? (?:and|or|through(?: to)?|to) |, )"
_ARTICLE = rf"(?:articles?|(?:sub)?sections?) {NUMBER}(?:{_LABEL})?"
_PARAGRAPHS = (
    rf"(?:paragraph|subsection)s? (?:{_LABEL}|\d\b)(?:{_JOIN}(?:paragraph )?(?:{_LABEL}|\d\b))*"
)
_NEIGHBOUR = rf"the (?:preceding|following|next)(?: (?:{'|'.join(_COUNTS)}))?"
_WHICH_ARTICLE = (
    rf"{_ARTICLE}(?:{_JOIN}{NUMBER}(?! (?:days?|weeks?|months?|years?))(?:{_LABEL})?)*"
    rf"(?: (?:through(?: to)?|to) (?:{_ARTICLE}|the preceding article))?"
    rf"|{_NEIGHBOUR} (?:article|section)s?"
)
_REFERENCE = re.compile(
    rf"\b(?:(?:(?P<before>{_PARAGRAPHS}) of )?(?P<articles>{_WHICH_ARTICLE})(?:, "
    rf"(?P<after>{_PARAGRAPHS}))?"
    rf"|(?P<paragraphs>{_PARAGRAPHS}|{_NEIGHBOUR} (?:paragraph|subsection)s?))",
    re.I,
)
# "Article 5 of the Companies Act" and "paragraph (2) of that Article" are not ours to resolve.
_ELSEWHERE = re.compile(
    rf"(?:\([a-z]+\)|,? items? \(\w+\)|{_JOIN}(?:{_ARTICLE}|{_PARAGRAPHS}))*"
    r",? (?:of (?:the (?-i:[A-Z])|that |the same |Schedule|Regulation|Directive|title )|thereof)",
    re.I,
)
_LONGEST_RANGE = 60


@dataclass(frozen=True)
class Target:
    """A whole article when `paragraph` is None."""

    article: Article
    paragraph: Paragraph | None = None

    @property
    def paragraphs(self) -> tuple[Paragraph, ...]:
        return (self.paragraph,) if self.paragraph else self.article.paragraphs


@dataclass(frozen=True)
class Reference:
    start: int
    end: int
    targets: tuple[Target, ...]


def references(law: Law, article: Article, paragraph: Paragraph) -> Iterator[Reference]:
    for match in _REFERENCE.finditer(article.text, paragraph.start, paragraph.end):
        if _ELSEWHERE.match(article.text, match.end()):
            continue
        if match["paragraphs"]:
            targets = _paragraphs(article, match["paragraphs"], paragraph)
        else:
            targets = _articles(law, article, match["articles"])
            if (labels := match["before"] or match["after"]) and targets:
                targets[-1:] = _paragraphs(targets[-1].article, labels, None)
        if targets:
            yield Reference(match.start(), match.end(), tuple(targets))


def cited_articles(law: Law, article: Article) -> list[Article]:
    found = (r for paragraph in article.paragraphs for r in references(law, article, paragraph))
    cited = {t.article.number: t.article for reference in found for t in reference.targets}
    return [other for other in cited.values() if other is not article]


def _neighbours(words: str, position: int, size: int) -> range:
    """ "The preceding paragraphs", with no count, means all of them."""
    words = words.lower()
    unstated = size if words.endswith("paragraphs") else 1
    count = next((n for word, n in _COUNTS.items() if f" {word} " in words), unstated)
    if "preceding" in words:
        return range(max(0, position - count), position)
    return range(position + 1, min(size, position + 1 + count))


def _paragraphs(article: Article, words: str, here: Paragraph | None) -> list[Target]:
    every = article.paragraphs
    if here and words.lower().startswith("the "):
        return [
            Target(article, every[i]) for i in _neighbours(words, every.index(here), len(every))
        ]
    labels = re.findall(r"\d+(?:\.\d)?[A-Z]?", words)
    chosen = [i for i, paragraph in enumerate(every) if paragraph.label in labels]
    if len(chosen) == 2 and re.search(r" (?:through|to) ", words):
        chosen = list(range(chosen[0], chosen[1] + 1))
    return [Target(article, every[i]) for i in chosen]


def _articles(law: Law, here: Article, words: str) -> list[Target]:
    position = law.positions[here.number.lower()]
    if words.lower().startswith("the "):
        return [Target(law.articles[i]) for i in _neighbours(words, position, len(law.articles))]
    # A law of articles calls its headings sections, and the other way round.
    if ("article" in words.lower()) != (here.unit == "Article"):
        return []
    targets: list[Target] = []
    previous = None
    ends = rf"(through |to )?(?:\w+ )??(?:({NUMBER})({_LABEL})?|the preceding article)"
    for end in re.finditer(ends, words, re.I):
        index = law.positions.get(end[2].lower()) if end[2] else position - 1
        if index is None:
            continue
        if end[1] and previous is not None and index - previous <= _LONGEST_RANGE:
            targets += map(Target, law.articles[previous + 1 : index])
        article, previous = law.articles[index], index
        targets += _paragraphs(article, end[3], None) if end[3] else [Target(article)]
    return targets
