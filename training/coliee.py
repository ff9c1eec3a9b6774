"""COLIEE's XML: statements, each with the text of its articles."""

import re
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from index.law import Article
from inference.errors import LawbotError

_ARTICLE = re.compile(r"^[ \t]*Article (\d+(?:-\d+)*)(?=\s*(?:\(\d|[A-Z\"“]|$))[ \t]*", re.M)
_CAPTION = re.compile(r"\([A-Z].*\)")


@dataclass(frozen=True)
class ColieePair:
    """`answer` is empty in a test file, which has no labels."""

    text: str
    answer: str
    articles: tuple[Article, ...]


def read_coliee(path: Path) -> list[ColieePair]:
    try:
        root = etree.parse(path, etree.XMLParser(resolve_entities=False))
    except (OSError, etree.XMLSyntaxError) as error:
        raise LawbotError(f"Can't read {path}: {error}") from error
    pairs = [
        ColieePair(
            " ".join((pair.findtext("t2") or "").split()),
            {"Y": "yes", "N": "no"}.get(pair.get("label", "").strip().upper(), ""),
            _articles(pair.findtext("t1") or ""),
        )
        for pair in root.iterfind(".//pair")
    ]
    if not pairs or not all(pair.text for pair in pairs):
        raise LawbotError(f"{path} is not a COLIEE file: each <pair> needs a <t2>.")
    return pairs


def _articles(text: str) -> tuple[Article, ...]:
    _, *parts = _ARTICLE.split(text)
    articles = {}
    for number, body in zip(parts[::2], parts[1::2], strict=True):
        lines = [" ".join(line.split()) for line in body.splitlines()]
        kept = [line for line in lines if line and not _CAPTION.fullmatch(line)]
        articles[number] = Article(number, "\n".join(kept))
    return tuple(articles.values())
