"""Read a short message in the light of the one before it."""

import re
import time
import unicodedata

from bot.conversations import Turn
from bot.words import STOPS, word_count
from index.answer import Query
from index.language import code_of, language_of, understand
from index.ngrams import NgramOptions
from inference.follow_up import Response
from inference.question import asks_something

_RESPONSES: dict[Response, str] = {
    "unsure": (
        r"(?:i'?m |i am )?(?:not sure|unsure)|(?:i )?(?:don'?t|do not|not|no) (?:know|remember)"
        r"|dunno|idk|maybe|no idea|skip"
        r"|(?:よく)?(?:[わ分]か(?:らない|りません|んない)|(?:覚|おぼ)えて(?:い?ない|いません))(?:です)?"
        r"|(?:知らない|不明)(?:です)?|知りません|たぶん|多分|どちらとも[い言]え(?:ない|ません)"
    ),
    "yes": (
        r"y|yes|yeah|yep|yup|correct|true|(?:i|he|she|they|we|it) (?:did|do|does|have|has|is|was"
        r"|am|are)|はい|ハイ|ええ|うん|(?:はい)?そうです|その(?:とおり|通り)(?:です)?|当てはまります"
    ),
    "no": (
        r"n|no|nope|nah|never|not (?:yet|really|at all)|false|(?:i|he|she|they|we|it) (?:did|do"
        r"|does|have|has|is"
        r"|was|are) ?n[o']?t"
        r"|いいえ|いえ|いや|ううん|(?:いいえ)?(?:違|ちが)(?:います|う)|当てはまりません"
    ),
}
# A question, a "but", or a はい or いいえ that the verb after it contradicts.
_NO_PLAIN_RESPONSE = re.compile(
    r"\?$|\b(?:but|wait)\b|けど|けれど|でも|[すた]が|待って"
    r"|^(?:はい|ええ|うん).*(?:ません|ない|なかった)"
    r"|^(?:いい?え|いや).*(?:(?<!違い)(?<!ちがい)ま(?:した|す)|(?<!なかっ)(?<!でし)た。?$)"
)
# A yes or no to "really?" would seem to confirm or withdraw the last answer, and do neither.
_DOUBTS = re.compile(
    r"(?:really|seriously|sure|for real"
    r"|(?:本当|ほんとう?|マジ|まじ|確か|絶対)[にで]?(?:ですか)?)[?？!！]*",
    re.I,
)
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
_CONTINUES_JA = (
    "(?:それ?では|それじゃ|では|じゃあ|でも|それなら|それで|それと|あと(?=、)|また(?=、)|ちなみに)"
)
# 借主が壊した場合は？ and もし壊したら？ add a fact to the earlier question.
_SUPPOSES_JA = re.compile(
    rf"(?:{_CONTINUES_JA}、?)?(?:(?:もしも?|仮に)、?)?(?!そ[のれ]|この)"
    r"(?P<case>.+?)(?:(?:場合|とき|時)(?:は|なら|だと|でも)|(?<=[ただ])ら|(?P<noun>なら))"
    r"(?:どう(?:ですか|なりますか|なる|でしょうか)?)?"
)
_REFERS_BACK_JA = re.compile(rf"^{_CONTINUES_JA}|^\w{{1,5}}は[?？]$|そ[のれ]|この場合|彼|相手")
_OWN_SUBJECT_JA = re.compile(r"[\u30a1-\u30fc\u4e00-\u9fff](?:[はがをの]|って|とは)")
# With so few content words, a message can't name its own subject.
_THIN_TERMS = 3
_FOLLOW_UP_WORDS = 12
FRAGMENT_WORDS = 5
RECENT_SECONDS, _BURST_SECONDS = 1800, 120
_LONGEST = 2000


def typed_response(message: str) -> Response | None:
    """Yes, no or unsure, when that is all that the message says, perhaps with a short reason."""
    text = unicodedata.normalize("NFKC", message).lower().replace("’", "'").strip()
    asks = language_of(text).asks_something
    if word_count(text) > _FOLLOW_UP_WORDS or _NO_PLAIN_RESPONSE.search(text) or asks(text):
        return None
    first, *rest = (_response(clause.strip()) for clause in re.split(r"[,.!、。]", text))
    if "unsure" in (first, *rest):
        return "unsure"
    return first if set(rest) <= {first, None} else None


def goes_back(message: str) -> bool:
    return message.lower().removesuffix("。") in ("back", "戻る", "もどる")


def in_context(message: str, last: Turn | None, in_thread: bool) -> Query:
    """The message as a question that stands by itself."""
    if not last or not last.query or word_count(message) > _FOLLOW_UP_WORDS:
        return Query(message)
    if code_of(message) != code_of(last.query.text):
        return Query(message)
    age, earlier = time.time() - last.created, last.query.text
    if len(earlier) > _LONGEST or (age > RECENT_SECONDS and not in_thread):
        return Query(message)
    text = _joined_to(earlier, message, age, bool(last.passages))
    # A second figure may correct the first, and the reader would believe both.
    corrects = (
        text != message
        and (_SUPPOSES.match(message) or _SUPPOSES_JA.fullmatch(message.strip(STOPS)))
        and all(map(language_of(message).quantities, (earlier, message)))
    )
    return Query(text, interview=bool(corrects))


def _joined_to(earlier: str, message: str, age: float, found_law: bool) -> str:
    """The earlier question stays in: it carries the subject, and is asked again if no other is."""
    question = understand(earlier)
    story = question.asked == earlier.strip() and question.kind == "open" and question.facts
    if story and age < _BURST_SECONDS and word_count(earlier) <= 4 * FRAGMENT_WORDS:
        return f"{earlier}\n{message}"
    if not (found_law or story):
        return message
    if _DOUBTS.fullmatch(message):
        return earlier
    return _CARRY_ON[code_of(message)](earlier, message)


def _carry_on_in_english(earlier: str, message: str) -> str:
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


def _carry_on_in_japanese(earlier: str, message: str) -> str:
    supposed = _SUPPOSES_JA.fullmatch(message.strip(STOPS))
    if supposed and not language_of(message).asks_something(supposed["case"]):
        return f"{earlier}\n{supposed['case']}{'という' * bool(supposed['noun'])}場合です。"
    too_thin = word_count(message) <= FRAGMENT_WORDS and not _OWN_SUBJECT_JA.search(message)
    return f"{earlier}\n{message}" if too_thin or _REFERS_BACK_JA.search(message) else message


_CARRY_ON = {"en": _carry_on_in_english, "ja": _carry_on_in_japanese}


def _response(clause: str) -> Response | None:
    matching = (
        r
        for r, words in _RESPONSES.items()
        if re.fullmatch(rf"(?:{words})(?: (?:{words}))?", clause)
    )
    return next(matching, None)
