"""Statute files in, laws out."""

from pathlib import Path

from index.law import Law
from index.readers.text import read_text


def read_law(path: Path) -> Law:
    return read_text(path.read_text(encoding="utf-8-sig"))
