"""Messages that ask nothing of the law."""

import re
from typing import Literal

from bot.words import STOPS

SmallTalk = Literal["greeting", "for a person", "thanks"]

_LONGEST = 60
_PATTERNS: dict[SmallTalk, str] = {
    "greeting": (
        r"(?:hi|hello|hey|hiya|good (?:morning|afternoon|evening)|help|start)"
        r"(?: there| bot| lawbot)?"
        r"|こんにち[はわ]|こんばん[はわ]|おはよう(?:ございます)?|(?:はじ|初)めまして|もしもし|すみません"
        r"|ヘルプ|使い方(?:を?教えて(?:ください)?)?|よろしく(?:お願い(?:いた)?します)?"
    ),
    "for a person": (
        # Nothing else may come first: small talk is not checked for danger.
        r"(?:(?:(?:i|i['’]d|can|could|may|how|do|would|like|want|wanna|need|to|let|me|please|just"
        r"|ok|no|hi)\W+)*(?:talk|speak) (?:to|with) |i (?:want|need) |get me |is there )?(?:an? )?"
        r"(?:real )?(?:human|person|lawyer|someone)(?: please| i can (?:talk|speak) to)?"
        r"|(?:誰か|だれか|(?:本物の)?(?:人|人間)|弁護士(?:さん)?|担当者|専門家|オペレーター?)"
        r"(?:[とに](?:直接)?(?:話し?|話が|話を|相談|相談が|つないで|繋いで|[代か]わって)"
        r"(?:し?たい(?:の?です)?|できますか|せますか|ください|ほしい(?:です)?)?"
        r"|を?(?:お願いします|(?:呼んで|紹介して)(?:ください)?))"
    ),
    "thanks": (
        r"(?:(?:k|ok|okay|oh|alright|great|good|cool|got it|i see|bye|goodbye|never mind)\W*)+"
        r"|(?:(?:ok|okay|oh|no|yes|many|great|good|cool|alright|perfect)\W+)?(?:thanks?|thx|ty|cheers)"
        r"(?:\W+(?:you|so|very|much|a|lot|sir|that|helps|bye))*\W*"
        r"|(?:(?:(?:どうも)?(?:ありがと|有難|有り難)う?(?:ございま(?:す|した))?|どうも|助かりま(?:す|した)|なるほど"
        r"|(?:よく)?[わ分]かりました|(?:了解|承知)(?:です|しました)?|さようなら)\W*)+"
    ),
}


def small_talk(message: str) -> SmallTalk | None:
    words = message.strip(STOPS)
    if not any(character.isalnum() for character in words):
        return "thanks" if set(words) & set("👍👌🙂😊❤") else "greeting"
    if len(words) >= _LONGEST:
        return None
    return next((kind for kind in _PATTERNS if re.fullmatch(_PATTERNS[kind], words, re.I)), None)
