"""Signs in a message that the loaded law may not be the whole story."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from bot.wording import spoken
from bot.words import UNSPACED
from index.language import code_of

_DAY = (
    r"(?:today|tomorrow|tonight|(?:next|this) (?:week|month)|(?:mon|tues|wednes|thurs|fri|satur"
    r"|sun)day)"
)
_DEADLINE = re.compile(
    r"\b(?:court (?:papers?|letters?|date|notice|order|documents?|case)"
    r"|from (?:the )?(?:\w+ )?court"
    r"|summons|subpoena|hearing|trial|lawsuit|bailiffs?|eviction|evicted|sued|suing|sue me"
    r"|been served|(?:me|us) to court|(?:have|got) court|deadline (?:is|ends|runs)"
    r"|(?:days?|hours?) (?:left|to (?:leave|respond|reply|answer|pay|move|get out|vacate))"
    rf"|(?:by|until|before|due|court|deadline) (?:is |on )?{_DAY})\b"
    r"|裁判所(?:から|に呼|の(?:書類|手紙|通知|封筒))|訴状|呼出状|呼び出し状|支払督促|特別送達|答弁書|口頭弁論"
    r"|(?:裁判|訴訟|調停)(?:の?期日|が(?:あり|ある|始ま)|中|になっ[たて]|になりまし)|訴えられ|訴え(?:てや)?ると"
    r"|提訴され|執行官|追い出され|(?:裁判|訴訟)を起こされ|差し?押さ?え(?:られ|の?通知|予告)"
    r"|強制(?:執行|退去)|(?:立ち?退き?|退去)(?:を迫られ|を求められ|の?通知)|(?:期限|締め?切り?)が(?:迫|近|今|明)"
    r"|(?:今日|本日|明日|あした|明後日|今週|来週|今月|来月|月末|[月火水木金土日]曜日?)[中末]?(?:まで|中に|が期限|が締|[に、]?裁判)"
    r"|あと\w{1,3}(?:日|時間)(?:しか|で)|(?:日|週間)以内に(?:払え|出て|退去し[ろて])",
    re.I,
)
# The detector reads Japanese only once a Japanese law is loaded. These need no model.
_DANGER = re.compile("死にたい|自殺したい|消えてしまいたい|殺され(?:そう|る)|殺すと(?:言|脅)")
_ENGLISH = re.compile(
    r"\b(?:the|my|is|to|can|of|and|he|she|they|it|have|not|what|how|for|that|with|if)\b", re.I
)
# How much likelier another language must be, in log-odds: terse English reaches about 9.
_FOREIGN_MARGIN = 12
# These name a country only before "law": a French door or a Chinese seller says nothing.
_ADJECTIVE = re.compile(r"(?:ian|ean|can|ese|ish|tch|nch|German|Swiss)$")
_ALSO_WORDS = {"US", "China", "Turkey", "Chile", "Wales", "Georgia", "Jordan", "Virginia", "JP"}
_EU_MEMBERS = {
    "Austria", "Belgium", "Bulgaria", "Croatia", "Cyprus", "Czech Republic", "Denmark", "Estonia",
    "Finland", "France", "Germany", "Greece", "Hungary", "Ireland", "Italy", "Latvia",
    "Lithuania", "Luxembourg", "Malta", "Netherlands", "Poland", "Portugal", "Romania",
    "Slovakia", "Slovenia", "Spain", "Sweden",
}  # fmt: skip


def mentions_deadline(message: str) -> bool:
    return _DEADLINE.search(message) is not None


def mentions_danger(message: str) -> bool:
    return _DANGER.search(message) is not None


def is_foreign(message: str) -> bool:
    letters = [character for character in message if character.isalpha()]
    if 2 * sum(ord(letter) > 0x2FF for letter in letters) > len(letters):
        return True
    # Plain English is spared the second that the identifier takes to load.
    if 6 * len(_ENGLISH.findall(message)) >= len(message.split()):
        return False
    import py3langid

    scores = dict(py3langid.rank(message))
    # Nigerian Pidgin is what the identifier makes of broken English.
    return bool(max(scores.values()) - max(scores["en"], scores["pcm"]) > _FOREIGN_MARGIN)


def other_country(message: str, jurisdiction: str) -> str:
    """A country that the message names, other than the one whose law this is."""
    return min(_countries(message) - _reach(jurisdiction), default="")


def are_rivals(first: str, second: str) -> bool:
    """Whether a person is under one of two jurisdictions at most: not so Germany and the EU."""
    nested = first in _reach(second) or second in _reach(first)
    return bool(first and second) and first.casefold() != second.casefold() and not nested


def jurisdictions_meant(message: str, held: set[str]) -> set[str]:
    """Those of the places that the message names; all of them if it names none that we hold."""
    stated, countries = held - {""}, _countries(message)
    spelt = {j for j in stated if re.search(rf"\b{re.escape(j)}\b", message, re.I * (len(j) > 3))}
    meant = spelt | {j for j in stated if countries & _reach(j)}
    meant = {j for j in meant if not spelt or not all(are_rivals(j, other) for other in spelt)}
    return meant | {""} if meant else held


def named_places(message: str) -> str:
    return ", ".join(sorted(_countries(message)))


def place_name(country: str) -> str:
    """In the person's language, if we know it."""
    names = _names().get(country, [])
    return next((name for name in names if code_of(name) == spoken()), country)


def _reach(jurisdiction: str) -> set[str]:
    home = _countries(jurisdiction)
    if "European Union" in home:
        home |= _EU_MEMBERS
    if home & _EU_MEMBERS:
        home.add("European Union")
    return home


def _countries(text: str) -> set[str]:
    (names, pattern), text = _places(), unicodedata.normalize("NFKC", text)
    found = (
        re.sub(r"^in (?:the )?| law$", "", place.lower())
        for place in pattern.findall(re.sub(r"(?<=\b[A-Za-z])\.", "", text))
    )
    return {names[place] for place in found}


@cache
def _names() -> dict[str, list[str]]:
    lines = (Path(__file__).with_name("places.txt")).read_text(encoding="utf-8").splitlines()
    return {line.split(", ")[0]: line.split(", ") for line in lines}


@cache
def _places() -> tuple[dict[str, str], re.Pattern[str]]:
    names = {name: country for country, known in _names().items() for name in known}

    def spelling(name: str) -> str:
        if _ADJECTIVE.search(name):
            return f"{name} law"
        if name in _ALSO_WORDS:
            return f"(?-i:{name})" + (
                "(?! ?(?:dollar|\\$))|in the us" if name == "US" else f"|in {name}"
            )
        return name

    longest_first = sorted(names, key=len, reverse=True)
    spaced = "|".join(spelling(name) for name in longest_first if not UNSPACED.match(name))
    unspaced = "|".join(filter(UNSPACED.match, longest_first))
    # タイヤ is not Thailand, and 中国製 or アメリカ人 says nothing of where the person is.
    alone = rf"(?<![ァ-ー今本明毎先昨])(?:{unspaced})(?![ァ-ー人製語産車円風式]|料理|地方)"
    return {name.lower(): country for name, country in names.items()}, re.compile(
        rf"\b(?:{spaced})\b|{alone}", re.I | re.A
    )
