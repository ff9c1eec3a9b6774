"""A tagged Japanese paragraph as clauses: conditions come first, and a proviso is a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from index.clauses import Cases, Clause, without
from index.japanese.text import ITEM_LABEL
from index.lists import Reading, within
from index.passage import Passage
from inference.japanese.sentences import bracketed
from inference.rules import Condition, Groups
from inference.spans import Range, Span, overlap

POINTS_BACK = re.compile(
    r"(?:この|その|(?:前|第\w{1,12}?)\w{0,2}[条項]\w{0,12}?(?:の|に規定する))場合(?:に|において)?[はも]?$"
)

_JUDGMENT = re.compile(
    "正当な(?:理由|事由)|やむを得ない|相当(?!する|額)|合理的|重大な(?:過失|事由)|著し[いく]|軽微|不当|濫用"
    "|社会通念|特別の事情|公の秩序|善良の風俗|不相当|正当な利益|重要な|過分|過大|不合理"
)
_PROVISO = re.compile("(?:ただし|但し)、?")
# These say how far the effect goes, not when it arises, so they stay with it.
_NO_CONDITION = re.compile(
    "(?:かかわらず|を問わず|[てで]も|ところにより|ほかは?|いつでも|限度において|範囲内において|には(?<=[るす]には))$"
)
_EXCEPTS = re.compile("を除(?:き|いて|く(?:ほか|外)?)は?$")
_EXCLUDED = re.compile(r"（((?:(?![条項号]|規定|をいう).){4,}を除く)。）")
_EITHER = re.compile("(?:(?<=とき)|(?<=場合))、?(?:又は|若しくは|及び)、?")
_BOTH = re.compile("(?<!に)、かつ、|(?<=であ[っつ]て)、")
_OR = re.compile("、?(?:又は|若しくは)、?")
_POINTS_TO_ITEMS = re.compile(
    r"(?:次|左)(?:に掲げる|の各号|の(?=[場要事い]))(?:(?![、。])\w){0,24}"
)
_NAMES_CASES = re.compile("場合|とき|要件|事由")
_SAYS_ALL = re.compile("いずれにも|すべて|全て|要件|方式")
_TABLE_ROW = re.compile(r" \| ")
_EDGE = "、。 \u3000\n"
# A stem this long states a condition of its own.
_LONG_STEM = 26


def clauses(passage: Passage, spans: Sequence[Span]) -> list[Clause]:
    text, offset = passage.text, passage.paragraph.start
    items = [(i.depth, (i.start - offset, i.end - offset)) for i in passage.paragraph.items]
    # An item's range takes in its own sub-items.
    starts = [start for depth, (start, _) in items if depth == items[0][0]]
    lines = list(zip(starts, [*starts[1:], items[-1][1][1]], strict=True)) if items else []
    sentences = [s for s in passage.sentences if not any(overlap(s, line) for line in lines)]
    pointing = [s for s in sentences if _POINTS_TO_ITEMS.search(text, *s)]
    lead_in = (pointing or sentences)[-1] if lines and sentences else None
    found: list[Clause] = []
    latest = 0
    for sentence in sentences:
        own = _sentence(passage, sentence, spans, lines if sentence == lead_in else [])
        if _PROVISO.match(text, *sentence) and found:
            marked = tuple(s for s in within(spans, sentence) if s.kind == "exception")
            # It may reach back over more than one sentence.
            found[:latest] = [replace(clause, qualified=True) for clause in found[:latest]]
            found[latest:] = [_with_proviso(text, c, own, marked) for c in found[latest:]]
        else:
            latest = len(found)
            found += own
    return found


def _with_proviso(
    text: str, clause: Clause, provisos: list[Clause], marked: tuple[Span, ...]
) -> Clause:
    """ただし、…場合に限る adds a requisite, where other provisos make an exception."""
    clause = replace(clause, spans=(*clause.spans, *marked))
    first = provisos[0]
    limits = all(text[slice(*words)].endswith("限る") for words in first.words)
    if limits and first.requisites and len(provisos) == 1 and not first.cases:
        return replace(clause, requisites=clause.requisites + first.requisites)
    return replace(clause, provisos=(*clause.provisos, *provisos))


def _sentence(
    passage: Passage, sentence: Range, spans: Sequence[Span], lines: list[Range]
) -> list[Clause]:
    text = passage.text
    opening = _PROVISO.match(text, *sentence) or ITEM_LABEL.match(text, *sentence)
    extent = (opening.end() if opening else sentence[0], sentence[1])
    own = [span for span in within(spans, sentence) if span.kind != "exception"]
    if _TABLE_ROW.search(text, *sentence):
        own = []
    effects = sorted((s for s in own if s.kind == "effectuation"), key=lambda span: span.end)
    requisites = [span for span in own if span.kind == "requisite"]
    pointer = _POINTS_TO_ITEMS.search(text, *extent) if lines else None
    tabular = any(" " in text[start:end].partition(" ")[2].split("\n")[0] for start, end in lines)
    stem = None if tabular or not pointer else _stem(passage, pointer, requisites, lines)
    # An effect that is followed by no new requisite goes on in the same clause.
    cuts = [
        before.end
        for before, after in pairwise(effects)
        if any(before.end < span.end < after.end for span in requisites)
    ]
    found: list[Clause] = []
    for part in zip([extent[0], *cuts], [*cuts, extent[1]], strict=True):
        inside = [span for span in own if part[0] < span.end <= part[1]]
        clause = _clause(passage, part, inside, stem if stem and overlap(stem, part) else None)
        if stem and overlap(stem, part):
            clause = _with_cases(clause, passage, stem, lines, spans)
        # In 「Aの場合において、BのときはX、CのときはY」, A holds for both.
        shared = found[0].requisites[:-1] if found else ()
        found.append(replace(clause, requisites=shared + clause.requisites))
    if lines and not stem:
        listed = tuple(_item(passage, line, spans) for line in lines)
        found[-1] = replace(found[-1], items=listed, qualified=True)
    return [replace(clause, qualified=True) for clause in found] if cuts else found


def _clause(passage: Passage, extent: Range, spans: Sequence[Span], stem: Range | None) -> Clause:
    """Whatever is no condition is part of the effect: no word is lost."""
    text = passage.text
    effects = [span for span in spans if span.kind == "effectuation"]
    stated = [
        (max(span.start, extent[0]), span.end)
        for span in spans
        if span.kind == "requisite" and not _NO_CONDITION.search(text, *span.ranges[-1])
    ]
    premises = [words for words in stated if POINTS_BACK.match(text[slice(*words)])]
    conditions = without([w for w in stated if w not in premises], [stem] if stem else [])
    conditions = [words for words in (_trimmed(text, w) for w in conditions) if words[0] < words[1]]
    groups, guessed = _groups(passage, conditions)
    requisites = tuple(group for group in groups if not _EXCEPTS.search(group[-1].text))
    exceptions: list[Groups] = [(group,) for group in groups if group not in requisites]
    exceptions += [
        ((_condition(passage, excluded.span(1)),),)
        for aside in bracketed(text, *extent)
        if (excluded := _EXCLUDED.fullmatch(text, *aside))
    ]
    hidden = [stem] if stem else []
    said = without([words for effect in effects for words in effect.ranges], hidden)
    return Clause(
        _joined(text, [*said, *without([extent], [*stated, *hidden])]),
        tuple(spans),
        tuple(premises),
        requisites,
        tuple(exceptions),
        qualified=guessed or len(effects) != 1,
    )


def _groups(passage: Passage, conditions: Sequence[Range]) -> tuple[Groups, bool]:
    """With whether かつ and 又は are mixed, which leaves the grouping a guess."""
    text = passage.text
    groups: list[list[Condition]] = []
    guessed, previous = False, None
    for words in conditions:
        either, both = (list(_split(text, words, joiner)) for joiner in (_EITHER, _BOTH))
        mixed = len(both) > 1 and bool(_OR.search(text, *words)) and "かつ" in text[slice(*words)]
        guessed = guessed or (len(either) > 1 and len(both) > 1)
        own = [either] if len(either) > 1 or mixed else [[part] for part in both]
        joint = text[max(0, previous - 3) : words[0] + 4] if previous else ""
        for place, group in enumerate(own):
            if place or not (_OR.search(joint) or "及び" in joint):
                groups.append([])
            groups[-1] += [_condition(passage, _without_joiners(text, part)) for part in group]
        previous = words[1]
    return tuple(map(tuple, groups)), guessed


def _split(text: str, words: Range, joiner: re.Pattern[str]) -> Iterator[Range]:
    asides = bracketed(text, *words)
    joints = [m.span() for m in joiner.finditer(text, *words)]
    yield from without([words], [j for j in joints if not any(overlap(j, a) for a in asides)])


def _without_joiners(text: str, words: Range) -> Range:
    match = re.fullmatch(
        "(?:又は|若しくは|及び|かつ)?、?(.+?)、?(?:又は|若しくは|及び)?", text[slice(*words)], re.S
    )
    return (words[0] + match.start(1), words[0] + match.end(1)) if match else words


def _stem(
    passage: Passage, pointer: re.Match[str], requisites: Sequence[Span], lines: list[Range]
) -> Range | None:
    """The words that say that conditions follow: 次に掲げる場合には."""
    text = passage.text
    for span in requisites:
        for words in _split(text, (span.start, span.end), _BOTH):
            if overlap(words, pointer.span()):
                return words if words[1] - words[0] < _LONG_STEM else pointer.span()
    conditional = all(re.search("(?:とき|場合)。?$", text[slice(*line)], re.M) for line in lines)
    return pointer.span() if conditional or _NAMES_CASES.search(pointer[0]) else None


def _with_cases(
    clause: Clause, passage: Passage, stem: Range, lines: list[Range], spans: Sequence[Span]
) -> Clause:
    text, words = passage.text, passage.text[slice(*stem)]
    listed = tuple(
        (label, _condition(passage, body)) for label, body in (_parts(text, line) for line in lines)
    )
    every = bool(_SAYS_ALL.search(words)) and not re.search("いずれか|の一に", words)
    reading = Reading(stem, every, guessed=False, of_things=False)
    intricate = any(re.search("\n|。.", condition.text) for _, condition in listed)
    tagged = [s for s in within(spans, (lines[0][0], lines[-1][1])) if s.kind == "requisite"]
    return replace(
        clause,
        spans=(*clause.spans, *tagged),
        cases=Cases(reading, stem, listed, "and" if every else "or", bool(_EXCEPTS.search(words))),
        qualified=clause.qualified or intricate or bool(re.search("該当しない|以外", words)),
    )


def _item(passage: Passage, line: Range, spans: Sequence[Span]) -> Clause:
    """An item in two columns gives a case, and after a space its effect."""
    label, (start, end) = _parts(passage.text, line)
    case, _, effect = passage.text[start:end].partition(" ")
    own = tuple(within(spans, line))
    if not effect or "\n" in case:
        return Clause(((start, end),), own, label=label)
    condition = _condition(passage, _trimmed(passage.text, (start, start + len(case))))
    return Clause(((end - len(effect), end),), own, requisites=((condition,),), label=label)


def _parts(text: str, line: Range) -> tuple[Range, Range]:
    """An item's label, and its words."""
    gap = text.index(" ", line[0])
    return (line[0], gap), _trimmed(text, (gap, line[1]))


def _trimmed(text: str, words: Range) -> Range:
    piece = text[slice(*words)]
    start = words[1] - len(piece.lstrip(_EDGE))
    return start, start + len(piece.strip(_EDGE))


def _joined(text: str, ranges: Sequence[Range]) -> tuple[Range, ...]:
    joined: list[Range] = []
    for start, end in sorted(_trimmed(text, words) for words in ranges):
        if start == end or _OR.fullmatch(text, start, end):
            continue
        if joined and not text[joined[-1][1] : start].strip(_EDGE):
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)


def _condition(passage: Passage, words: Range) -> Condition:
    return Condition(passage.citation, passage.text, words, _JUDGMENT)
