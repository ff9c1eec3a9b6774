"""Yes/no pairs made from a statute's own sentences (Nguyen 2018, section 4.4.1, and more)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from index.law import Law
from training.augment.provision import Draft, Provision, provision_of
from training.augment.subsentences import subsentences
from training.augment.templates import exceptions, templates
from training.augment.variations import changed_modals, changed_numbers, swapped_parties
from training.spans import Sentence

METHODS: dict[str, Callable[[Provision], Iterator[Draft]]] = {
    "subsentence": subsentences,
    "template": templates,
    "parties": swapped_parties,
    "modal": changed_modals,
    "number": changed_numbers,
    "exception": exceptions,
}


@dataclass(frozen=True)
class Augmented:
    premise: str
    claim: str
    answer: str
    method: str
    article: str


def augmented(
    law: Law, sentences: Iterable[Sentence], methods: Iterable[str] = METHODS
) -> Iterator[Augmented]:
    """Only `subsentence` needs spaCy. Sentences that `law` doesn't hold are passed over."""
    provisions = list(filter(None, (provision_of(law, sentence) for sentence in sentences)))
    for method in methods:
        for provision in provisions:
            for premise, claim, holds in dict.fromkeys(METHODS[method](provision)):
                answer = "yes" if holds else "no"
                yield Augmented(premise, claim, answer, method, provision.article.number)
