"""Whether the text quoted is the one for the time that a person speaks of."""

import datetime
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

from bot.wording import tr
from index.changes import Comparison
from index.law import today
from index.passage import Passage
from index.supplements import ERAS
from index.versions import Versions
from inference.japanese.numerals import NUMERAL, value

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NO_AMOUNT = r"(?![,.]?\d| ?(?:[$€£¥%]|yen|dollars?|euros?|pounds?|usd|eur|gbp|jpy|days|hours|km))"
_ERAS = ERAS | dict(zip("RHS", ERAS.values(), strict=True))
_DATES = [
    re.compile(rf"\b{pattern}\b{_NO_AMOUNT}", re.I | re.A)
    for pattern in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
        rf"(?:{_DAY} (?:of )?)?{_MONTH},? (?:of )?{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        # Day and month may stand either way round, so only the year is taken.
        rf"\d\d?[/.]\d\d?[/.]{_YEAR}",
        rf"(?:in|since|during|early|late|mid|(?:end|start|spring|summer|autumn|fall|winter)"
        rf"(?: of)?)[ -]{_YEAR}(?![-/]\d)",
    )
] + [
    re.compile(
        rf"(?<![\dA-Za-z])(?P<era>{'|'.join(_ERAS)})?"
        rf"(?P<year>(?(era)(?:元|{NUMERAL})|(?:19|20|一九|二〇)[\d〇一二三四五六七八九]{{2}}))年"
        rf"(?:(?P<month>{NUMERAL})月(?:(?P<day>{NUMERAL})日)?)?"
    )
]
_COUNTS: dict[str, float] = {
    "a": 1,
    "a few": 3,
    "several": 3,
    "twenty": 20,
    "thirty": 30,
    "fifteen": 15,
} | {
    word: count
    for count, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
}
_COUNTS |= {"数": 3, "半": 0.5}
_AGO = re.compile(
    rf"\b(\d\d?|{'|'.join(_COUNTS)}) (year|yr|month|week|day)s? (?:ago|back)\b"
    r"|\blast (year|month)\b",
    re.I | re.A,
)
# Not 1か月前までに, which is a period of notice.
_AGO_JA = re.compile(
    r"(?<![\d十百])(\d\d?|[一二三四五六七八九十]{1,3}|[数半])(年|[かヶカケヵ箇]月|週間|日)半?"
    r"(?:ほど|程|[くぐ]らい|以上|近く|も)?前(?!まで)|(一昨年|おととし|去年|昨年|先月)"
)
_DAYS = {"year": 365.25, "yr": 365.25, "month": 30.44, "week": 7, "day": 1}
_DAYS |= dict.fromkeys(("年", "去年", "昨年"), _DAYS["year"])
_DAYS |= dict.fromkeys(("一昨年", "おととし"), 2 * _DAYS["year"]) | {"週間": 7, "日": 1}
_DAYS |= {f"{counter}月": _DAYS["month"] for counter in "かヶカケヵ箇先"}
# These give a person's or a building's age, not the time of the matter.
_ORIGIN = re.compile(r"\b(?:born|built|founded) (?:\w+ )?$", re.I)
_ORIGIN_JA = re.compile("式|に?(?:生まれ|建て|建っ|建築|築|設立|創業)")


@dataclass(frozen=True)
class Dating:
    """`day` is given when we hold the text of that time, and the provision read otherwise then."""

    remark: str
    day: str = ""


def earliest_time(message: str) -> tuple[str, str] | None:
    """The first day that the message may be speaking of, and the words that say so."""
    message = unicodedata.normalize("NFKC", message)
    found = [(_day_ago(match), match) for ago in (_AGO, _AGO_JA) for match in ago.finditer(message)]
    for match in (match for pattern in _DATES for match in pattern.finditer(message)):
        with suppress(ValueError):
            found.append((_day_written(match), match))
    times = (
        (day.isoformat(), match[0])
        for day, match in found
        if not _ORIGIN.search(message, max(0, match.start() - 20), match.start())
        and not _ORIGIN_JA.match(message, match.end())
    )
    return min(times, default=None)


def older_events(message: str, passage: Passage, versions: Versions) -> Dating | None:
    law, time = passage.law, earliest_time(message)
    if not time or time[0] >= law.date:
        return None
    opening = tr(
        "You say “{words}”, and this text dates from {date}.", words=time[1], date=law.date
    )
    then = versions.text_on(law.id, time[0])
    if then is None:
        return Dating(
            tr(
                "{opening} Earlier events may fall under an older text, which I don't hold.",
                opening=opening,
            )
        )
    if not (changes := Comparison(then, law, passage.article).changes):
        return Dating(
            tr(
                "{opening} This provision is the same in the older text of {date}.",
                opening=opening,
                date=then.date,
            )
        )
    remark = (
        tr(
            "{opening} This provision read differently in the older text of {date}, "
            "which may be the one that applies.",
            opening=opening,
            date=then.date,
        )
        if changes[0].before
        else tr(
            "{opening} This provision was not in the older text of {date}, which may be "
            "the one that applies.",
            opening=opening,
            date=then.date,
        )
    )
    return Dating(remark, time[0])


def later_change(passage: Passage, versions: Versions) -> str:
    law = passage.law
    later = (text for text in versions.texts[law.id] if text.date > law.date)
    changed = next((t for t in later if Comparison(law, t, passage.article).changes), None)
    if changed is None:
        return ""
    if changed.date > today():
        return tr("This provision changes on {date}.", date=changed.date)
    return tr("This is not today's wording: it changed on {date}.", date=changed.date)


def _day_written(match: re.Match[str]) -> datetime.date:
    parts = match.groupdict()
    month = (parts.get("month") or "1").lower()
    number = _MONTHS.index(month[:3]) + 1 if month[:3] in _MONTHS else value(month)
    year = _ERAS.get(parts.get("era") or "", 0) + value(parts["year"].replace("元", "1"))
    return datetime.date(int(year), int(number), int(value(parts.get("day") or "1")))


def _day_ago(match: re.Match[str]) -> datetime.date:
    now, count = datetime.date.fromisoformat(today()), (match[1] or "1").lower()
    units = (_COUNTS.get(count) or value(count)) + 0.5 * ("半" in match[0][1:])
    days = _DAYS[(match[2] or match[3]).lower()] * units
    return now - datetime.timedelta(days=round(days))
