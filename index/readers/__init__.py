"""Statute files in, laws out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from index.law import Law
from index.readers.provisions import with_unique_numbers
from index.readers.text import read_text
from index.readers.xml import read_xml


@dataclass(frozen=True)
class Skipped:
    """A member of a folder or an archive that could not be read."""

    name: str
    reason: str


def read_law(path: Path) -> Law:
    data = path.read_bytes()
    law = read_xml(data) if path.suffix == ".xml" else read_text(data.decode("utf-8-sig"))
    return replace(law, id=law.id or path.stem, articles=tuple(with_unique_numbers(law.articles)))


def read_laws(path: Path) -> Iterator[Law | Skipped]:
    yield read_law(path)
