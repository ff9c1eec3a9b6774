"""References in Japanese: 第三百九十八条の二第一項, 前二項, 同条, 第五条から第七条まで, この節."""

import re
from dataclasses import replace
from functools import lru_cache

from index.law import Article
from index.references.mentions import Mention, Point, Relation, Scope, Step
from inference.japanese.numerals import NUMERAL, in_kanji, value

_SUPPLEMENT = "附則"

_N = f"(?:{NUMERAL})"
# In 第五条の一部 and 709条の3つ, what follows の is no branch number.
_BRANCHES = rf"(?:の(?>{_N})(?![部方種つ項号年月日週箇か人割分倍])){{0,3}}"
# Not 次節約, この編集 or この目的.
_DIVISION = "[編章節款目](?![一-龥](?<![第及又若並中]))"
_STEP = re.compile(
    rf"(?P<relation>前|次|同|本|この)(?P<count>{_N}|各)?(?P<near>[条項号]|{_DIVISION})(?![件例約目])"
    rf"|第(?P<place>{_N})(?P<division>{_DIVISION})(?P<inserted>{_BRANCHES})"
    rf"|(?P<table>別表第(?>{_N}){_BRANCHES})"
    rf"|(?P<supplement>{_SUPPLEMENT})?(?:第|(?<![0-9０-９一二三四五六七八九十百千]))(?P<number>{_N})"
    rf"(?P<unit>[条項号])(?![件例約目室棟被])(?P<branches>{_BRANCHES})"
)
_DETAIL = re.compile("(?:各号|本文|ただし書|但書|前段|後段|柱書)?(?:まで)?")
_JOINER = re.compile("(?:（[^（）]{0,80}）)?(?:、|及び|並びに|又は|若しくは|から|乃至|と|・)")
_LAW = re.compile(
    r"(?P<name>この法律|同法|(?:(?![はがをも])[\w・]){1,40}(?:に関する法律|に関する政令)"
    r"|[一-龥ァ-ヶー]{1,20}(?:法|令|規則|条例|規程|規約|約款)|[一-龥]{0,8}契約書?)"
    r"(?:（[^（）]{0,80}）)?[の ]?$"
)
_PROMULGATION = re.compile("(?:法律|令|告示|条約)$")
# 節 is not called a section here, which 同条 could take for an article.
_DIVISIONS = dict(
    zip("編章節款目", ("part", "chapter", "subchapter", "division", "subdivision"), strict=True)
)
_UNITS = _DIVISIONS | {"条": "article", "項": "paragraph", "号": "item"}
_RANKS = list(_UNITS.values())
_RELATIONS: dict[str, Relation] = {"前": "before", "次": "after", "同": "that"}
_SCOPES: dict[str, Scope] = {"この法律": "this", "同法": "that"}
_LONGEST_NAME = 130


def find_mentions(text: str) -> list[Mention]:
    found: list[Mention] = []
    for match in _STEP.finditer(text):
        step, start = _step(match), match.start()
        before = text[max(0, start - _LONGEST_NAME) : start]
        if step.unit == "item" and _PROMULGATION.search(before):
            continue
        detail = _DETAIL.match(text, match.end())
        mention = Mention(start, detail.end() if detail else match.end(), (step,))
        last = found[-1] if found else None
        # この節（第五条を除く。） names a section, and then an article.
        if last and _is_division(last.steps[-1]) != _is_division(step):
            last = None
        if last and text[last.end : start] in ("", "（") and _rank(step) > _rank(last.steps[-1]):
            found[-1] = replace(last, end=mention.end, steps=(*last.steps, step))
        elif last and (joiner := _JOINER.fullmatch(text, last.end, start)):
            found[-1:] = _listed(last, mention, joiner[0].endswith(("から", "乃至")))
        elif not step.relation and (law := _LAW.search(before)):
            scope = _SCOPES.get(law["name"], "named")
            name = law["name"] if scope == "named" else ""
            found.append(replace(mention, start=start - len(law[0]), scope=scope, name=name))
        else:
            found.append(mention)
    return found


def could_name(text: str, article: Article) -> bool:
    whole = re.match(r"\d+", article.number)
    if not whole or article.through or "まで" in text:
        return True
    return f"{in_kanji(int(whole[0]))}条" in text or f"{whole[0]}条" in text


@lru_cache(maxsize=4096)  # Every article under a heading asks.
def plain_heading(heading: str) -> str:
    match = _STEP.match(heading)
    if not match or not match["division"]:
        return heading
    step = _step(match)
    return f"{step.unit} {step.points[0].number}"


def _step(match: re.Match[str]) -> Step:
    if match["relation"]:
        count = 0 if match["count"] == "各" else int(value(match["count"] or "1"))
        return Step(_UNITS[match["near"]], (), _RELATIONS.get(match["relation"], "this"), count)
    if match["table"]:
        return Step("article", (Point(match["table"]),), absolute=True)
    if match["division"]:
        number = "-".join(map(str, _numbers(match["place"] + match["inserted"])))
        return Step(_DIVISIONS[match["division"]], (Point(number),))
    numbers = _numbers(match["number"] + match["branches"])
    if match["unit"] == "号":
        return Step("item", (Point("の".join(map(in_kanji, numbers))),))
    number = "-".join(map(str, numbers))
    if match["supplement"]:
        number = f"{_SUPPLEMENT}, Article {number}" if match["unit"] == "条" else _SUPPLEMENT
        return Step("article", (Point(number),), absolute=True)
    return Step(_UNITS[match["unit"]], (Point(number),), absolute=True)


def _numbers(written: str) -> list[int]:
    return [int(value(number)) for number in written.split("の")]


def _is_division(step: Step) -> bool:
    return step.unit in _DIVISIONS.values()


def _rank(step: Step) -> int:
    return _RANKS.index(step.unit)


def _listed(last: Mention, mention: Mention, is_range: bool) -> list[Mention]:
    """In 民法第五条第一項及び第二項, the second paragraph is of the same article and law."""
    (step,) = mention.steps
    outer = tuple(own for own in last.steps if _rank(own) < _rank(step))
    peer = next((own for own in last.steps if own.unit == step.unit), None)
    to_preceding = (step.unit, step.relation, step.count) == ("article", "before", 1)
    if is_range and peer and peer.points and (step.points or to_preceding):
        end = replace(step.points[0] if step.points else Point(), ends_range=True)
        steps = (*outer, replace(peer, points=(*peer.points, end)))
        return [replace(last, end=mention.end, steps=steps)]
    if step.relation:
        return [last, mention]
    # After 前条及び, a bare 第二項 is the citing article's own.
    inherited = outer if _rank(last.steps[-1]) >= _rank(step) else ()
    return [last, replace(last, start=mention.start, end=mention.end, steps=(*inherited, step))]
