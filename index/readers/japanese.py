"""A Japanese statute in plain lines, laid out as e-Gov prints it or as work rules do."""

import re
from collections.abc import Iterator
from dataclasses import replace

from index.law import Article, Law
from inference.japanese.numerals import NUMERAL, value

_N = f"(?:{NUMERAL})"
_NUMBER = rf"第{_N}条(?:の{_N}){{0,3}}"
_DELETED = re.compile(r"[（(]削除[）)]$")
_CAPTION_WORDS = r"(?!\d|(?:削除|略)[）)])[^。（(]+"
# Work rules and web pages put the caption on the number's line, and often the text below.
_OPENING = re.compile(
    rf"(?:[（(](?P<before>{_CAPTION_WORDS})[）)] ?)?"
    rf"(?P<first>{_NUMBER})(?:(?:から|及び)(?P<last>{_NUMBER})(?:まで)?)?"
    rf"(?: ?[（(](?P<after>{_CAPTION_WORDS})[）)])?"
    rf"(?:(?: |(?={_DELETED.pattern}))(?P<rest>.+))?"
)
_LEVELS = "編章節款目"
_HEADING = re.compile(rf"第{_N}([{_LEVELS}])(?:の{_N})* [^。]+")
_CAPTION = re.compile(r"[（(]([^。]+)[）)]")
_SUPPLEMENT = re.compile(r"附 ?則 ?(?P<amending>[（(].*?[）)])? ?抄?")
_PARAGRAPH = re.compile(r"(\d{1,2}) (.+)")
_ITEM = re.compile(r"([一二三四五六七八九十の]{1,9}|[ァ-ン]) (.+)")
_SUB_ITEM = re.compile(r"（[０-９]{1,2}） ")
_RUBY = re.compile(r"(?<=[一-龥])(?:《[ぁ-ん]{1,8}》|（[ぁ-ん]{1,8}）)")


def read_japanese(lines: list[str]) -> Law:
    lines = [_RUBY.sub("", line) for line in lines]
    titles = (
        line for line in lines[:3] if re.fullmatch(r"[^。（(]+(?:法|律|令|則|条例|規程)", line)
    )
    return Law("", next(titles, ""), tuple(_articles(lines)), language="ja")


def _articles(lines: list[str]) -> Iterator[Article]:
    headings: dict[int, str] = {}
    found: list[tuple[Article, list[str]]] = []
    caption, supplement, body = "", False, list[str]()
    reached = [0]
    for line in lines:
        if (mark := _SUPPLEMENT.fullmatch(line)) and found:
            # Supplementary provisions that name an amending law belong to that law.
            if mark["amending"]:
                break
            headings, supplement, body, reached = {0: "附則"}, True, [], [0]
            found.append((Article("附則", "", unit=""), body))
        elif heading := _HEADING.fullmatch(line):
            level = _LEVELS.index(heading[1])
            headings = {k: name for k, name in headings.items() if k < level} | {level: line}
        elif (opening := _OPENING.fullmatch(line)) and (caption or _opens(opening, reached)):
            number, rest = _number(opening["first"]), opening["rest"] or ""
            reached = _place(opening["last"] or opening["first"])
            body = ["削除" if _DELETED.match(rest) else rest] if rest else []
            caption = opening["before"] or opening["after"] or caption
            number, unit = (f"附則, Article {number}", "") if supplement else (number, "Article")
            above, through = tuple(headings.values()), _number(opening["last"] or "")
            found.append((Article(number, "", caption, above, unit, through), body))
            caption = ""
        elif captioned := _CAPTION.fullmatch(line):
            caption = captioned[1]
        else:
            body.append(line)
    for article, own in found:
        if own:
            yield replace(article, text=_text(own))


def _opens(opening: re.Match[str], reached: list[int]) -> bool:
    """A number alone on its line is a table's cell, unless it is the next one."""
    place = _place(opening["first"])
    is_next = reached < place and place[0] <= reached[0] + 1
    return is_next or any(opening.group("before", "after", "rest"))


def _place(printed: str) -> list[int]:
    return [int(value(numeral)) for numeral in re.findall(NUMERAL, printed)]


def _number(printed: str) -> str:
    return "-".join(map(str, _place(printed)))


def _text(lines: list[str]) -> str:
    """With labels as the XML reader writes them. A line with none continues an unfinished one."""
    written: list[str] = []
    for line in lines:
        if paragraph := _PARAGRAPH.fullmatch(line):
            written.append(f"({int(paragraph[1])}) {paragraph[2]}")
        elif written and (item := _ITEM.fullmatch(line)):
            written.append(f"({item[1]}) {item[2]}")
        elif written and not (written[-1].endswith("。") or _SUB_ITEM.match(line)):
            written[-1] += line
        else:
            written.append(line)
    text = "\n".join(written)
    return f"(1) {text}" if "\n(2) " in text and not text.startswith("(1) ") else text
