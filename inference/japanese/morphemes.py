"""Japanese words, from SudachiPy and its small dictionary."""

import re
from functools import cache
from typing import Any, NamedTuple

from inference.errors import LawbotError

# Older statutes write あつて and なつた for あって and なった.
_LARGE_TSU = re.compile(r"(?<![、。]か)つ(?=[てた])")
# Sudachi refuses over 49,149 bytes, and over 65,535 once a sign such as ﷺ is spelt out.
_PIECE = re.compile(r".{1,1900}\Z|.{0,1899}[。、\n]|.{1,1900}", re.S)


class Morpheme(NamedTuple):
    start: int
    end: int
    # As written, but in today's spelling.
    surface: str
    # One form for all inflections and spellings: 取消し and 取り消し agree, and 七百九 is 709.
    lemma: str
    # UniDic's part of speech, such as 名詞, and its subdivision, such as 数詞.
    pos: str
    detail: str
    # Such as 連用形-一般, or * for a word that doesn't inflect.
    inflection: str


def morphemes(text: str) -> list[Morpheme]:
    """They cover the whole text, white space included."""
    # A tokenizer can't be shared between threads, and a new one costs nothing.
    tokenizer = _dictionary().tokenizer()
    text = _LARGE_TSU.sub("っ", text.encode(errors="replace").decode())
    found = []
    for piece in _PIECE.finditer(text):
        for word in tokenizer.tokenize(piece[0]):
            start, end = piece.start() + word.begin(), piece.start() + word.end()
            pos, detail, *_, inflection = word.part_of_speech()
            lemma = word.normalized_form()
            if start < end:
                found.append(Morpheme(start, end, text[start:end], lemma, pos, detail, inflection))
    return found


@cache
def _dictionary() -> Any:
    try:
        from sudachipy import Dictionary

        return Dictionary(dict="small")
    except ImportError as error:
        raise LawbotError(
            "Japanese needs an extra: pip install -c constraints.txt '.[ja]'"
        ) from error
