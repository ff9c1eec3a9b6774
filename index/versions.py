"""Every dated text of the laws held, and which of them was in force on a day."""

import datetime
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress

from index.citations import Cited, resolve
from index.law import Law, today
from index.supplements import ERAS
from inference.errors import LawbotError

DAY = re.compile(
    rf"(?<!\d)(?:({'|'.join(ERAS)})(元|\d\d?)|(\d{{4}}))[-/－／年](\d\d?)[-/－／月](\d\d?)(?!\d)日?"
)
_MOST_GAPS = 3


def parse_day(text: str) -> str:
    day = unicodedata.normalize("NFKC", text.strip())
    with suppress(ValueError):
        if match := DAY.fullmatch(day):
            year = ERAS.get(match[1], 0) + int((match[2] or match[3]).replace("元", "1"))
            return datetime.date(year, int(match[4]), int(match[5])).isoformat()
        if re.fullmatch(r"\d{8}", day):
            return datetime.date.fromisoformat(day).isoformat()
    raise LawbotError(f"{text[:40]!r} is not a date. Write it as YYYY-MM-DD.")


class Versions:
    def __init__(self, texts: Iterable[Law]) -> None:
        by_law = defaultdict(list)
        for text in sorted(texts, key=lambda law: (law.id, law.date)):
            by_law[text.id].append(text)
        # Each law's texts, from the oldest.
        self.texts: dict[str, list[Law]] = dict(by_law)

    def only(self, law_ids: Collection[str]) -> "Versions":
        return Versions(text for law_id in law_ids for text in self.texts[law_id])

    def text_on(self, law_id: str, day: str) -> Law | None:
        return next((law for law in reversed(self.texts[law_id]) if law.date <= day), None)

    def on(self, day: str = "") -> list[Law]:
        """The texts in force on that day, or else today."""
        day = day or today()
        return [law for law_id in self.texts if (law := self.text_on(law_id, day))]

    def gaps(self, day: str) -> list[str]:
        """Say which laws have no text as old as that day. It is an error if none has."""
        firsts = [texts[0] for texts in self.texts.values()]
        missing = [law for law in firsts if law.date > day]
        if missing and len(missing) == len(firsts):
            oldest = min(law.date for law in missing)
            raise LawbotError(f"I hold no text as old as {day}. The oldest is of {oldest}.")
        named = [f"{law.title} is left out: its oldest text is of {law.date}." for law in missing]
        unnamed = len(named) - _MOST_GAPS
        return named[:_MOST_GAPS] + [f"So are {unnamed} more."] * (unnamed > 0)

    def cite(self, citation: str) -> Cited:
        """A provision of today's texts, or else one that has gone or is yet to come."""
        try:
            return resolve(citation, self.on())
        except LawbotError:
            texts = (law for texts in self.texts.values() for law in texts)
            found = {}
            for law in texts:
                with suppress(LawbotError):
                    found[law.id] = resolve(citation, [law])
            if len(found) != 1:
                raise
            return found.popitem()[1]
