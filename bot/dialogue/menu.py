"""Which command a message is. A new command needs a handler, and a line in `COMMANDS` for /help."""

import re
from collections.abc import Callable
from unicodedata import normalize

from bot.dialogue import citing, commands, defining, explaining, rights, versions
from bot.dialogue.admin import ADMIN_COMMANDS
from bot.dialogue.visit import Visit
from bot.incoming import Incoming
from bot.reply import Reply
from bot.wording import speaking, spoken, tr
from bot.words import word_count
from index.answer import MAX_QUESTION
from index.citations import looks_like_citation
from index.language import MAIN, code_of, understand
from index.versions import DAY
from inference.errors import LawbotError

Handler = Callable[[Visit, str], Reply]


def _english_only(handler: Handler) -> Handler:
    def handle(visit: Visit, text: str) -> Reply:
        usable = text and any(law.language == MAIN for law in visit.laws_in_use)
        if code_of(text) != MAIN or not (usable or spoken() == MAIN):
            raise LawbotError(
                visit.spelt(
                    tr(
                        "This command serves English laws and English text only. Ask me a question "
                        "instead, or send /search."
                    )
                )
            )
        with speaking(MAIN):
            return handler(visit, text)

    return handle


_FOR_ENGLISH_LAWS = rights.HANDLERS | citing.HANDLERS | {"define": defining.define}
HANDLERS = commands.HANDLERS | explaining.HANDLERS | versions.HANDLERS
HANDLERS |= {name: _english_only(handler) for name, handler in _FOR_ENGLISH_LAWS.items()}
# These show the law's words, so a newcomer is told whose law it is and what is stored.
QUOTING = frozenset({"article", "search", "diff", *citing.HANDLERS, *explaining.HANDLERS})


def _is_name(rest: str) -> bool:
    return word_count(rest) <= 3 and not re.match(r"(?:of|for|to|when|if|in|on|as)\b", rest)


_COMMAND = re.compile(r"([/／]?)([A-Za-z_Ａ-Ｚａ-ｚ]{1,32})(?:\s+(.*))?", re.S)
# Without a slash, a word opens a command only if what follows fits it: not "use of my land".
_ARGUMENTS: dict[str, Callable[[str], object]] = {
    "explain": lambda rest: (
        looks_like_citation(rest) or (understand(rest).kind == "statement" and "?" not in rest)
    ),
    "diff": lambda rest: (
        looks_like_citation(subject := DAY.sub("", rest)) or word_count(subject) <= 1
    ),
    **dict.fromkeys(("search", "cite"), lambda rest: True),
    **dict.fromkeys(("rights", "duties", "define"), _is_name),
    "pin": lambda rest: "=>" in rest,
    "unpin": lambda rest: True,
    **dict.fromkeys(("article", "block", "unblock"), looks_like_citation),
    **dict.fromkeys(("use", "trace", "verdicts"), lambda rest: word_count(rest) == 1),
    "asof": lambda rest: word_count(rest) == 1 or DAY.fullmatch(rest),
}


def command_of(incoming: Incoming) -> tuple[str, str]:
    """The command's name, if the message is one, and the rest of its text."""
    text = incoming.text.strip()
    match = _COMMAND.fullmatch(text)
    if not match:
        return "", text
    name, rest = normalize("NFKC", match[2]).lower(), match[3] or ""
    rest = normalize("NFKC", rest) if name in ("use", "asof") else rest
    if match[1] and name == "ask":
        return "", rest
    known = name in HANDLERS or name in ADMIN_COMMANDS
    fits = not rest or (name in _ARGUMENTS and _ARGUMENTS[name](rest[:MAX_QUESTION]))
    bare = incoming.mentioned and known and fits
    return (name, rest) if match[1] or bare else ("", text)
