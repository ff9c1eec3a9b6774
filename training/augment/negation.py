"""Find a clause's auxiliary verb, and turn the clause into its opposite."""

import re
from dataclasses import dataclass

from inference.grammar import BE, MODALS

_AUXILIARY = re.compile(
    rf"\b(?P<verb>{'|'.join(sorted(MODALS | BE))}|do(?:es)?(?= not)|ha(?:s|ve)(?= not))"
    r"(?P<negated> not)?\b"
)
# With these words, adding or removing "not" doesn't give the opposite.
_TRICKY = re.compile(
    r"\b(?:no|none|neither|nor|only|unless|until|solely|cannot|need|but|either|some)\b|;", re.I
)
_SUBORDINATE = re.compile(
    r"\b(?:that|which|who|whom|whose|if|when|where|whether|while|because|after|before|once|as)\b",
    re.I,
)
_SECOND_CLAUSE = re.compile(rf"\b(?:and|or)\b[^.]*\b(?:{'|'.join(sorted(MODALS))})\b")


@dataclass(frozen=True)
class Clause:
    subject: str
    verb: str
    negated: bool
    rest: str

    def saying(self, verb: str) -> str:
        return f"{self.subject}{verb}{self.rest}"

    @property
    def opposite(self) -> str:
        return self.saying(self.verb if self.negated else f"{self.verb} not")


def clause_at(words: str, position: int) -> Clause | None:
    """Split at the auxiliary that starts at `position`, if the clause can safely be negated."""
    match = _AUXILIARY.match(words, position)
    if not match or not position or _TRICKY.search(words):
        return None
    rest = words[match.end() :]
    if _SECOND_CLAUSE.search(rest) or re.match(r"(?:,[^,]*,)? (?:not|also)\b", rest):
        return None
    return Clause(words[:position], match["verb"], bool(match["negated"]), rest)


def main_clause(words: str) -> Clause | None:
    """Without a parser: the first auxiliary if nothing embeds it, or else the only modal."""
    found = list(_AUXILIARY.finditer(words))
    if found and not _SUBORDINATE.search(words, 0, found[0].start()):
        verb = found[0]
    else:
        modals = [match for match in found if match["verb"] in ("may", "must", "shall")]
        if len(modals) != 1 or modals[0] is not found[-1]:
            return None
        verb = modals[0]
        if re.search(r"\b(?:that|which|who|as|it) $", words[: verb.start()]):
            return None
    inside_brackets = words.count("(", 0, verb.start()) > words.count(")", 0, verb.start())
    return None if inside_brackets else clause_at(words, verb.start())
