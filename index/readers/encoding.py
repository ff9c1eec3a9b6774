"""Bytes into text."""

import re
import unicodedata

from inference.errors import LawbotError

# What Windows saves in Western Europe and in Japan. A wider choice would bring silent misreads.
_OTHER_ENCODINGS = ["utf_16", "cp1252", "cp932"]
# Colour codes from a terminal, soft hyphens, zero-width spaces and the marks of joined files.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\xad\u200b\ufeff]")
# NFC would also swap the old forms of kanji, which names keep, for the common ones.
_BESIDES_OLD_KANJI = re.compile(r"[^\uf900-\ufaff\U0002f800-\U0002fa1f]+")


def decode(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        from charset_normalizer import from_bytes

        if error.reason == "unexpected end of data":
            raise LawbotError("The file is truncated. Download it again.") from error
        best = from_bytes(data, cp_isolation=_OTHER_ENCODINGS).best()
        text = "\0" if best is None else str(best)
    if "\0" in text:
        raise LawbotError(
            "It is not in a format that lawbot reads. If it is text, save it as UTF-8."
        )
    if not text.strip():
        raise LawbotError("The file is empty.")
    return visible(text)


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def composed(text: str) -> str:
    """A Mac may save é or で as a letter and a separate mark."""
    return _BESIDES_OLD_KANJI.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)
