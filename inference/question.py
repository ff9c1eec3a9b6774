"""Separate a message's facts from its question, and turn the question into a statement."""

import re
from dataclasses import dataclass
from typing import Literal

from inference import grammar

QuestionKind = Literal["statement", "polar", "open"]

_SHORTHAND = {
    "r": "are", "u": "you", "ur": "your", "im": "I'm", "ive": "I've", "i": "I",
    "hes": "he's", "shes": "she's",
    "theyre": "they're", "whats": "what is", "what's": "what is", "whos": "who is", "pls": "",
    "who's": "who is", "plz": "", "cos": "because", "coz": "because", "cuz": "because",
    "bc": "because", "w/o": "without", "w": "with", "n": "and", "yr": "year", "yrs": "years",
    "mths": "months", "wks": "weeks", "b4": "before", "abt": "about", "hav": "have", "wat": "what",
}  # fmt: skip
_NEGATED = {"can't": "can", "cannot": "can", "won't": "will"} | {
    f"{verb}n't": verb for verb in grammar.AUXILIARIES - {"can", "will", "am", "may"}
}
_SHORTHAND |= {word.replace("'", ""): word for word in _NEGATED}

_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\b[DM]r\.)(?<!\bM[rs]s\.)(?<!\bMs\.)\s+(?!\d)|\s*\n\s*")
_TAG = re.compile(
    r"(?:,\s*(?:correct|yes|no|true|ok|okay|(?:is|are|do|does|did|ca|wo|must)n?'?t? (?:I|he|she"
    r"|it|we|they))"
    r"|(?:,|(?<!\bis)(?<!\bhe)(?<!\bshe)(?<!\bthey)(?<!\bI)(?<!\bthat)(?<!\bthe)(?<!\ba)(?<!\s)"
    r"(?<!\bmy))\s+right"
    r"|,? or not|,? yes or no)$",
    re.I,
)
_INDIRECT = re.compile(
    r"^.*\b(?:want to know|like to know|need to know|wonder|wondering|tell me|you know|not sure"
    r"|is it true|am I right in thinking|am I right),? (?:if |whether |that |(?=wh|how))",
    re.I,
)
_OPEN_ANYWHERE = re.compile(
    r"\b(?:when|where)$|(?:^|, )(?:max(?:imum)?|min(?:imum)?|deadline|time limit|meaning of)\b",
    re.I,
)
_REPORTING = frozenset({"me", "him", "her", "them", "know", "knew", "say", "said", "choose"})
_LINKS = frozenset({"so", "but", "and", "then", "also", "now"})


@dataclass(frozen=True)
class Question:
    """`asked` is the question as typed; `claim` is what a yes would affirm."""

    kind: QuestionKind
    facts: str
    asked: str
    claim: str
    others: tuple[str, ...] = ()


def understand(message: str) -> Question:
    sentences = [part for part in _SENTENCE_END.split(message.strip()) if part] or [""]
    asking = [i for i, sentence in enumerate(sentences) if _asks(sentence)]
    if not asking:
        if not _is_proposition(message):
            return Question("open", _plain(message), message.strip(), "What does the law say?")
        *facts, last = sentences
        return Question("statement", " ".join(facts), last, last)
    parsed = {position: _parse(sentences[position]) for position in asking}
    # "Can he keep it? What do I do?" wants the first question answered.
    substantial = [i for i in asking if not _is_filler(parsed[i])] or asking
    chosen = parsed[substantial[-1]]
    facts = [parsed[i].facts if i in parsed else _plain(text) for i, text in enumerate(sentences)]
    others = tuple(parsed[position].asked for position in substantial[:-1])
    return Question(chosen.kind, " ".join(filter(None, facts)), chosen.asked, chosen.claim, others)


def _is_proposition(message: str) -> bool:
    """ "I can't pay my rent" tells a story. It is not a claim to be called right or wrong."""
    personal = re.search(
        r"\b(?:[Mm]y|me|[Ww]e|[Oo]ur|us|im|ive)\b|(?<![\w(])(?<!Part )(?<!Chapter )[Ii]\b(?![.)])",
        message,
    )
    lawlike = re.search(
        r"\b(?:may|must|shall|can(?:not)?|entitled|liable|void|voidable|valid)\b", message
    )
    written_out = message.lstrip()[:1].isupper() and len(message.split()) >= 6
    return not personal and bool(written_out or (lawlike and len(message.split()) > 3))


def _plain(text: str) -> str:
    words = (_SHORTHAND.get(word.lower(), word) for word in text.replace("’", "'").split())
    return " ".join(filter(None, words))


def _bare(word: str) -> str:
    word = word.lower().strip(',.?!:;"()')
    return _NEGATED.get(word, word)


def _asks(sentence: str) -> bool:
    if "?" in sentence[-3:]:
        return True
    words = _plain(sentence).split()
    if sentence.endswith("."):
        inverted = _inverts([_bare(word) for word in words], 0, True)
        return inverted or bool(_INDIRECT.match(sentence))
    marked = _TAG.search(sentence) or _OPEN_ANYWHERE.search(sentence)
    return _question_start(words) is not None or bool(marked)


def _is_filler(question: Question) -> bool:
    filler = r"what (?:can|should|do|shall) (?:I|we) do(?: now)?|any \w+|help|what now|please help"
    return re.fullmatch(filler, question.claim.rstrip("?."), re.I) is not None


def _parse(sentence: str) -> Question:
    text = _plain(sentence).rstrip("?!. ")
    if indirect := _INDIRECT.match(text):
        text = text[indirect.end() :]
    words = text.split()
    start = _question_start(words)
    before, clause = words[: start or 0], words[start or 0 :]
    if before and _bare(before[-1]) in _LINKS:
        before.pop()
    lead = " ".join(before).rstrip(",;:-– ")
    # "If he sells it, do I have to leave" supposes something that belongs to the claim.
    supposes = re.match(r"(?:if|when|once|since|as|after|even|now that|because)\b", lead, re.I)
    facts = f"{lead}." if lead and not supposes else ""
    prefix = f"{lead}, " if supposes else ""
    asked = sentence if not facts else " ".join(clause) + "?"
    inverted = start is not None and _bare(clause[0]) in grammar.AUXILIARIES
    if not inverted and (start is not None or _OPEN_ANYWHERE.search(text)):
        return Question("open", facts, asked, _sentence(prefix + " ".join(clause), "?"))
    claim = " ".join(_uninvert(clause)) if inverted else _TAG.sub("", " ".join(clause))
    return Question(
        "polar", facts, asked, _sentence(prefix + re.sub(r",? or not$", "", claim), ".")
    )


def _sentence(text: str, stop: str) -> str:
    return text[:1].upper() + text[1:] + stop


def _question_start(words: list[str]) -> int | None:
    """Where an inverted clause or a question word opens the question, if one does."""
    bare = [_bare(word) for word in words]
    pauses = [i for i in range(len(words)) if not i or _pause_after(words[i - 1])]
    inverted = next((i for i in range(len(words)) if _inverts(bare, i, i in pauses)), None)
    if inverted != 0 and _TAG.search(" ".join(words)):
        return None
    if inverted is None:
        # Without a pause, "when" and "where" mostly join clauses; the other words mostly ask.
        last = pauses[-1] if pauses else 0
        asks = grammar.QUESTION_WORDS - {"when", "where"}
        in_reach = range(last if pauses[1:] or len(words) < 12 else len(words) - 12, len(words))
        opening = [i for pause in pauses[::-1] for i in _wh_at(bare, pause, pause == last)]
        loose = [i for i in in_reach if bare[i] in asks and bare[i - 1] not in _REPORTING]
        return next(iter(opening + loose), None)
    clause = max(pause for pause in pauses if pause <= inverted)
    reach = range(max(clause, inverted - 6), inverted)
    leading = [
        i for i in reach if bare[i] in grammar.QUESTION_WORDS and _governs(bare, i, inverted)
    ]
    if _wh_at(bare, clause, False):
        return clause
    return leading[-1] if leading else inverted


def _pause_after(word: str) -> bool:
    return word[-1] in ",;:-–" or word.lower() in ("so", "but")


def _wh_at(words: list[str], position: int, last_clause: bool) -> list[int]:
    """[position] if a question word stands there, perhaps behind prepositions: "up to what"."""
    index = position
    while index < len(words) - 1 and words[index] in grammar.PREPOSITIONS | {"up", "against"}:
        index += 1
    word, following = [*words[index : index + 2], "", ""][:2]
    joins_clauses = word in ("when", "where") and following not in grammar.AUXILIARIES
    relative = word in ("who", "which", "whose") and position > 0
    asks = word in grammar.QUESTION_WORDS and (last_clause or not (joins_clauses or relative))
    return [position] if asks else []


def _governs(words: list[str], position: int, auxiliary: int) -> bool:
    """ "how much can I" is one question; in "the man who hit me can I sue" it is not."""
    between = words[position + 1 : auxiliary]
    if words[position] in ("how", "what", "which"):
        subjects = {"i", "we", "he", "she", "they"}
        return not subjects & set(between) and words[position - 1] not in _REPORTING
    return not between


def _inverts(words: list[str], position: int, after_pause: bool) -> bool:
    word, following, third = [*words[position : position + 3], "", ""][:3]
    previous = words[position - 1] if position and not after_pause else ""
    if word not in grammar.AUXILIARIES or previous in grammar.PRONOUNS - {"it"} | {"to"}:
        return False
    if following in ("i", "we", "he", "she", "they"):
        return True
    has_subject = following not in grammar.ADVERBS | grammar.VERBS and not following.endswith("ed")
    if position == 0:
        return has_subject and word != "had"
    if word in grammar.MODALS | {"does"}:
        return has_subject and (after_pause or following in grammar.DETERMINERS | {"it"})
    starts_subject = following in grammar.DETERMINERS | grammar.PRONOUNS
    inverted_be = word == "is" and following in ("it", "that", "this", "there")
    return (after_pause and starts_subject) or (inverted_be and third not in grammar.PRONOUNS)


def _uninvert(clause: list[str]) -> list[str]:
    """Move the auxiliary behind its subject. "Don't I have to" affirms that I do have to."""
    auxiliary, rest = _bare(clause[0]), clause[1:]
    size = _subject_size(auxiliary, [_bare(word) for word in rest])
    return [*rest[:size], auxiliary, *rest[size:]]


def _subject_size(auxiliary: str, words: list[str]) -> int:
    if not words or words[0] in grammar.PRONOUNS - {"one"}:
        return 1
    copula = auxiliary in grammar.BE | grammar.HAVE
    shortest = 2 if words[0] in grammar.DETERMINERS - grammar.DEMONSTRATIVES else 1
    for size in range(shortest, len(words)):
        word, previous = words[size], words[size - 1]
        needs_noun = grammar.DETERMINERS - grammar.DEMONSTRATIVES | grammar.PREPOSITIONS
        if previous in needs_noun | {"i", "we", "he", "she", "they"} or previous.endswith("'s"):
            continue
        if copula:
            predicate = word in grammar.PREDICATES | {"a", "an"} or word.endswith("ed")
        else:
            predicate = word in grammar.VERBS
        if predicate or word in grammar.ADVERBS:
            return size
    return min(shortest, len(words))
