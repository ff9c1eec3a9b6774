"""A law as JSON Lines: {"number", "caption", "text"} for each article."""

import json
import re

from index.law import Article, Law
from index.readers.encoding import visible
from index.readers.provisions import collapse, join_lines, split_number
from inference.errors import LawbotError


def read_jsonl(text: str) -> Law:
    articles: dict[str, Article] = {}
    for line_number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            article = _article(json.loads(line))
        except json.JSONDecodeError as error:
            raise LawbotError(f"Line {line_number} is not JSON: {error.msg}.") from error
        except ValueError as error:
            raise LawbotError(f"Line {line_number} {error}.") from error
        if articles.setdefault(article.number.lower(), article) is not article:
            raise LawbotError(f"Line {line_number} repeats the number {article.number}.")
    return Law("", "", tuple(articles.values()), language="")


def _article(row: object) -> Article:
    if not isinstance(row, dict):
        raise ValueError('must be an object with "number", "caption" and "text"')
    printed, caption, text = row.get("number"), row.get("caption") or "", row.get("text")
    # 12.10 as a JSON number would be read as 12.1.
    number, through = split_number(collapse(str(printed)))
    if type(printed) not in (str, int) or not number:
        raise ValueError('needs a "number", as a string or a whole number')
    if not isinstance(text, str) or not visible(text).strip():
        raise ValueError('needs a "text" that is not empty')
    if not isinstance(caption, str):
        raise ValueError('has a "caption" that is not a string')
    if half := re.search(r"[\ud800-\udfff]", f"{printed}{caption}{text}"):
        raise ValueError(f"has half of a character, {half[0]!a}")
    lines = filter(None, map(collapse, visible(text).splitlines()))
    return Article(number, join_lines(lines), collapse(visible(caption)), through=through)
