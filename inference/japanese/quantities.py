"""Periods, ages and sums in Japanese."""

import re

from inference import quantities
from inference.japanese.numerals import AMOUNT, value
from inference.quantities import Quantity

_UNITS: dict[str, tuple[str, float]] = {
    "時間|じかん": ("time", 1 / 24),
    "分間?(?![の割])": ("time", 1 / 1440),
    "日間?": ("time", 1),
    "週間?": ("time", 7),
    "[箇かカヵヶケ個ｶｹ](?:月間?|げつ)": ("time", 365 / 12),
    "[箇か]?年間?|ねん": ("time", 365),
    "歳|才|さい": ("age", 1),
    "円|えん|(?<=[万億])(?![人件])": ("yen", 1),
    "センチ(?:メートル)?|cm": ("length", 0.01),
    "メートル|m": ("length", 1),
    "パーセント|[%％]": ("share", 1),
    "割": ("share", 10),
}
_QUANTITY = re.compile(
    rf"(?P<half_year>半年)|(?<![\d一二三四五六七八九十百千万第,.])(?P<number>{AMOUNT})"
    rf"(?:{'|'.join(f'(?P<u{i}>{unit})' for i, unit in enumerate(_UNITS))})(?P<half>半)?"
)
# 令和5年, 2020年, 3月31日, 9時30分 and 十分な are no periods.
_NO_PERIOD = re.compile(
    r"(?:明治|大正|昭和|平成|令和)\w{1,4}?年|\d{4}年|(?<![箇かカヵヶケｶｹ])月[\d一二三十][\d一-龥]{0,2}日"
    r"|時\d\d?分|(?<![一-九])十分[なにで]"
)


def find_quantities(text: str) -> list[Quantity]:
    found: list[Quantity] = []
    previous_end = -1
    for match in _QUANTITY.finditer(_NO_PERIOD.sub("・", text)):
        quantity = _quantity(match)
        joined = match.start() == previous_end and found[-1].dimension == quantity.dimension
        if joined and quantity.value < found[-1].value:
            larger = found.pop()
            quantity = Quantity(
                larger.words + quantity.words, larger.dimension, larger.value + quantity.value
            )
        found.append(quantity)
        previous_end = match.end()
    return list({(q.dimension, q.value): q for q in found}.values())


def comparisons(message: str, statute: str) -> list[str]:
    """Sentences such as 6年は五年より長い。, to be read with the facts."""
    return quantities.comparisons(message, statute, find_quantities, _worded)


def _quantity(match: re.Match[str]) -> Quantity:
    if match["half_year"]:
        return Quantity(match[0], "time", 365 / 2)
    units = enumerate(_UNITS.values())
    dimension, size = next(unit for i, unit in units if match[f"u{i}"] is not None)
    return Quantity(
        match[0], dimension, (value(match["number"]) + 0.5 * bool(match["half"])) * size
    )


def _worded(own: Quantity, limit: Quantity) -> str:
    # The model doesn't see for itself that 18歳 is 十八歳.
    if own.value == limit.value:
        return f"{own.words}は{limit.words}と同じ。" if own.words != limit.words else ""
    if own.is_near(limit):
        return ""
    less, more = {"time": ("短い", "長い"), "age": ("下", "上")}.get(
        own.dimension, ("少ない", "多い")
    )
    return f"{own.words}は{limit.words}より{more if own.value > limit.value else less}。"
