"""A law's own names for people and things, matched through coordinations."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from inference.spans import Range

_WORD = re.compile(r"\w+(?:[-’']\w+)*")
_DETERMINER = re.compile(
    r"^(?:(?:one|any|each|all|either) of )?"
    r"(?:(?:the|an?|any|all|each|every|such|that|those|either|no|my|your|their|its|other|relevant"
    r"|respective|said|one) )*"
)
_CONJUNCTION = re.compile(r",? (?:and/or|and|or|nor) (?:(?:to|by) )?|, ")
_COMPLEMENT = re.compile(
    r" (?:of|under|in|to|for|on|with|who|whose|that|which|acting|ordering|concerned)\b"
)
_PLURALS = (
    (r"children$", "child"),
    (r"(?<=[^aeiou])ies$", "y"),
    (r"(?<=ss|ch|sh)es$", ""),
    (r"(?<=\w[^sui’'])s$", ""),
)
_LONGEST_TERM = 8


def name_of(words: str) -> str:
    """In lower case, with no determiner, and with its head in the singular."""
    name = _DETERMINER.sub("", " ".join(words.lower().replace("’", "'").split()))
    head = head_of(name)
    for plural, singular in _PLURALS:
        if re.search(plural, head):
            return re.sub(plural, singular, head) + name[len(head) :]
    return name


@lru_cache(maxsize=1 << 16)
def head_of(name: str) -> str:
    """Of "owner of land", "owner"."""
    return _COMPLEMENT.split(name, maxsplit=1)[0]


def noun_of(name: str) -> str:
    """The last word of its head, which it shares with all its kinds."""
    return head_of(name).rpartition(" ")[2]


def names_in(words: str, known: Collection[str]) -> tuple[str, ...]:
    """ "The work place or policy committee" names two, "a health and safety officer" one."""
    joints = [joint.span() for joint in _CONJUNCTION.finditer(words)]
    starts, ends = [0, *(end for _, end in joints)], [*(start for start, _ in joints), len(words)]
    names: list[str] = []
    first = 0
    while first < len(starts):
        lasts = reversed(range(first, min(len(ends), first + _LONGEST_TERM)))
        runs = {last: name_of(words[starts[first] : ends[last]]) for last in lasts}
        last = next((last for last, name in runs.items() if name in known), first)
        names.append(runs[last])
        first = last + 1
    shared = noun_of(names[-1]) if " " in head_of(names[-1]) else ""
    completed = (
        f"{name} {shared}" if name not in known and f"{name} {shared}" in known else name
        for name in names
    )
    # "Owner of land or buildings" coordinates within its complement.
    first_complement = head_of(names[0]) != names[0]
    kept = (n for i, n in enumerate(completed) if not (i and first_complement) or n in known)
    return tuple(dict.fromkeys(filter(None, kept)))


def is_kind_of(name: str, wanted: str) -> bool:
    """A "gratuitous bailee" is a bailee. An "employer of an employee" is no employee."""
    return wanted in (name, head_of(name)) or head_of(name).endswith(f" {wanted}")


def mentions(text: str, known: Collection[str]) -> Iterator[tuple[str, Range]]:
    """The known names in a text, the longest at each place."""
    words = [word.span() for word in _WORD.finditer(text)]
    openings = {name.partition(" ")[0][:3] for name in known}
    place = 0
    while place < len(words):
        start, length = words[place][0], 1
        if text[start : words[place][1]].lower()[:3] in openings:
            for count in range(min(_LONGEST_TERM, len(words) - place), 0, -1):
                end = words[place + count - 1][1]
                if (name := name_of(text[start:end])) in known:
                    yield name, (start, end)
                    length = count
                    break
        place += length
