"""Statute words and their everyday counterparts. An operator's entries add to ours."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, ConfigDict


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    means: str = ""
    plain: str = ""
    everyday: list[str] = []


class Glossary:
    def __init__(self, added: Mapping[str, Entry] | None = None) -> None:
        shipped = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
        self.entries = {term: Entry(**entry) for term, entry in shipped.items()}
        self.entries |= {term.lower(): entry for term, entry in (added or {}).items()}
        longest_first = sorted(self.entries, key=len, reverse=True)
        self._terms = re.compile(rf"\b({'|'.join(map(re.escape, longest_first))})(s?)\b", re.I)

    def meanings(self, statute: str) -> dict[str, str]:
        found = (term.lower() for term, _ in self._terms.findall(statute))
        return {term: self.entries[term].means for term in found if self.entries[term].means}

    def plain(self, statute: str) -> str:
        return self._terms.sub(lambda m: (self.entries[m[1].lower()].plain or m[1]) + m[2], statute)
