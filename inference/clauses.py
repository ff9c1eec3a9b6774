"""Find where a sentence starts to ask, and undo its inversion, without a parser."""

import re

from inference import grammar

NEGATED = {"can't": "can", "cannot": "can", "won't": "will"} | {
    f"{verb}n't": verb for verb in grammar.AUXILIARIES - {"can", "will", "am", "may"}
}
TAG = re.compile(
    r"(?:,\s*(?:correct|yes|no|true|ok|okay|(?:is|are|do|does|did|ca|wo|must)n?'?t? (?:I|he|she"
    r"|it|we|they))"
    r"|(?:,|(?<!\bis)(?<!\bhe)(?<!\bshe)(?<!\bthey)(?<!\bI)(?<!\bthat)(?<!\bthe)(?<!\ba)(?<!\s)"
    r"(?<!\bmy))\s+right"
    r"|,? or not|,? yes or no)$",
    re.I,
)
_BEFORE_QUESTION_WORDS = grammar.PREPOSITIONS | {"up", "against"}
# After these, an opening auxiliary has lost its subject: "can't afford", "have no water".
_NO_SUBJECTS = grammar.ADVERBS | grammar.VERBS | grammar.word_set("been no got afford find to had")
_REPORTING = frozenset({"me", "him", "her", "them", "know", "knew", "say", "said", "choose"})


def bare_word(word: str) -> str:
    word = word.lower().strip(',.?!:;"()')
    return NEGATED.get(word, word)


def question_start(words: list[str]) -> int | None:
    """Where an inverted clause or a question word opens the question, if one does."""
    bare = [bare_word(word) for word in words]
    paused = [not i or _pause_after(words[i - 1]) for i in range(len(words))]
    pauses = [i for i, pause in enumerate(paused) if pause]
    inverted = next((i for i, pause in enumerate(paused) if inverts(bare, i, pause)), None)
    if inverted != 0 and TAG.search(" ".join(words)):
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
    while index < min(position + 2, len(words) - 1) and words[index] in _BEFORE_QUESTION_WORDS:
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


def inverts(words: list[str], position: int, after_pause: bool) -> bool:
    word, following, third = [*words[position : position + 3], "", ""][:3]
    previous = words[position - 1] if position and not after_pause else ""
    if word not in grammar.AUXILIARIES or previous in grammar.PRONOUNS - {"it"} | {"to"}:
        return False
    if following in ("i", "we", "he", "she", "they"):
        return True
    has_subject = following not in _NO_SUBJECTS and not following.endswith("ed")
    if position == 0 and word in grammar.BE:
        return not following.endswith("ing")
    if position == 0:
        return has_subject and (
            word not in grammar.HAVE or following in grammar.PRONOUNS or word == "has"
        )
    if word in grammar.MODALS | {"does"}:
        return has_subject and (after_pause or following in grammar.DETERMINERS | {"it"})
    starts_subject = following in grammar.DETERMINERS | grammar.PRONOUNS
    inverted_be = word == "is" and following in ("it", "that", "this", "there")
    return (after_pause and starts_subject) or (inverted_be and third not in grammar.PRONOUNS)


def uninvert(clause: list[str]) -> list[str]:
    """Move the auxiliary behind its subject. "Don't I have to" affirms that I do have to."""
    auxiliary, rest = bare_word(clause[0]), clause[1:]
    size = _subject_size(auxiliary, [bare_word(word) for word in rest])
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
