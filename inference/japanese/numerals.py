"""Numbers in kanji, in full-width or ASCII digits, or in a mixture such as 1万5000."""

import re

_DIGITS = "〇一二三四五六七八九"
_SMALL = {"千": 1000, "百": 100, "十": 10}
_LARGE = {"億": 10**8, "万": 10**4}
_AS_ASCII = str.maketrans(_DIGITS + "．", "0123456789.", ",，")

NUMERAL = rf"[0-9０-９]{{1,6}}|[{_DIGITS}十百千]{{1,9}}"
AMOUNT = rf"[\d{_DIGITS}十百千](?:[\d{_DIGITS}十百千万億]|[,，.．](?=\d)){{0,18}}+"


def value(numeral: str) -> float:
    total = group = digits = 0.0
    for piece in re.findall(r"\d+(?:\.\d+)?|[^\d.]", numeral.translate(_AS_ASCII)):
        if piece in _LARGE:
            total, group, digits = total + (group + digits) * _LARGE[piece], 0, 0
        elif piece in _SMALL:
            group, digits = group + (digits or 1) * _SMALL[piece], 0
        else:
            digits = float(piece)
    return total + group + digits


def in_kanji(number: int) -> str:
    """As statutes number their articles and items: 709 is 七百九."""
    written = ""
    for sign, size in _SMALL.items():
        times, number = divmod(number, size)
        written += (in_kanji(times) if times > 1 else "") + sign * bool(times)
    return written + (_DIGITS[number] if number else "")
