"""A sentence that can stand alone, taken apart. Whatever is doubtful is left out."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from index.law import Article, Law
from inference.spans import Span
from training.spans import Sentence

_LABEL = re.compile(r"(?:\([\w.]+\) |\d+\. )*")
_PROVISO = re.compile(r"[;,] (?:provided|but this|however)\b", re.I)
_EXCEPTION = re.compile(r"[;,] [\w, ]+ this (?:does|shall) not apply (?:if|when|where) ([^;]+)\.")
_LEANS_ON_OTHERS = re.compile(
    r"mutatis mutandis|\bthe same (?:shall )?(?:also )?appl|\bthe following\b|^This (?:does|shall)"
    r"|^(?:However|But|Provided)|\bprovisions of\b[^,]*\bappl(?:y|ies)\b|[:—]",
    re.I,
)
_CONDITION = re.compile(r"(?:even if|if|when|where|in cases where)\b", re.I)
# A condition at the end may belong to an inner clause, and then can't move to the front.
_MAY_OWN_THE_CONDITION = re.compile(r"\b(?:may|must|shall)\b.*\b(?:may|must|shall)\b|^In the case")
_MOST_WORDS = 90


class Draft(NamedTuple):
    premise: str
    claim: str
    holds: bool


@dataclass(frozen=True)
class Provision:
    """`main` is `text` up to its proviso: as a premise, it leaves no exception open.

    `effect` is empty unless `main` is just that effect, with or without one `condition`.
    """

    article: Article
    text: str
    main: str
    condition: str
    effect: str
    exception: str

    def stating(self, effect: str) -> str:
        return as_sentence(f"{self.condition}, {effect}" if self.condition else effect)


def provision_of(law: Law, sentence: Sentence) -> Provision | None:
    article = law.find(sentence.article)
    text = _LABEL.sub("", sentence.text, count=1)
    if not article or sentence.text not in article.text or not re.fullmatch(r"[A-Z].*\.", text):
        return None
    main = _PROVISO.split(text)[0].removesuffix(".")
    if _LEANS_ON_OTHERS.search(main) or not 5 <= len(main.split()) <= _MOST_WORDS:
        return None
    exception = _EXCEPTION.fullmatch(text, len(main))
    condition, effect = _condition_and_effect(sentence, main)
    return Provision(
        article, text, f"{main}.", condition, effect, exception[1] if exception else ""
    )


def as_sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _condition_and_effect(sentence: Sentence, main: str) -> tuple[str, str]:
    start = sentence.text.index(main)
    end = start + len(main)
    spans = [span for span in sentence.spans if span.end <= end]
    effects = [span for span in spans if span.kind == "effectuation"]
    if len(effects) != 1:
        return "", ""
    conditions = [span for span in spans if _is_condition(span, sentence.text)]
    if not conditions:
        return "", _uncapitalised(main)
    first, last = conditions[0].start, conditions[0].end
    before, after = sentence.text[start:first].strip(", "), sentence.text[last:end].strip(", ")
    if len(conditions) > 1 or bool(before) == bool(after):
        return "", ""
    # "Only if" must stay in one piece, and a condition that runs on isn't all in its span.
    if before.endswith(" only") or re.match(r"(?:and|or|but|if|when)\b", after):
        return "", ""
    if _MAY_OWN_THE_CONDITION.search(before):
        return "", ""
    return _uncapitalised(sentence.text[first:last]), _uncapitalised(before or after)


def _is_condition(span: Span, text: str) -> bool:
    return span.kind == "requisite" and bool(_CONDITION.match(span.words(text)))


def _uncapitalised(words: str) -> str:
    return words if re.match(r"(?:Article|Section|Part)\b", words) else words[0].lower() + words[1:]
