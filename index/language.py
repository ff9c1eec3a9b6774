"""All that differs between languages, as one value. Each case is imported when first needed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from index.clauses import Clause
    from index.law import Article, Law
    from index.ngrams import NgramOptions
    from index.passage import Passage
    from index.references.mentions import Mention
    from index.structure import Item
    from inference.follow_up import FollowUp
    from inference.models import Models
    from inference.quantities import Quantity
    from inference.question import Question
    from inference.spans import Range, Span

# The language of the models at the top of a bundle.
MAIN = "en"
CASES = {"en": "index.english", "ja": "index.japanese"}

_KANA = re.compile(r"[\u3041-\u30ff\uff66-\uff9f]")
_KANA_OR_KANJI = re.compile(r"[\u3041-\u30ff\u4e00-\u9fff\uff66-\uff9f]")
_LATIN = re.compile(r"[A-Za-z]")
# More kanji than this without any kana are Chinese.
_KANJI_ALONE = 24
_ONLY_CHINESE = re.compile("[吗嗎们們这這么麼你呢]|^我(?!慢)")


class Splitter(Protocol):
    def __call__(self, text: str, start: int = 0, end: int | None = None) -> list[Range]: ...


@dataclass(frozen=True)
class Cues:
    """The words by which a statute ties one rule to another."""

    # In a paragraph: it changes another, borrows one, applies one by analogy, or limits itself.
    changes: re.Pattern[str]
    borrows: re.Pattern[str]
    by_analogy: re.Pattern[str]
    sets_itself_aside: re.Pattern[str]
    # At a requisite's start: "in the case of the preceding paragraph", "in this case", "if".
    points_back: re.Pattern[str]
    same_case: re.Pattern[str]
    supposes: re.Pattern[str]
    # In an effect: "does not apply", "the same applies", "is void", "not".
    disapplies: re.Pattern[str]
    same_effect: re.Pattern[str]
    undoes: re.Pattern[str]
    negation: re.Pattern[str]
    # "Chapter 2", at a heading's start.
    heading_number: re.Pattern[str]


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    # The jurisdiction whose official texts are in this language alone, if there is one.
    official_in: str
    # Its models within a bundle, if that has them, and the languages whose questions they search.
    models: Callable[[Models], Models | None]
    asked_in: tuple[str, ...]

    split_sentences: Splitter
    items: Callable[[str, list[Range]], Iterator[Item]]
    terms: Callable[[NgramOptions, str], list[str]]
    quantities: Callable[[str], list[Quantity]]
    # Sentences that compare a message's periods, ages and sums with a statute's.
    comparisons: Callable[[str, str], list[str]]

    find_mentions: Callable[[str], list[Mention]]
    # A quick test that passes every text that refers to the article.
    could_name: Callable[[str, Article], bool]
    # An article and a paragraph's label as they are cited, and a typed citation in English form.
    cite: Callable[[Article, str], str]
    plain_citation: Callable[[str], str]
    # A heading that opens as an English one would: "Chapter 3".
    plain_heading: Callable[[str], str]
    # The numbers of that law's articles that a question names.
    mentioned_numbers: Callable[[str, Law], list[str]]

    cues: Cues
    clauses: Callable[[Passage, Sequence[Span]], list[Clause]]

    understand: Callable[[str], Question]
    asks_something: Callable[[str], bool]
    follow_up: Callable[[str], FollowUp]
    same_polarity: Callable[[str, str], bool]


@cache
def language(code: str) -> Language:
    """A language that is no case here is split and cited as English is."""
    case: Language = import_module(CASES.get(code, CASES[MAIN])).LANGUAGE
    return case


def code_of(text: str) -> str:
    """Tell the cases apart by their script."""
    if text.isascii() or not _KANA_OR_KANJI.search(text):
        return "en"
    size = len(_KANA_OR_KANJI.findall(text))
    japanese = _KANA.search(text) or (size <= _KANJI_ALONE and not _ONLY_CHINESE.search(text))
    return "ja" if japanese and 3 * size > len(_LATIN.findall(text)) else "en"


def language_of(text: str) -> Language:
    return language(code_of(text))


def understand(message: str) -> Question:
    return language_of(message).understand(message)
