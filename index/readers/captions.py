"""An article's caption in plain text. A law puts all of its captions in the same place."""

import re
from collections.abc import Callable
from itertools import pairwise

from index.readers.openings import heading_level, is_closed, leads_into_reference

_CAPTION_LINES = 4
_LONGEST_CAPTION = 200
_WRAPPED_LENGTH = 55
_VERB = re.compile(r"\b(?:shall|must|may|is|are|means|applies|has)\b")
_RUN_IN = re.compile(r"([A-Z][^.]{2,120})\.(?:—| (?=\()|$)")

# Takes the caption out of the lines before an article's number, or out of those from it on.
Taker = Callable[[list[str], list[str]], str]


def choose_taker(stretches: list[list[str]]) -> Taker:
    """`stretches` are the lines before the first article, and then each article's."""
    pairs = list(pairwise(stretches))

    def found(taker: Taker) -> int:
        return sum(bool(taker(before[-_CAPTION_LINES - 1 :], own[:3])) for before, own in pairs)

    if found(_bracketed) > len(pairs) / 4:
        return _bracketed
    takers = (_first_line, _run_in, _line_before)
    return next((taker for taker in takers if found(taker) > len(pairs) / 2), _bracketed)


def is_stray_title(line: str) -> bool:
    return _is_title(line) and len(line.split()) <= 10 and not _VERB.search(line)


def _is_title(line: str) -> bool:
    unclosed = not is_closed(line) or line.lower().endswith("etc.")
    return line.lstrip('“"‘')[:1].isupper() and unclosed and len(line) < _LONGEST_CAPTION


def _bracketed(before: list[str], own: list[str]) -> str:
    if not before or not before[-1].endswith(")"):
        return ""
    for size in range(1, min(_CAPTION_LINES, len(before)) + 1):
        caption = re.sub(r"^\(\(", "(", " ".join(before[-size:]))
        # One in lower case could be the end of a wrapped sentence, unless that has ended.
        after_sentence = len(before) > size and before[-size - 1].endswith(".")
        opens = re.match(r"\([A-Z\"“]", caption) or (
            after_sentence and re.match(r"\([a-z]+ ", caption)
        )
        is_item = re.match(r"\((?:[A-Z]|[IVX]+)\) ", caption)
        if opens and not is_item and caption.count("(") == caption.count(")"):
            del before[-size:]
            return caption[1:-1]
    return ""


def _first_line(before: list[str], own: list[str]) -> str:
    if len(own) < 2 or not _is_title(own[0]) or own[0].endswith(","):
        return ""
    wraps = own[1][0].islower() and not is_closed(own[1]) and not _VERB.search(" ".join(own[:2]))
    size = 2 if wraps and len(own) > 2 else 1
    if own[size][0].islower() or leads_into_reference(own[size - 1]):
        return ""
    caption = " ".join(own[:size])
    del own[:size]
    return caption


def _run_in(before: list[str], own: list[str]) -> str:
    """The American way: "SEC. 2. Definitions." and then the text."""
    caption = _RUN_IN.match(own[0]) if own else None
    if not caption or _VERB.search(caption[1]):
        return ""
    rest = own[0][caption.end() :].strip()
    if not rest and len(own) < 2:
        return ""
    own[:1] = [rest] if rest else []
    return caption[1]


def _line_before(before: list[str], own: list[str]) -> str:
    size = 1
    while size < min(_CAPTION_LINES, len(before)) and _wraps(before[-size - 1], before[-size]):
        size += 1
    caption = " ".join(before[-size:])
    if not _is_title(caption) or heading_level(caption) is not None:
        return ""
    if caption.isupper() and len(before) > size and heading_level(before[-size - 1]) is not None:
        return ""
    del before[-size:]
    return caption


def _wraps(line: str, following: str) -> bool:
    if is_closed(line) or line.isupper() or heading_level(line) is not None:
        return False
    long = len(line) > _WRAPPED_LENGTH and not line.startswith("(")
    return not following[0].isupper() or leads_into_reference(line) or long
