"""Citations in the Japanese manner: 第398条の2第1項, and 民法709条 as people type it."""

import re
import unicodedata

from index.japanese.references import find_mentions
from index.law import Article, Law
from index.references.mentions import Mention

_SHORT_NAMES = {
    "労基法": "労働基準法",
    "労契法": "労働契約法",
    "国年法": "国民年金法",
    "消契法": "消費者契約法",
    "民訴法": "民事訴訟法",
    "個人情報保護法": "個人情報の保護に関する法律",
    "個情法": "個人情報の保護に関する法律",
}
_LAW_ID = re.compile(r"([\w.-]+[: ] ?)?", re.A)
_NAME_ALONE = re.compile(r"[\w・]+(?:法|法律|令|規則|条例)")
_LONGEST = 160


def cite(article: Article, label: str) -> str:
    schedule, _, number = article.number.rpartition(", Article ")
    if article.through:
        return f"{_article(number)}から{_article(article.through)}まで"
    name = schedule + _article(number) if article.unit or schedule else number
    return name + (f"第{label}項" if label else "")


def plain_citation(text: str) -> str:
    """民法709条1項 becomes "民法 Article 709(1)". Any other text stays as it is."""
    if len(text) > _LONGEST:
        return text
    mentions = find_mentions(typed := _spelt_out(text))
    if len(mentions) != 1 or mentions[0].end < len(typed):
        return text
    (mention,), before = mentions, typed[: mentions[0].start]
    article, *inner = mention.steps
    named = _LAW_ID.fullmatch(before) or _NAME_ALONE.fullmatch(before + mention.name)
    if not named or article.unit != "article" or len(article.points) != 1:
        return text
    name, number = before.rstrip(": ") + _full_name(mention), article.points[0].number
    if not number[0].isdecimal():
        return f"{name}, {number}" if name else number
    labels = [p.number for step in inner if step.unit == "paragraph" for p in step.points]
    return f"{name} Article {number}{f'({labels[0]})' if len(labels) == 1 else ''}".strip()


def mentioned_numbers(question: str, law: Law) -> list[str]:
    """Not 刑法199条 or 契約書の5条, when the law is 民法."""
    return [
        point.number.lower()
        for mention in find_mentions(question)
        if mention.steps[0].unit == "article"
        and (not mention.name or _full_name(mention).endswith(law.title))
        for point in mention.steps[0].points
    ]


def _spelt_out(text: str) -> str:
    """People type 民法７０９, 5条②, 5条(2) and 5条ノ2."""
    typed = re.sub("[①-⑳]", r"(\g<0>)", text)
    typed = re.sub(r"(?<=[^\x00-\x7f]) | (?=[条項号])", "", unicodedata.normalize("NFKC", typed))
    typed = typed.strip().removesuffix("。").replace("条ノ", "条の")
    typed = re.sub(r"(?<=法)(\d{1,4})(?=$|の\d|\()", r"\1条", typed)
    return re.sub(r"\((\d{1,2})\)$", r"第\1項", typed)


def _article(number: str) -> str:
    whole, *branches = number.split("-")
    return "の".join([f"第{whole}条", *branches])


def _full_name(mention: Mention) -> str:
    return _SHORT_NAMES.get(mention.name, mention.name)
