"""Claims assembled from a sentence's requisite, effectuation and exception."""

from collections.abc import Iterator

from training.augment.negation import main_clause
from training.augment.provision import Draft, Provision, as_sentence


def templates(provision: Provision) -> Iterator[Draft]:
    clause = main_clause(provision.effect)
    if not clause or not provision.condition:
        return
    for effect, holds in ((provision.effect, True), (clause.opposite, False)):
        yield Draft(provision.main, provision.stating(effect), holds)
        yield Draft(provision.main, as_sentence(f"{effect}, {provision.condition}"), holds)
    # With the negation as the premise too, "not" in a claim doesn't give the answer away.
    denial = provision.stating(clause.opposite)
    yield Draft(denial, provision.stating(provision.effect), False)
    yield Draft(denial, as_sentence(f"{clause.opposite}, {provision.condition}"), True)


def exceptions(provision: Provision) -> Iterator[Draft]:
    clause = main_clause(provision.effect)
    if not clause or not provision.exception:
        return
    text, effect, exception = provision.text, provision.effect, provision.exception
    yield Draft(text, provision.stating(f"{effect}, unless {exception}"), True)
    yield Draft(text, provision.stating(f"{effect}, even if {exception}"), False)
    # A lifted duty is no prohibition, and a lifted prohibition is no duty.
    if clause.verb in ("must", "shall"):
        lifted = clause.saying("may" if clause.negated else "need not")
    else:
        lifted = clause.opposite
    if provision.condition:
        case = f"{provision.condition.removeprefix('even ')}, and {exception}"
    else:
        case = f"if {exception}"
    yield Draft(text, as_sentence(f"{case}, {lifted}"), True)
    yield Draft(text, as_sentence(f"{case}, {effect}"), False)
