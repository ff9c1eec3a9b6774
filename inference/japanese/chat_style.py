"""A sentence as people type it in chat, without what only gives it a tone."""

import re
import unicodedata

_EMOJI = re.compile("[\u2600-\u27bf\u2b50\u200d\ufe0f\U0001f000-\U0001faff]+")
_SPELLINGS = {"でしょー": "でしょう", "どー": "どう", "っすか": "ですか", "おっけー": "OK"}
_SPELLING = re.compile("(?<![けな])(?:" + "|".join(_SPELLINGS) + ")")
_OPENER = re.compile(
    "^(?:っ?てか|ていうか|ちなみに|あの[ーう]|えっと|す[みい]ません(?=[、 ]))、? ?"
)
_COURTESY = re.compile(
    r"(?:(?:どうぞ)?(?:よろしく|宜しく)(?:お願い(?:いた|致)?します)?|^お願いします|^質問です"
    r"|^こんにちは|^こんばんは|^お疲れ(?:様|さま)です|^す[みい]ません"
    r"|\([^\w()]{0,9}[泣笑汗涙怒_]?[^\w()]{0,9}\)|(?<![A-Za-z])w{1,9}|(?<![\u4e00-\u9fff])[笑泣汗涙]"
    r"|(?<=[かねなのよ])ー{1,5})$"
)
_MARKS = "。.?!、,〜~ "
_LONGEST_TAIL = 40


def plain(sentence: str) -> str:
    """Its words alone. An emoji divides phrases as a space does."""
    text = " ".join(_EMOJI.sub(" ", unicodedata.normalize("NFKC", sentence)).split())
    text = _OPENER.sub("", _SPELLING.sub(lambda typed: _SPELLINGS[typed[0]], text)).rstrip(_MARKS)
    for _ in range(3):
        if tail := _COURTESY.search(text, max(0, len(text) - _LONGEST_TAIL)):
            text = text[: tail.start()].rstrip(_MARKS)
    return text
