"""Statute files in, laws out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from index.law import Law
from index.readers.text import read_text


@dataclass(frozen=True)
class Skipped:
    """A member of a folder or an archive that could not be read."""

    name: str
    reason: str


def read_law(path: Path) -> Law:
    return replace(read_text(path.read_text(encoding="utf-8-sig")), id=path.stem)


def read_laws(path: Path) -> Iterator[Law | Skipped]:
    yield read_law(path)
