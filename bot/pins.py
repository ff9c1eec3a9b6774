"""The operator's own answer, if a message asks the question that it was written for."""

import re

from bot.edition import Edition
from bot.operator import Pin
from bot.words import STOPS
from index.language import MAIN, code_of
from index.ngrams import NgramOptions
from inference.follow_up import same_polarity

_PIN_COSINE = 0.92


def pinned(edition: Edition, message: str) -> Pin | None:
    if not edition.operator.pins:
        return None
    if code_of(message) != MAIN:
        # The pins' vectors are the English encoder's, so only the very same words will do.
        same = (p for p in edition.operator.pins if p.question.strip(STOPS) == message.strip(STOPS))
        return next(same, None)
    vector = edition.library.models.encoder.encode(message)
    cosines = [float(known @ vector) for known in edition.pin_vectors]
    pin = edition.operator.pins[cosines.index(max(cosines))]
    return pin if max(cosines) >= _PIN_COSINE and _says_the_same(message, pin.question) else None


def _says_the_same(first: str, second: str) -> bool:
    """Vectors hardly see a "not", another number, or two parties changing places."""
    ours, theirs = (list(dict.fromkeys(NgramOptions().terms(text))) for text in (first, second))
    same_order = [term for term in ours if term in theirs] == [
        term for term in theirs if term in ours
    ]
    same_numbers = re.findall(r"\d+", first) == re.findall(r"\d+", second)
    return same_order and same_numbers and same_polarity(first, second)
