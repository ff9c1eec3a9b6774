"""Claims that differ from the rule in one thing: who, how firmly, or how much."""

import re
from collections.abc import Iterator

from inference.quantities import find_quantities
from training.augment.negation import main_clause
from training.augment.provision import Draft, Provision

_OPPOSITE_PARTIES = (
    ("obligor", "obligee"),
    ("debtor", "creditor"),
    ("lessor", "lessee"),
    ("landlord", "tenant"),
    ("seller", "buyer"),
    ("lender", "borrower"),
    ("donor", "donee"),
    ("bailor", "bailee"),
    ("pledgor", "pledgee"),
    ("mortgagor", "mortgagee"),
    ("assignor", "assignee"),
    ("mandator", "mandatary"),
    ("employer", "employee"),
    ("guardian", "ward"),
    ("controller", "data subject"),
)
_COUNTERPARTS = {a: b for pair in _OPPOSITE_PARTIES for a, b in (pair, pair[::-1])}
_PARTY = re.compile(rf"\b(?:{'|'.join(_COUNTERPARTS)})(?=s?\b)")
_PERIOD = re.compile(r"(?<![\w-])(?P<number>\w+) (?P<unit>day|week|month|year)s?\b")
_NUMBER_WORDS = {2: "two", 3: "three", 4: "four", 6: "six", 9: "nine", 10: "ten"}


def swapped_parties(provision: Provision) -> Iterator[Draft]:
    """One party's right or duty, given to the other."""
    clause = main_clause(provision.effect)
    if not clause or clause.negated or clause.verb not in ("may", "must", "shall"):
        return
    subject = re.fullmatch(r"(?:the|an?|every) ([a-z ]+) ", clause.subject)
    if not subject or subject[1] not in _COUNTERPARTS:
        return
    party, other = subject[1], _COUNTERPARTS[subject[1]]
    if other not in provision.main or f"{other} {clause.verb}" in provision.article.text:
        return
    stated = provision.stating(provision.effect)
    swapped = _PARTY.sub(lambda m: {party: other, other: party}.get(m[0], m[0]), stated)
    yield Draft(provision.main, swapped, False)
    paraphrase = clause.saying("is entitled to" if clause.verb == "may" else "has a duty to")
    true_claim = provision.effect if clause.rest.startswith(",") else paraphrase
    yield Draft(provision.main, provision.stating(true_claim), True)


def changed_modals(provision: Provision) -> Iterator[Draft]:
    """What must be done may be done, but not the other way round."""
    clause = main_clause(provision.effect)
    # In the passive, and in "shall be", the modal often states a result and binds nobody.
    if not clause or re.match(r"(?:,[^,]*,)? (?:be|have|become)\b", clause.rest):
        return
    changes = {
        ("may", False): {"can": True, "must": False},
        ("must", False): {"may": True, "need not": False},
        ("may", True): {"must not": True, "must": False},
        ("must", True): {"may not": True, "may": False},
    }
    for verb, holds in changes.get((clause.verb, clause.negated), {}).items():
        yield Draft(provision.main, provision.stating(clause.saying(verb)), holds)


def changed_numbers(provision: Provision) -> Iterator[Draft]:
    """A period is changed only in the direction in which the rule stops being true."""
    quantities, period = find_quantities(provision.main), _PERIOD.search(provision.main)
    if not period or [quantity.words for quantity in quantities] != [period[0]]:
        return
    if provision.main.count(period[0]) > 1:
        return
    days = quantities[0].value
    number = round(days / find_quantities(f"1 {period['unit']}")[0].value)
    before, after = provision.main[: period.start()], provision.main[period.end() :]
    changed = _false_number(provision, number, before, after)
    if changed:
        for value, holds in ((changed, False), (number, True)):
            # The other spelling, so that the true claim is no mere copy.
            spelt = _NUMBER_WORDS.get(value, value) if period["number"].isdigit() else value
            unit = period["unit"] + ("s" if value > 1 else "")
            yield Draft(provision.main, f"{before}{spelt} {unit}{after}", holds)


def _false_number(provision: Provision, number: int, before: str, after: str) -> int:
    """Zero where the direction isn't clear."""
    shorter, longer = number // 2, number * 2
    clause = main_clause(provision.effect)
    if re.search(r"\b(?:is|shall be) $", before):
        return longer
    if before.endswith(" within "):
        if re.search(r"\b(?:not|fails?)\b[^,]*$", before):
            in_condition = re.search(r"\b(?:if|when|where)\b[^,]*$", before, re.I)
            return shorter if in_condition else 0
        if clause and not clause.negated and before[-20:] in provision.effect:
            return {"may": longer, "must": shorter, "shall": shorter}.get(clause.verb, 0)
    if re.search(r"\b(?:may|must|shall) not exceed $", before):
        return shorter
    if re.match(r" ha(?:ve|s) (?:passed|elapsed)", after) and " not " not in before:
        return shorter
    return 0
