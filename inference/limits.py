"""What a figure in a message suggests about a condition that sets a plain limit, in English.

A sum or a period in a story may be another one than the rule's, so anything less than plain is
left to be asked.
"""

import re
from dataclasses import dataclass

from inference.follow_up import NEGATIVE
from inference.quantities import Quantity, find_quantities, in_currency_of
from inference.question import Question
from inference.rules import Condition, State

_WELL_CLEAR = 1.5
# These match a condition whose quantity has become "#". "Within" and "after" are not among them:
# they count from an event, which a story's period may not.
_CEILING = (
    r"(?:(?:no|not) more than|(?:does )?not exceed(?:ing)?|(?:less|fewer|younger) than|under|below"
    r"|at most|up to) #|# or (?:less|fewer|under|younger)"
)
_FLOOR = (
    r"(?:(?:no|not) less than|(?:more|older) than|exceed(?:s|ing)?|over|above|at least) #"
    r"|# or (?:more|over|older)"
)
_LIMIT = re.compile(rf"(?<!\w)(?:(?P<ceiling>{_CEILING})|{_FLOOR})", re.I)
_RATE = r"(?:an?|per|each|every) (?:hour|day|night|week|month|year)|\w+ly\b|each\b|per\b"
# With any of these, the condition may hold although the limit is not kept.
_LOOSENS = re.compile(
    rf"{NEGATIVE.pattern}|\b(?:or|nor|if|whe(?:n|re|ther)|unless|except|(?:ex|in)cluding|other than"
    rf"|total|{_RATE})\b",
    re.I,
)
_OPENER = re.compile(r"(?:only )?(?:if|when|where|unless) ", re.I)
_NOTHING_ELSE = re.compile(r"the (?:\w+ ){1,2}?(?:(?:is|was|costs) (?:worth )?)?#", re.I)
_INEXACT = re.compile(
    r"(?:than|over|under|above|below|least|most|up to|not|n['’]t|another|extra|first|of) #"
    rf"|#(?:/| (?:{_RATE}|or|more|less|extra|off|of|down|deposit|ago|later)\b)",
    re.I,
)


@dataclass(frozen=True)
class Figure:
    words: str
    state: State


def figure_for(condition: Condition, question: Question) -> Figure | None:
    opener = _OPENER.match(condition.text)
    text = condition.text[opener.end() if opener else 0 :]
    limits = find_quantities(text)
    if len(limits) != 1:
        return None
    text = _blanked(text, limits[0])
    bound = _LIMIT.search(text)
    own = bound and _only_figure(f"{question.facts} {question.claim}", limits[0])
    if not (bound and own) or _LOOSENS.search(rest := text.replace(bound[0], "#")):
        return None
    smaller, larger = sorted((own.value, limits[0].value))
    if larger <= _WELL_CLEAR * smaller:
        return None
    if (own.value == smaller) != bool(bound["ceiling"]):
        return Figure(own.words, "unmet")
    # A price within the limit doesn't show that "the minor pays it at once".
    return Figure(own.words, "met") if _NOTHING_ELSE.fullmatch(rest) else None


def _only_figure(message: str, limit: Quantity) -> Quantity | None:
    """None too if there is a bare number, which could be the one that counts."""
    quantities = in_currency_of([limit], find_quantities(message))
    alike = [quantity for quantity in quantities if quantity.dimension == limit.dimension]
    read = {digits for quantity in quantities for digits in re.findall(r"\d+", quantity.words)}
    if len(alike) != 1 or not read.issuperset(re.findall(r"\d+", message)):
        return None
    return None if _INEXACT.search(_blanked(message, alike[0])) else alike[0]


def _blanked(text: str, quantity: Quantity) -> str:
    age = rf"\b(?:(?:the )?aged? (?:of )?)?{quantity.value:g}\b(?:[- ]years?(?:[- ]old| of age))?"
    return re.sub(age if quantity.dimension == "age" else re.escape(quantity.words), "#", text)
