"""Read a short message in the light of the one before it."""

import re
import time

from bot.conversations import Turn
from inference.follow_up import Response
from inference.question import understand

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
        r"n|no|nope|nah|never|not yet|false|(?:i|he|she|they|we|it) (?:did|do|does|have|has|is"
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
_NEW_SUBJECT = re.compile(r"\b(?:my|our|a|an) \w+", re.I)
_FOLLOW_UP_WORDS = 12
FRAGMENT_WORDS = 5
_RECENT_SECONDS, _BURST_SECONDS = 1800, 120
_LONGEST = 2000


def typed_response(message: str) -> Response | None:
    first = re.split(r"[,.!]", message.lower().replace("’", "'").strip())[0].strip()
    if message.rstrip().endswith("?") or re.search(r"\bbut\b", message, re.I):
        return None
    return next(
        (
            r
            for r, words in _RESPONSES.items()
            if re.fullmatch(rf"(?:{words})(?: (?:{words}))?", first)
        ),
        None,
    )


def in_context(message: str, last: Turn | None, in_thread: bool) -> str:
    """The message as a question that stands by itself."""
    if (
        not last
        or not last.query
        or len(message.split()) > _FOLLOW_UP_WORDS
        or len(last.query.text) > _LONGEST
    ):
        return message
    age, earlier = time.time() - last.created, understand(last.query.text)
    if age > _RECENT_SECONDS and not in_thread:
        return message
    story = earlier.asked == last.query.text.strip() and earlier.facts
    before = [last.query.text] if story else [earlier.facts]
    again = [] if story else [earlier.asked]
    asks_itself = understand(message).facts or re.search(
        r",|\b(?:can|do|does|must|is|am) (?:i|he|she|they|it)\b", message, re.I
    )
    if (supposed := _SUPPOSES.match(message)) and not asks_itself:
        return _lines(*before, message[supposed.end() :].rstrip("?. ") + ".", *again)
    if narrowed := _NARROWS.match(message):
        return _lines(*before, f"This is about {message[narrowed.end() :].rstrip('?. ')}.", *again)
    refers_back = _REFERS_BACK.search(message) and not _NEW_SUBJECT.search(message)
    if _CONTINUES.match(message) or supposed or refers_back:
        return (
            _lines(*before, message)
            if "?" in message or story
            else _lines(*before, message, *again)
        )
    in_burst = story and age < _BURST_SECONDS and len(last.query.text.split()) <= 4 * FRAGMENT_WORDS
    return _lines(*before, message) if in_burst else message


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))
