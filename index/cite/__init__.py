"""What a letter or a judgment cites (Kríž 2019, chapter 6): found first, then linked."""

from dataclasses import dataclass
from typing import Any

from index.cite.courts import Issuer, issuers
from index.cite.finding import Found, find
from index.cite.linking import Link, Linker
from index.cite.owners import acts_beside
from index.versions import Versions
from inference.errors import LawbotError
from inference.tagger import Tagger

MAX_TEXT = 300_000


@dataclass(frozen=True)
class Citing:
    """A provision may have its act and a link to our copy, and a decision its court."""

    found: Found
    act: Found | None = None
    link: Link | None = None
    issuer: Issuer | None = None

    def as_json(self) -> list[dict[str, Any]]:
        """One row for each article that the words name."""
        found, link, issuer = self.found, self.link, self.issuer
        numbers: list[str | None] = [*link.numbers] if link else []
        return [
            {
                "kind": found.kind,
                "start": found.start,
                "end": found.end,
                "text": found.words,
                "law": link.law.id if link else None,
                "article": number,
                "date": (link.text.date or None) if link and link.text else None,
                "note": (link.note or None) if link else None,
                "court": issuer.name if issuer else None,
                "court_from": issuer.source if issuer else None,
            }
            for number in numbers or [None]
        ]


class Citer:
    def __init__(self, tagger: Tagger, versions: Versions) -> None:
        self._tagger, self._linker = tagger, Linker(versions)

    def cite(self, text: str, day: str = "") -> list[Citing]:
        """In order. Where the text names no day, the law is that of `day`, or else today's."""
        if not text.strip():
            raise LawbotError("The text is empty.")
        if len(text) > MAX_TEXT:
            raise LawbotError(f"That is {len(text):,} characters long. I read up to {MAX_TEXT:,}.")
        if text.encode(errors="replace").decode() != text:
            raise LawbotError("The text is not valid Unicode.")
        found = find(self._tagger, text)
        links, courts = self._linker.links(text, found, day), issuers(text, found)
        # "This Court" matters only as the giver of a decision.
        named = {one for one in found if one.kind != "unnamed_court"} | set(links)
        acts = acts_beside(text, found)
        return [
            Citing(one, acts.get(one), links.get(one), courts.get(one)) for one in sorted(named)
        ]
