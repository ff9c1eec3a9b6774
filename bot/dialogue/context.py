"""Read a short message in the light of the one before it."""

import re
import time

from bot.conversations import Turn
from index.answer import Query
from index.ngrams import NgramOptions
from inference.follow_up import Response
from inference.quantities import find_quantities
from inference.question import asks_something, understand

_RESPONSES: dict[Response, str] = {
    "unsure": (
        r"(?:i'?m |i am )?(?:not sure|unsure)|(?:i )?(?:don'?t|do not|not|no) (?:know|remember)"
        r"|dunno|idk|maybe|no idea|skip"
    ),
    "yes": (
        r"y|yes|yeah|yep|yup|correct|true|(?:i|he|she|they|we|it) (?:did|do|does|have|has|is|was"
        r"|am|are)"
    ),
    "no": (
        r"n|no|nope|nah|never|not (?:yet|really|at all)|false|(?:i|he|she|they|we|it) (?:did|do"
        r"|does|have|has|is"
        r"|was|are) ?n[o']?t"
    ),
}
_SUPPOSES = re.compile(
    r"(?:(?:and|but|so|ok|okay),? )*(?:what if|even if|if|suppose|supposing) ", re.I
)
_NARROWS = re.compile(
    r"(?:(?:and|but|so|ok|okay),? )*(?:what about|how about|(?<=and )for|(?<=but )for) ", re.I
)
_CONTINUES = re.compile(r"(?:and|but|so|also|then)\b", re.I)
_REFERS_BACK = re.compile(r"\b(?:he|she|they|him|her|them|it|that|this|then)\b", re.I)
_NEW_SUBJECT = re.compile(r"\b(?:my|our|a|an) \w+|\bit (?:\w+ to|take)\b", re.I)
_DEFINES = re.compile(r"what(?: is|'s| are) |how do i ", re.I)
# With so few content words, a message can't name its own subject.
_THIN_TERMS = 3
_FOLLOW_UP_WORDS = 12
FRAGMENT_WORDS = 5
RECENT_SECONDS, _BURST_SECONDS = 1800, 120
_LONGEST = 2000


def typed_response(message: str) -> Response | None:
    """Yes, no or unsure, when that is all that the message says, perhaps with a short reason."""
    text = message.lower().replace("’", "'").strip()
    if (
        len(text.split()) > _FOLLOW_UP_WORDS
        or re.search(r"\?$|\b(?:but|wait)\b", text)
        or asks_something(text)
    ):
        return None
    first, *rest = (_response(clause.strip()) for clause in re.split(r"[,.!]", text))
    if "unsure" in (first, *rest):
        return "unsure"
    return first if set(rest) <= {first, None} else None


def in_context(message: str, last: Turn | None, in_thread: bool) -> Query:
    """The message as a question that stands by itself."""
    if not last or not last.query or len(message.split()) > _FOLLOW_UP_WORDS:
        return Query(message)
    age, earlier = time.time() - last.created, last.query.text
    if len(earlier) > _LONGEST or (age > RECENT_SECONDS and not in_thread):
        return Query(message)
    text = _joined_to(earlier, message, age, bool(last.passages))
    # A second figure may correct the first, and the reader would believe both.
    corrects = (
        text != message
        and _SUPPOSES.match(message)
        and all(map(find_quantities, (earlier, message)))
    )
    return Query(text, interview=bool(corrects))


def _joined_to(earlier: str, message: str, age: float, found_law: bool) -> str:
    """The earlier question stays in: it carries the subject, and is asked again if no other is."""
    question = understand(earlier)
    story = question.asked == earlier.strip() and question.kind == "open" and question.facts
    if story and age < _BURST_SECONDS and len(earlier.split()) <= 4 * FRAGMENT_WORDS:
        return f"{earlier}\n{message}"
    if not (found_law or story):
        return message
    if narrowed := _NARROWS.match(message):
        return f"{earlier}\nThis is about {message[narrowed.end() :].rstrip('?. ')}."
    supposed = _SUPPOSES.match(message)
    if supposed and not asks_something(supposition := message[supposed.end() :]):
        return f"{earlier}\n{supposition.rstrip('?. ')}."
    too_thin = len(NgramOptions().terms(message)) <= _THIN_TERMS and not _DEFINES.match(message)
    refers_back = (too_thin or _REFERS_BACK.search(message)) and not _NEW_SUBJECT.search(message)
    if not (refers_back or _CONTINUES.match(message)):
        return message
    return (
        f"{earlier}\n{message.rstrip('?')}?" if asks_something(message) else f"{earlier}\n{message}"
    )


def _response(clause: str) -> Response | None:
    matching = (
        r
        for r, words in _RESPONSES.items()
        if re.fullmatch(rf"(?:{words})(?: (?:{words}))?", clause)
    )
    return next(matching, None)
