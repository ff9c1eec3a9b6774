"""/asof and /diff: the law of another day, and what changed."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot.caveats import caveat_blocks
from bot.dialogue.visit import Visit
from bot.present.answers import holdings
from bot.present.changes import comparison_blocks
from bot.reply import Block, Reply
from bot.wording import tr, tr_filled
from index.changes import compare
from index.citations import Cited
from index.law import today
from index.versions import DAY, parse_day
from inference.errors import LawbotError

_TODAY = ("today", "now", "off", "今日", "現在")


def as_of(visit: Visit, day: str) -> Reply:
    if not day:
        usage = tr("Send /asof with a date, like /asof 2019-06-30, for the law of that day.")
        return visit.show([Block(f"{visit.spelt(usage)} {holdings(visit.laws)}")], visit.laws)
    visit = moved_to(visit, "" if day.lower() in _TODAY else parse_day(day))
    gaps = visit.versions.gaps(visit.as_of) if visit.as_of else []
    lead = tr(
        "I now use the law as of {day}. {holdings}",
        day=visit.as_of or tr("today"),
        holdings=holdings(visit.laws_in_use),
    )
    return visit.show([Block("\n".join([lead, *map(tr_filled, gaps)]))], visit.laws)


def moved_to(visit: Visit, day: str) -> Visit:
    """Remember the person's choice of day, unless there is no text for it."""
    day = "" if day == today() else day
    if day:
        visit.versions.gaps(day)
    visit.conversations.choose_day(visit.incoming, day)
    return replace(visit, as_of=day)


def diff(visit: Visit, text: str) -> Reply:
    days = [parse_day(day[0]) for day in DAY.finditer(text)] or [visit.as_of]
    if len(days) > 2:
        raise LawbotError(tr("Send /diff with a law or an article, and up to two dates."))
    dated = rf"(?:\b(?:from|since|to|and) )?{DAY.pattern}(?:から|まで|と)?"
    subject = " ".join(re.sub(dated, "", text).split()) or _last_cited(visit)
    try:
        comparison = compare(visit.versions.only([x.id for x in visit.laws_in_use]), subject, *days)
    except LawbotError:
        # It may name a law other than the one that this chat has chosen.
        comparison = compare(visit.versions, subject, *days)
    blocks = comparison_blocks(comparison)
    if comparison.article:
        article = comparison.new.find(comparison.article.number)
        blocks += caveat_blocks(visit.edition, Cited(comparison.new, article)) if article else []
    elif comparison.changes:
        blocks.append(
            Block(visit.spelt(tr("To see the words, send /diff and an article.")), "small")
        )
    return visit.show(blocks, [comparison.new])


def _last_cited(visit: Visit) -> str:
    last = visit.last_question(any_thread=not visit.incoming.thread)
    return ":".join(last.passages[0][:2]) if last and last.passages else ""


HANDLERS: dict[str, Callable[[Visit, str], Reply]] = {"asof": as_of, "diff": diff}
