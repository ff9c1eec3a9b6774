"""Periods, ages and amounts, compared in code: the entailment model is poor at arithmetic."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: i for i, word in enumerate(_SMALL.split(), 1)}
_VALUES |= {word: 10 * i for i, word in enumerate(_TENS.split(), 2)}
_UNITS: dict[str, tuple[str, float]] = {
    "hours?": ("time", 1 / 24),
    "days?": ("time", 1),
    "weeks?": ("time", 7),
    "months?": ("time", 365 / 12),
    "years?": ("time", 365),
    "decades?": ("time", 3650),
    "centimet(?:er|re)s?|cm": ("length", 0.01),
    "met(?:er|re)s?|m": ("length", 1),
    "percent|per cent|%": ("share", 1),
}
_OTHER_CURRENCIES = (
    "crown peso shilling dirham dinar riyal shekel forint rand baht ringgit rupiah dong taka cedi "
    "hryvnia"
)
# Each is a dimension of its own. Bare dollars may be any country's, so they are one more.
_CURRENCIES = {
    "dollars": r"dollars?|bucks|\$",
    "US dollars": r"(?:US|U\.S\.|American) dollars?|USD|US ?\$",
    "Canadian dollars": r"Canadian dollars?|CAD|C(?:AN?)?\$",
    "Australian dollars": r"Australian dollars?|AUD|AU?\$",
    "pounds": "pounds?|quid|GBP|£",
    "euros": "euros?|EUR|€",
    "yen": "yen|JPY|[¥￥]",
    "yuan": "yuan|renminbi|RMB|CNY",
    "won": "won|KRW|₩",
    "rupees": r"rupees?|INR|Rs\.?|₹",
    "francs": "francs?|CHF",
    "roubles": "ro?ubles?|₽",
    "naira": "naira|₦",
    "kronor": "kron(?:a|or)|SEK",
    "kroner": "kroner?",
    "reais": r"reais|BRL|R\$",
    "liras": "lir(?:as?|e)",
    "zlotys": "z[lł]otys?|PLN",
} | {f"{name}s": f"{name}s?" for name in _OTHER_CURRENCIES.split()}
_UNITS |= {words: (currency, 1) for currency, words in _CURRENCIES.items()}
# "He owes me 2k".
_UNNAMED_CURRENCY = "money"
_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9}
_SCALES |= {"grand": 1e3, "m": 1e6, "bn": 1e9}
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,4})?"
_NUMBER = (
    rf"{_DIGITS}|(?:{_TENS.replace(' ', '|')})(?:[- ](?:{'|'.join(_SMALL.split()[:9])}))?"
    rf"|{_SMALL.replace(' ', '|')}|half an?|an?(?= (?:week|month|year) (?:ago|later|and|after))"
)
_QUANTITY = re.compile(
    rf"(?<![\w,.])(?P<number>{_NUMBER})(?P<scale>k| hundred| thousand| [mb]illion)?"
    rf"[- ]?(?P<unit>{'|'.join(_UNITS)})(?P<half> and a half)?(?P<age>[- ]old| of age)?(?!\w)",
    re.I,
)
_SIGNED_SUM = re.compile(
    # In "900 USD 3 days ago", the sign belongs to the number before it.
    r"(?<![\w$])(?!(?<=\d )[^\s\d]{1,4} )(?P<unit>(?-i:US |[A-Z]{1,3})?\$|[£€¥￥₩₹₽₦]|Rs\.?"
    r"|USD|CAD|AUD|GBP|EUR|JPY|CNY|RMB|KRW|INR|CHF|SEK|BRL|PLN)"
    rf" ?(?P<number>{_DIGITS})(?P<scale> ?(?:{'|'.join(_SCALES)}))?"
    rf"(?: (?P<named>{'|'.join(_CURRENCIES.values())})(?! ?\d))?(?!\w|[,.]\d)",
    re.I,
)
# Without such a verb, "4k" may be a television and "5k" a race.
_UNNAMED_SUM = re.compile(
    r"\b(?:owe[sd]?|pa(?:ys?|id)|costs?|len[dt]|loaned|borrow(?:ed)?|spent|charged?|promised|worth)"
    r"(?: (?:me|him|her|them|us|my \w+))?(?: about| around)? "
    rf"(?P<words>(?P<number>{_DIGITS})(?P<scale>k| grand))\b",
    re.I,
)
_BARE_AGE = re.compile(
    r"\b(?:I'm|I am|I was|s?he's|s?he is|s?he was|aged?(?: of)?|(?:son|daughter) is) (\d{1,2})"
    r"(?=$|[,.;?!](?!\d)| (?:and|but|now|when|so|then|at)\b)",
    re.I,
)
# Only a part of "two hundred and ten days" would be read, so none of it is.
_PART_OF_A_NUMBER = re.compile(r"(?:(?:hundred|thousand)(?: and)?|illion) $", re.I)
# "1.200 euros" is a thousand times more in some countries than in others, and "1 200" is not 200.
_UNCLEAR_SUM = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(?:[. ]\d{3}){1,4}(?![\d%]| ?[mb]illion| per)")
_MOST_COMPARISONS = 3


@dataclass(frozen=True)
class Quantity:
    words: str
    dimension: str
    value: float

    def is_near(self, limit: "Quantity") -> bool:
        """Thirty days may or may not be a month, so near ties are left to the words."""
        return abs(self.value - limit.value) <= 0.02 * limit.value


def find_quantities(text: str) -> list[Quantity]:
    found = [Quantity(f"age {age}", "age", int(age)) for age in _BARE_AGE.findall(text)]
    text = _UNCLEAR_SUM.sub("…", text)
    signed = [_signed_sum(match) for match in _SIGNED_SUM.finditer(text)]
    text = _SIGNED_SUM.sub("…", text)
    found += [*_with_units(text), *signed]
    unnamed = _UNNAMED_SUM.finditer(_QUANTITY.sub("…", text))
    found += [Quantity(match["words"], _UNNAMED_CURRENCY, _amount(match)) for match in unnamed]
    return list({(q.dimension, q.value): q for q in found}.values())


def _with_units(text: str) -> list[Quantity]:
    found: list[Quantity] = []
    previous_end = 0
    for match in _QUANTITY.finditer(text):
        if _PART_OF_A_NUMBER.search(text, max(0, match.start() - 16), match.start()):
            continue
        number = _amount(match) + (0.5 if match["half"] else 0)
        dimension, size = _unit(match["unit"])
        quantity = Quantity(match[0], dimension, number * size)
        gap = text[previous_end : match.start()] if previous_end else ""
        if match["age"] and size == 365:
            quantity = Quantity(f"age {number:g}", "age", number)
        elif gap in (" ", " and ") and dimension == found[-1].dimension == "time":
            larger = found.pop()
            quantity = Quantity(
                larger.words + gap + match[0], "time", larger.value + quantity.value
            )
        found.append(quantity)
        previous_end = match.end()
    return found


def _signed_sum(match: re.Match[str]) -> Quantity:
    """In "$900 CAD" and "$900 pesos", the name says more than the sign."""
    named = match["named"] if match["unit"] == "$" else None
    return Quantity(match[0], _unit(named or match["unit"])[0], _amount(match))


def _unit(words: str) -> tuple[str, float]:
    """A sign that isn't listed, such as HK$, is a currency of its own."""
    listed = (unit for pattern, unit in _UNITS.items() if re.fullmatch(pattern, words, re.I))
    return next(listed, (words.upper(), 1))


def _worded(own: Quantity, limit: Quantity) -> str:
    order = "more" if own.value > limit.value else "less"
    words = own.words[:1].upper() + own.words[1:]
    return "" if own.is_near(limit) else f"{words} is {order} than {limit.words}."


def comparisons(
    message: str,
    statute: str,
    find: Callable[[str], list[Quantity]] = find_quantities,
    worded: Callable[[Quantity, Quantity], str] = _worded,
) -> list[str]:
    """Sentences such as "Six years is more than five years.", to be read with the facts."""
    limits = find(statute)
    pairs = ((own, limit) for own in in_currency_of(limits, find(message)) for limit in limits)
    sentences = [worded(own, limit) for own, limit in pairs if own.dimension == limit.dimension]
    return list(filter(None, sentences))[:_MOST_COMPARISONS]


def in_currency_of(limits: list[Quantity], own: list[Quantity]) -> list[Quantity]:
    """A sum with no currency is in the statute's, if no other is named on either side."""
    named = {q.dimension for q in limits + own if q.dimension in _CURRENCIES or "$" in q.dimension}
    currency = named.pop() if len(named) == 1 else _UNNAMED_CURRENCY
    return [replace(q, dimension=currency) if q.dimension == _UNNAMED_CURRENCY else q for q in own]


def _amount(match: re.Match[str]) -> float:
    scale = (match["scale"] or "").strip().casefold()
    return _number(match["number"].lower()) * _SCALES.get(scale, 1)


def _number(words: str) -> float:
    if words[0].isdigit():
        return float(words.replace(",", ""))
    if words.startswith("half"):
        return 0.5
    return sum(_VALUES.get(word, 1) for word in re.split("[- ]", words))
