"""Separate a message's facts from its question, and turn the question into a statement."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from inference import grammar
from inference.clauses import NEGATED, TAG, bare_word, inverts, question_start, uninvert

QuestionKind = Literal["statement", "polar", "open"]

_SHORTHAND = {
    "r": "are", "u": "you", "ur": "your", "im": "I'm", "ive": "I've", "i": "I",
    "hes": "he's", "shes": "she's",
    "theyre": "they're", "whats": "what is", "what's": "what is", "whos": "who is", "pls": "",
    "who's": "who is", "plz": "", "cos": "because", "coz": "because", "cuz": "because",
    "bc": "because", "w/o": "without", "w": "with", "n": "and", "yr": "year", "yrs": "years",
    "mths": "months", "wks": "weeks", "b4": "before", "abt": "about", "hav": "have", "wat": "what",
}  # fmt: skip
_SHORTHAND |= {word.replace("'", ""): word for word in NEGATED}

_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\b[DM]r\.)(?<!\bM[rs]s\.)(?<!\bMs\.)\s+(?!\d)|\s*\n\s*")
_INDIRECT = re.compile(
    r"^.*\b(?:want to know|like to know|need to know|wonder|wondering|tell me|you know|not sure"
    r"|is it true|am I right in thinking|am I right),? (?:if |whether |that |(?=wh|how))",
    re.I,
)
_OPEN_ANYWHERE = re.compile(
    r"\b(?:when|where)$|(?:^|, )(?:max(?:imum)?|min(?:imum)?|deadline|time limit|meaning of)\b",
    re.I,
)
_LINKS = frozenset({"so", "but", "and", "then", "also", "now"})
_FILLER = re.compile(
    r"\W*(?:(?:so|and|thanks|thank you|please),? )*"
    r"(?:what (?:can|should|do|shall) (?:I|we) do(?: now)?|what are my (?:rights|options)|what now"
    r"|any \w+|(?:can (?:you|anyone) )?(?:help|advise)(?: me)?|thanks|are you sure)(?: please)?\W*",
    re.I,
)
_TO_THE_BOT = re.compile(
    r"(?:can|could|would|will|do) you (?:please )?(?:tell|explain|help|show|know)", re.I
)
_CHOICE = re.compile(
    r"\bor,? (?:can|do|does|did|must|is|am|are|should|will|would) (?:I|we|he|she|they|it|the|my)\b"
    r"|\b(?:is|are|by) (?:\S+ ){1,4}or (?!not\b)(?:\S+ )?\S+$",
    re.I,
)
_ASKS_IF_RIGHT = re.compile(
    r"(?:\w+ ){1,2}(?:is|are|am) (?:right|correct|true)(?: about that)?\.", re.I
)
_REPORTED = re.compile(
    r"\b(?:says?|said|claims|they claim|insists?|argues?|thinks?|reckons?|(?:tells?|told) (?:me|us)"
    r"|telling (?:me|us))(?: that)?+ (?!to |nothing|yes|no\W)(?=\S+ \S+ \S)",
    re.I,
)
_PERSONAL = re.compile(
    r"\b(?:[Mm]y|me|[Ww]e|[Oo]ur|us|im|ive)\b|(?<![\w(])(?<!Part )(?<!Chapter )[Ii]\b(?![.)])"
    r"|^(?i:he|she|they|landlord|landlady|boss|tenant|neighbou?r|employer|friend"
    r"|bank)\b(?! [A-Z]\b)"
)
_LAWLIKE = re.compile(r"\b(?:may|must|shall|can(?:not)?|entitled|liable|void|voidable|valid)\b")
_COMPLAINT = re.compile(r"(?!An? |If |Whe)[^,.]*(?:n['’]t|\b(?:will|has|did) not)\b[^.]*\.?")
_LONGEST_CLAIM = 100


@dataclass(frozen=True)
class Question:
    """`asked` is the question as typed; `claim` is what a yes would affirm.

    `doubtful` says that a bare yes or no to it could be misread, as with "is it valid or void?".
    """

    kind: QuestionKind
    facts: str
    asked: str
    claim: str
    others: tuple[str, ...] = ()
    doubtful: bool = False


def understand(message: str) -> Question:
    question = _understand(message.strip())
    words = question.claim.split()
    if len(words) <= _LONGEST_CLAIM:
        return question
    facts = " ".join([question.facts, *words[:-_LONGEST_CLAIM]]).strip()
    return replace(question, facts=facts, claim=" ".join(words[-_LONGEST_CLAIM:]), doubtful=True)


def asks_something(text: str) -> bool:
    """Whether its words ask, and not its question mark alone."""
    return question_start(_plain(text).split()) is not None


def _understand(message: str) -> Question:
    sentences = [part for part in _SENTENCE_END.split(message) if part] or [""]
    parsed = {i: _parse(sentence) for i, sentence in enumerate(sentences) if _asks(sentence)}
    if not parsed and _is_proposition(message):
        return Question("statement", " ".join(sentences[:-1]), sentences[-1], sentences[-1])
    facts = [parsed[i].facts if i in parsed else _plain(text) for i, text in enumerate(sentences)]
    # "Can he keep it? What do I do?" wants the first question answered.
    real = [i for i in parsed if not _FILLER.fullmatch(_plain(parsed[i].asked))]
    real = [i for i in real if "?" in sentences[i]] or real
    if not real:
        return Question("open", _joined(facts) or message, message, "What does the law say?")
    last = real[-1]
    chosen = replace(parsed[last], others=tuple(parsed[i].asked for i in real[:-1]))
    if _ASKS_IF_RIGHT.fullmatch(chosen.claim):
        # "He says that I must pay. Is he right?" asks whether I must pay.
        source = last if facts[last] else max(0, last - 1)
        reports = list(_REPORTED.finditer(facts[source]))
        if not reports:
            return replace(chosen, facts=_joined(facts), doubtful=True)
        said, verb = facts[source], reports[-1]
        chosen = replace(
            chosen,
            asked=f"{said} {chosen.asked}",
            claim=_sentence(said[verb.end() :].rstrip(".!"), "."),
        )
        facts[source] = said[: verb.end()].removesuffix("that ") + "the following."
    return replace(chosen, facts=_joined(facts))


def _joined(sentences: list[str]) -> str:
    return " ".join(filter(None, sentences))


def _is_proposition(message: str) -> bool:
    """A story, such as "I can't pay my rent", is not a claim to be called right or wrong."""
    if _PERSONAL.search(message):
        return False
    if _LAWLIKE.search(message):
        return len(message.split()) > 3
    return message[:1].isupper() and len(message.split()) >= 6 and not _COMPLAINT.fullmatch(message)


def _plain(text: str) -> str:
    words = (_SHORTHAND.get(word.lower(), word) for word in text.replace("’", "'").split())
    return " ".join(filter(None, words))


def _asks(sentence: str) -> bool:
    if "?" in sentence[-3:]:
        return True
    words = _plain(sentence).split()
    if sentence.endswith("."):
        inverted = inverts([bare_word(word) for word in words], 0, True)
        return inverted or bool(_INDIRECT.match(sentence))
    marked = TAG.search(sentence) or _OPEN_ANYWHERE.search(sentence)
    return question_start(words) is not None or bool(marked)


def _parse(sentence: str) -> Question:
    text = _plain(sentence).rstrip("?!. ")
    if indirect := _INDIRECT.match(text):
        text = text[indirect.end() :]
    words = text.split()
    start = question_start(words)
    before, clause = words[: start or 0], words[start or 0 :]
    if before and bare_word(before[-1]) in _LINKS:
        before.pop()
    lead = " ".join(before).rstrip(",;:-– ")
    # "If he sells it, do I have to leave" supposes something that belongs to the claim.
    supposes = re.match(r"(?:if|when|once|since|as|after|even|now that|because)\b", lead, re.I)
    facts = f"{lead}." if lead and not supposes else ""
    prefix = f"{lead}, " if supposes else ""
    asked = sentence if not facts else " ".join(clause) + "?"
    inverted = start is not None and bare_word(clause[0]) in grammar.AUXILIARIES
    wh_question = not inverted and (start is not None or _OPEN_ANYWHERE.search(text))
    if wh_question or _TO_THE_BOT.match(" ".join(clause)):
        return Question("open", facts, asked, _sentence(prefix + " ".join(clause), "?"))
    claim = " ".join(uninvert(clause)) if inverted else TAG.sub("", " ".join(clause))
    claim = _sentence(prefix + re.sub(r",? or not$", "", claim), ".")
    return Question("polar", facts, asked, claim, doubtful=bool(_CHOICE.search(" ".join(clause))))


def _sentence(text: str, stop: str) -> str:
    return text[:1].upper() + text[1:] + stop
