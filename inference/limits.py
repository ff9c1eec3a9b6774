"""What a figure in a message suggests about a condition that sets a plain limit, in English.

Most figures in a story are not the rule's: a repair bill, a notice period, a parent's age. So one
counts only where the story calls it what the rule does. All else is left to be asked.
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
    r"(?:(?:no|not) more than|(?:does )?not exceed(?:ing)?|(?:less|fewer) than|under|below"
    r"|at most|up to) #|# or (?:less|fewer|under)"
)
_FLOOR = (
    r"(?:(?:no|not) less than|more than|exceed(?:s|ing)?|over|above|at least) #|# or (?:more|over)"
)
_LIMIT = re.compile(rf"(?<!\w)(?:(?P<ceiling>{_CEILING})|{_FLOOR})", re.I)
# With any of these, the condition may hold although the limit is not kept.
_LOOSENS = re.compile(
    rf"{NEGATIVE.pattern}|\b(?:or|nor|if|whe(?:n|re|ther)|unless|except|(?:ex|in)cluding|other than"
    r"|total|(?:an?|every) (?:hour|day|night|week|month|year)|\w+ly|each|per)\b",
    re.I,
)
_OPENER = re.compile(r"(?:only )?(?:if|when|where|unless) ", re.I)
_LIMITED = re.compile(r"the (?:whole )?(?P<name>\w+(?: \w+)??) (?:(?:is|was) )?#", re.I)
# These match a story whose figure has become "#".
_THING = r"(?:an?|the) \w+(?: \w+)?"
_ENDS = r"(?=[.!?]|$|,? (?:and|without|online|yesterday|last)\b)"
_PRICE_PAID = (
    rf"bought (?:an? # \w+|{_THING} for #)"
    rf"|(?:^|bought {_THING}\W+(?:and )?)(?:it (?:was|costs?) #|\w+ paid # for it)"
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
    text = text.replace(limits[0].words, "#")
    bound = _LIMIT.search(text)
    if not bound or _LOOSENS.search(rest := text.replace(bound[0], "#")):
        return None
    limited, story = _LIMITED.match(rest), f"{question.facts} {question.claim}"
    own = limited and _only_figure(story, limits[0], limited["name"].lower())
    if not own:
        return None
    smaller, larger = sorted((own.value, limits[0].value))
    if larger <= _WELL_CLEAR * smaller:
        return None
    if (own.value == smaller) != bool(bound["ceiling"]):
        return Figure(own.words, "unmet")
    # A price within the limit doesn't show that "the minor pays it at once".
    return Figure(own.words, "met") if _LIMITED.fullmatch(rest) else None


def _only_figure(message: str, limit: Quantity, name: str) -> Quantity | None:
    """None too if there is a bare number, which could be the one that counts."""
    quantities = in_currency_of([limit], find_quantities(message))
    alike = [quantity for quantity in quantities if quantity.dimension == limit.dimension]
    read = {digits for quantity in quantities for digits in re.findall(r"\d+", quantity.words)}
    if len(alike) != 1 or not read.issuperset(re.findall(r"\d+", message)):
        return None
    told = rf"(?:^|[.,!?] |\band )(?:the|my|our) {name} (?:is|was) #"
    told += f"|{_PRICE_PAID}" * name.endswith("price")
    story = message.replace(alike[0].words, "#")
    return alike[0] if re.search(f"(?:{told}){_ENDS}", story, re.I) else None
