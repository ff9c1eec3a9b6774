"""Which language a person is answered in."""

import re

from bot.dialogue.menu import command_of
from bot.incoming import Incoming
from index.answer import MAX_QUESTION
from index.citations import looks_like_citation
from index.language import CASES, MAIN, code_of

# "OK" and "no" are typed in any language.
_ENGLISH_WORDS = re.compile(r"[a-z]{4}|[a-z] [a-z]", re.I)


def written_in(incoming: Incoming) -> str:
    """Empty if it doesn't show: a button, a citation, or a command such as /use all."""
    command, text = command_of(incoming)
    text = text[:MAX_QUESTION]
    if looks_like_citation(text):
        return ""
    code = code_of(text)
    return code if code != MAIN or (not command and _ENGLISH_WORDS.search(text)) else ""


def language_for(incoming: Incoming, remembered: str = "") -> str:
    """Empty while nothing tells, so that a first /help fixes no language."""
    cited_in = code_of(command_of(incoming)[1][:MAX_QUESTION])
    hint = incoming.language.partition("-")[0]
    guess = cited_in if cited_in != MAIN else hint if hint in CASES else ""
    return written_in(incoming) or remembered or guess
