"""A rule's conditions, each with what is known of it in the person's case."""

import re
from collections.abc import Iterator

from bot.reply import Block
from bot.wording import tr
from bot.words import shortened
from index.answer import Answer, Check
from index.language import code_of
from inference.limits import figure_for

_MOST_CHECKS = 6
_SIGNS = {"met": "✓ ", "unmet": "✗ ", "unknown": "? "}
_LONGEST, _KEPT_END = 110, 30
# Within "the exception “…”", these would turn the meaning round.
_EXCEPTING = re.compile(
    r"^(?:unless|except(?: for)?|excluding|other than) |を除(?:き|いて|く(?:ほか)?)は?$", re.I
)


def checklist(answer: Answer) -> Iterator[Block]:
    # Alternatives that nobody needs any more are noise once there is an outcome.
    shown = [c for c in answer.checks if not answer.outcome or c.state != "unknown" or c.assumed]
    first = sorted(shown, key=lambda c: (not c.asked, not by_figure(c), c.state == "unknown"))
    lines = [_line(check, answer) for check in shown if check in first[:_MOST_CHECKS]]
    if len(shown) > len(lines):
        lines.append(tr("… and {count} more: see Explain", count=len(shown) - len(lines)))
    if lines:
        yield Block("\n".join(lines))


def by_figure(check: Check) -> bool:
    """What a flat verdict merely takes for granted stays unknown; a figure gives it a state."""
    return check.assumed and check.state != "unknown"


def _line(check: Check, answer: Answer) -> str:
    words = _EXCEPTING.sub("", check.condition.text) if check.exception else check.condition.text
    # A Japanese clause has its verb and its "not" at the end.
    end = words[-_KEPT_END:] * (len(words) > _LONGEST and code_of(words) == "ja")
    words = shortened(words, _LONGEST - len(end)) + end
    if check.exception:
        line = _exception_line(check, words, answer.outcome == "excepted")
    elif check.assumed and not by_figure(check):
        line = tr("~ I assumed: ") + words
    else:
        line = tr(_SIGNS[check.state]) + words
    if by_figure(check) and (figure := figure_for(check.condition, answer.question)):
        line += tr(" (assumed from “{figure}” in your message)", figure=figure.words)
    return line


def _exception_line(check: Check, words: str, excepted: bool) -> str:
    """The statute's words come quoted within a sentence: after a colon, they read as a fact."""
    if check.state == "unmet":
        return tr("✓ Your case does NOT fall under the exception “{words}”", words=words)
    if check.state == "met" and excepted:
        return tr("✗ Your case DOES fall under the exception “{words}”", words=words)
    if check.state == "met":
        return tr("! Your case fits “{words}”, which is part of an exception", words=words)
    if check.assumed:
        return tr("~ I assumed your case does NOT fall under the exception “{words}”", words=words)
    return tr("? I don't know if your case falls under the exception “{words}”", words=words)
