"""What the Japanese models learn from: Japanese rows, and what the English ones can lend."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from tokenizers import Tokenizer

from index.by_words import WordSearch
from index.passage import Passage
from index.translations import same_provision
from training.questions import Labelled, held_out, own_questions, searchable_questions
from training.reader_examples import Example, neighbour, right_examples, wrong_examples
from training.statutes import OWN_RULES, statute

CIVIL_CODE = "ja-civil"

# The answers of the other rows may rest on more than the statute's words.
_READ = ("ja-train*", "ja-search*")
_NEWER, _OLDER = "jp-civil-2020", "jp-civil-old"
# Only the older translation has the parts on family and succession.
_FAMILY = range(725, 1028)
# These numbers have since gone to other provisions of the same shape.
_RENUMBERED = frozenset({"746", "773", "774", "775", "777", "778", "821", "822", "958", "958-2"})
_QUESTIONS_A_PROVISION = 6
_ENGLISH_ROWS = 4500
_WRONG_SHARE = 0.5


def questions() -> list[Labelled]:
    return own_questions(*_READ, "ja-asked*")


def english_questions() -> list[Labelled]:
    """Questions on the Civil Code's translations, tied to the official articles that agree."""
    by_provision = defaultdict(list)
    for row in searchable_questions():
        translated = row.law in (_NEWER, _OLDER)
        if translated and all(_is_unchanged(row.law, number) for number in row.articles):
            by_provision[row.provisions[:1]].append(replace(row, law=CIVIL_CODE, marks=()))
    chooser = random.Random(0)
    # What the translations don't cover, the whole Code may.
    return [
        row
        for provision, rows in by_provision.items()
        for row in chooser.sample(rows, min(len(rows), _QUESTIONS_A_PROVISION * len(provision)))
    ]


def examples(tokenizer: Tokenizer) -> Iterator[Example]:
    """Near misses are found by words, so that no trained encoder is needed."""
    rows = [row for row in own_questions(*_READ) if not _kept_for_calibration(row)]
    search = WordSearch(statute(name) for name in sorted({row.law for row in rows}))
    for row in rows:
        chooser = random.Random(f"wrong {row.text}")
        right = list(right_examples(tokenizer, row, statute(row.law)))
        # A row that is labelled for search alone teaches relevance, and once is enough.
        yield from right if row.marks or row.direction else right[-1:]
        hits = search.search(row.text, {row.law})[:4]
        near = [hit.passage for hit in hits if hit.passage.article.number not in row.articles]
        if near and (not row.provisions or chooser.random() < _WRONG_SHARE):
            yield from wrong_examples(tokenizer, row, chooser.choice(near))
    yield from _english_examples(tokenizer)


def _english_examples(tokenizer: Tokenizer) -> Iterator[Example]:
    rows = [
        row
        for row in own_questions("train-*")
        if row.law.startswith((_NEWER, OWN_RULES)) and row.provisions
        if not _kept_for_calibration(row)
    ]
    chooser = random.Random(0)
    for row in chooser.sample(rows, min(len(rows), _ENGLISH_ROWS)):
        law = statute(row.law)
        yield from list(right_examples(tokenizer, row, law))[-1:]
        if row.law == _NEWER and chooser.random() < _WRONG_SHARE / 3:
            other = neighbour(Passage(law, *next(row.paragraphs(law))), chooser)
            if other.article.number not in row.articles:
                yield from wrong_examples(tokenizer, row, other)


def _kept_for_calibration(row: Labelled) -> bool:
    return row.law in (CIVIL_CODE, _NEWER) and any(map(held_out, row.articles[:1]))


@cache
def _is_unchanged(translation: str, number: str) -> bool:
    own, official = statute(translation).find(number), statute(CIVIL_CODE).find(number)
    if not (own and official and same_provision(own, official)):
        return False
    if translation == _NEWER:
        return True
    if newer := statute(_NEWER).find(number):
        same_caption = bool(own.caption) and own.caption.lower() == newer.caption.lower()
        return same_caption and same_provision(newer, official)
    return int(number.split("-")[0]) in _FAMILY and number not in _RENUMBERED
