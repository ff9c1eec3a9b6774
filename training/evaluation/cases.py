"""Labelled questions from any of the files that `lawbot eval` reads."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from index.law import Law
from index.readers import read_law
from index.store import Store
from inference.errors import LawbotError
from inference.follow_up import Exchange
from training.coliee import read_coliee
from training.questions import labelled
from training.statutes import OWN_RULES, shared_folder, statute


@dataclass(frozen=True)
class Case:
    """`missing` is the unstated condition; `quote` is the words that answer an open question."""

    text: str
    answer: str
    articles: tuple[str, ...]
    missing: str = ""
    quote: str = ""
    law: str = ""
    direction: str = ""
    history: tuple[Exchange, ...] = ()

    @property
    def given(self) -> tuple[str, ...]:
        """Questions on the invented rules don't name their subject, so they come with the rule."""
        return self.articles * self.law.startswith(OWN_RULES)


def default_files() -> list[Path]:
    return [shared_folder() / "questions" / name for name in ("exam.jsonl", "citizen.jsonl")]


def laws_to_measure(cases: Sequence[Case], file: Path | None, home: Path) -> list[Law]:
    """The law that the rows or the caller name, else the added laws, else the 2020 Civil Code."""
    if file:
        return [read_law(file)]
    if named := sorted({case.law for case in cases if case.law}):
        return [statute(name) for name in named]
    return [law for law in Store(home).in_force() if not law.sample] or [statute("jp-civil-2020")]


def read_cases(path: Path) -> list[Case]:
    if path.suffix.lower() == ".xml":
        return [
            Case(p.text, p.answer, tuple(a.number for a in p.articles)) for p in read_coliee(path)
        ]
    cases = []
    for number, row in json_lines(path):
        try:
            cases.append(_own_case(row) if "provisions" in row else _case(row))
        except (KeyError, TypeError) as error:
            raise LawbotError(
                f"{path}, line {number}: a row needs `text` and `articles`."
            ) from error
    return cases


def json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise LawbotError(f"Can't read {path}: {error}") from error
    for number, line in enumerate(lines, 1):
        try:
            yield from [(number, json.loads(line))] if line.strip() else []
        except json.JSONDecodeError as error:
            raise LawbotError(f"{path}, line {number}: {error.msg}") from error


def _case(row: dict[str, Any]) -> Case:
    if not isinstance(row["text"], str) or not isinstance(row["articles"], list):
        raise TypeError
    articles = tuple(map(str, row["articles"]))
    return Case(
        row["text"],
        row.get("answer", ""),
        articles,
        row.get("missing") or "",
        row.get("quote") or "",
    )


def _own_case(row: dict[str, Any]) -> Case:
    own = labelled(row)
    texts = (article.text[p.start : p.end] for article, p in own.paragraphs(statute(own.law)))
    words = {mark.state: text[slice(*mark.range)] for text in texts for mark in own.marks_in(text)}
    return Case(
        own.text,
        own.answer,
        tuple(own.articles),
        words.get("unknown", ""),
        words.get("answer", ""),
        own.law,
        own.direction,
        own.history,
    )
