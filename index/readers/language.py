"""The language of a law whose file doesn't state one."""

import re
from collections import Counter

from index.law import Law

_COMMON_WORDS = {
    "en": "the of and shall may must is that or if",
    "de": "der die das und ist nicht oder wird",
    "fr": "le les est et du une dans pour",
    "es": "el los las por con para y",
    "it": "il di che della non è",
    "nl": "het een van wordt niet",
    "cs": "je nebo být může jsou pro",
}
_SCRIPTS = {"ja": r"[\u3040-\u30ff]", "ko": r"[\uac00-\ud7af]", "zh": r"[\u4e00-\u9fff]"}


def guess_language(law: Law) -> str:
    """Give an ISO 639 code: "und" for a language that is none of these."""
    text = " ".join(article.text for article in law.articles[:200]).lower()
    for language, script in _SCRIPTS.items():
        if len(re.findall(script, text)) > len(text) / 10:
            return language
    words = Counter(re.findall(r"[^\W\d]+", text))
    counts = {code: sum(words[w] for w in common.split()) for code, common in _COMMON_WORDS.items()}
    best = max(counts, key=counts.__getitem__)
    too_short_to_tell = words.total() < 30 and text.isascii()
    return best if too_short_to_tell or counts[best] > words.total() / 50 else "und"
