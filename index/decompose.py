"""Decompose a tagged paragraph into rules (Nguyen 2018, section 4.5)."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from index.passage import Passage
from index.structure import BULLET
from inference.rules import Condition, Groups, Rule
from inference.spans import Range, Span, overlap

_NO_CONDITION = re.compile(
    r"notwithstanding|despite|even\b|regardless|irrespective|whether or not|in addition|beyond"
    r"|for the purposes? of|subject to|without prejudice|in this \w+$|only$|at any time"
    r"|in order to|at the time|for the benefit|until|to (?:an|the) extent (?!that)|without making",
    re.I,
)
_POINTS_BACK = re.compile(
    r"in (?:such (?:a )?cases?|(?:that|this) case)$|(?:in|under) (?:the |a )?(?:cases?"
    r"|circumstances) "
    r"(?:as )?(?:referred to|prescribed|set forth|provided|of the)(?!.*\b(?:if|when)\b)",
    re.I,
)
_POINTS_TO_ITEMS = re.compile(
    r"\bfollowing\b(?! (?:Article|paragraph|day))|^(?:if|where|when|unless)$", re.I
)
_PROVISO = re.compile(r"provided,? however|(?<=; )provided that", re.I)
_EXCEPTS = re.compile(r"unless|except|excluding|other than|save ", re.I)
_BRACKETED = re.compile(r"\((?:excluding|except|other than|unless) (?:[^();]|\([^()]*\)){8,}", re.I)
_DISAPPLIES = re.compile(r"\b(?:(?:do|does|shall) not apply|not be the case)\b", re.I)
_SAME_EFFECT = re.compile(r"(?:the same|this) (?:shall )?(?:also )?appl(?:y|ies)", re.I)
_ALL_ITEMS = re.compile(
    r"\b(?:all|both) (?:of )?(?:the following|these)|following (?:conditions|requirements)"
    r"|(?:must|requires? that|need to)(?: be| have)?:$",
    re.I,
)
_EXCEPTS_ITEMS = re.compile(
    r"(?:provided,? however.*not apply|\b(?:except|unless)\b)[^,;()]*\bfollowing\b"
    r"|\b(?:unless|except(?: if| where| when)?)\W*$",
    re.I,
)
_ITEM_END = re.compile(r"(?:[;,]? (?:and|or)|[.;,])$")


def rules_of(passage: Passage, spans: Sequence[Span]) -> list[Rule]:
    """One rule a sentence, with the items of its list among its conditions."""
    offset = passage.paragraph.start
    items = [
        (item.start - offset, item.end - offset)
        for item in passage.paragraph.items
        if not item.depth
    ]
    listed = (items[0][0], passage.paragraph.items[-1].end - offset) if items else (0, 0)
    sentences = [
        sentence
        for sentence in passage.sentences
        if not overlap(sentence, listed) and passage.text[sentence[0]] != "#"
    ]
    lead_ins = [s for s in sentences if items and s[1] <= listed[0]]
    naming = [s for s in lead_ins if _POINTS_TO_ITEMS.search(passage.text[slice(*s)])]
    starts = [span.start for span in spans]
    rules: list[Rule] = []
    for sentence in sentences:
        inside = spans[bisect_left(starts, sentence[0]) : bisect_left(starts, sentence[1])]
        rule = _rule(passage, sentence, inside)
        if sentence in (naming or lead_ins)[-1:]:
            rule = _with_items(rule, passage, sentence, items, spans)
        if rules and _SAME_EFFECT.match(rule.effect):
            rule = replace(rule, effect=rules[-1].effect, qualified=True)
        elif rules and _DISAPPLIES.search(rule.effect) and rule.requisites:
            rules[-1] = replace(rules[-1], exceptions=(*rules[-1].exceptions, rule.requisites))
            continue
        rules.append(rule)
    return rules


def leans_on_conditions(passage: Passage, spans: Sequence[Span]) -> bool:
    """Whether it opens "In the case referred to in the preceding paragraph"."""
    requisites = [span for span in spans if span.kind == "requisite"]
    return bool(requisites and _POINTS_BACK.match(requisites[0].words(passage.text)))


def disapplies(rule: Rule) -> bool:
    return _DISAPPLIES.search(rule.effect) is not None


def _rule(passage: Passage, sentence: Range, spans: Sequence[Span]) -> Rule:
    text = passage.text
    provisos = [(span.start, span.end) for span in spans if span.kind == "exception"]
    # Read as requisites, a proviso's conditions would turn the rule upside down.
    if announced := _PROVISO.search(text, *sentence):
        provisos = [(announced.start(), sentence[1])]
    main = [span for span in spans if not any(overlap((span.start, span.end), p) for p in provisos)]
    effects = [span.words(text) for span in main if span.kind == "effectuation"]
    groups = _groups(passage, main)
    requisites = tuple(group for group in groups if not _EXCEPTS.match(group[0].text))
    exceptions: list[Groups] = [(group,) for group in groups if group not in requisites]
    for bracket in _BRACKETED.finditer(text, *sentence):
        if " provision" not in bracket.group() and not any(
            overlap(bracket.span(), p) for p in provisos
        ):
            exceptions.append(((_condition(passage, (bracket.start() + 1, bracket.end())),),))
    qualified = len(effects) != 1
    for proviso in provisos:
        within = _groups(passage, [s for s in spans if overlap((s.start, s.end), proviso)])
        if within and _DISAPPLIES.search(text, *proviso):
            exceptions.append(within)
        else:
            qualified = True
    return Rule(
        "; ".join(effects) or text[slice(*sentence)], requisites, tuple(exceptions), qualified
    )


def _groups(passage: Passage, spans: list[Span]) -> Groups:
    groups: list[list[Condition]] = []
    previous_end = None
    for span in spans:
        words = span.words(passage.text)
        if span.kind != "requisite" or _NO_CONDITION.match(words) or _POINTS_BACK.match(words):
            continue
        if passage.paragraph.items and _POINTS_TO_ITEMS.search(words) and len(words.split()) < 16:
            continue
        joiner = passage.text[previous_end : span.start].strip(",; ") if previous_end else ""
        if joiner != "or":
            groups.append([])
        groups[-1].append(_condition(passage, (span.start, span.end)))
        previous_end = span.end
    return tuple(map(tuple, groups))


def _with_items(
    rule: Rule, passage: Passage, lead_in: Range, items: list[Range], spans: Sequence[Span]
) -> Rule:
    text = passage.text
    conditions, plain = [], not any(item.depth for item in passage.paragraph.items)
    for item in items:
        own = [span for span in spans if overlap((span.start, span.end), item)]
        cases = [span for span in own if span.kind == "requisite"]
        # An item with an effect of its own says more than "this is a case".
        plain = plain and len(own) == len(cases)
        if bullet := BULLET.match(text, *item):
            words = _ITEM_END.sub("", text[bullet.end() : item[1]])
            conditions.append(_condition(passage, (bullet.end(), bullet.end() + len(words))))
        elif cases:
            conditions.append(_condition(passage, (cases[0].start, cases[-1].end)))
    conditions = [condition for condition in conditions if condition.text]
    rule = replace(rule, qualified=rule.qualified or not plain or len(conditions) < len(items))
    if not conditions:
        return rule
    lead = text[slice(*lead_in)]
    joiners = {text[slice(*item)].split()[-1] for item in items[:-1]}
    # A list of "the following cases" ends with "and" too, yet any one case is enough.
    joined_by_and = "and" in joiners and "following" not in lead
    every = "or" not in joiners and (joined_by_and or _ALL_ITEMS.search(lead))
    groups: Groups = (
        tuple((condition,) for condition in conditions) if every else (tuple(conditions),)
    )
    if _EXCEPTS_ITEMS.search(lead):
        return replace(rule, exceptions=(*rule.exceptions, groups))
    return replace(rule, requisites=rule.requisites + groups)


def _condition(passage: Passage, words: Range) -> Condition:
    return Condition(passage.citation, passage.text, words)
