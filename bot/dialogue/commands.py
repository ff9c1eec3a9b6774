"""The commands that anyone may send."""

from collections.abc import Callable, Sequence

from bot import groups
from bot.caveats import caveat_blocks, excerpts
from bot.dialogue.visit import Visit
from bot.present.answers import DISCLAIMER, holdings, referral
from bot.present.provisions import full_text, law_name, size
from bot.present.translations import counterparts
from bot.reply import Block, Reply, bold, say
from bot.safeguards import unread
from bot.wording import tr
from index.citations import Cited, resolve
from inference.errors import LawbotError

COMMANDS = {
    "help": "What I can do",
    "ask": "Ask a question, in a group where I don't see every message",
    "explain": "Lay out the rule in my last answer, a citation or a sentence",
    "article": "Show an article in full",
    "search": "List articles on a subject",
    "rights": "List the rights of a party, such as a tenant",
    "duties": "List the duties of a party, such as an employer",
    "define": "Show how the law defines a term",
    "cite": "Find the references in a letter or judgment that you paste",
    "laws": "The laws that I answer from",
    "use": "Choose one law for this chat, or all",
    "asof": "Use the law as it stood on a date, or today's again",
    "diff": "Show what changed in an article or a law",
    "human": "How to reach a person",
    "forget": "Delete what I have stored about you",
}
_SEARCH_RESULTS = 5


def introduction(visit: Visit) -> list[Block]:
    return [
        bold(tr("Tell me what happened, and ask your question.")),
        Block(tr("I find the rule and quote it. {holdings}", holdings=holdings(visit.laws))),
        Block(
            "\n".join(
                visit.spelt(f"/{name}: {tr(purpose)}")
                for name, purpose in COMMANDS.items()
                if name != "ask"
            )
        ),
        Block(f"{_privacy(visit)} {tr(DISCLAIMER)}", "small"),
    ]


def how_to_open(visit: Visit) -> Block:
    return Block(visit.spelt(tr("To read one in full, send /article and its number.")), "small")


def first_contact(visit: Visit) -> list[Block]:
    if visit.incoming.person.platform == "terminal" or not _is_new(visit):
        return []
    return [Block(f"{holdings(visit.laws)} {_privacy(visit)}", "small")]


def start(visit: Visit, _: str) -> Reply:
    _is_new(visit)
    return visit.show(introduction(visit), visit.laws)


def article(visit: Visit, citation: str) -> Reply:
    if not citation:
        raise LawbotError(tr("Say which one, like this: /article 5"))
    return show_articles(visit, [cited_by_name(visit, citation)])


def show_articles(visit: Visit, articles: Sequence[Cited]) -> Reply:
    links, law_ids = visit.edition.library.links, visit.versions.texts
    blocks = [
        block
        for cited in articles
        for block in full_text(cited, links, law_ids)
        + counterparts(cited.passages, visit.unblocked(cited.passages))
        + caveat_blocks(visit.edition, cited)
    ]
    return visit.show(blocks, (cited.law for cited in articles))


def search(visit: Visit, subject: str) -> Reply:
    if not subject:
        raise LawbotError(tr("Say what to look for, like this: /search late rent"))
    hits = groups.search(visit.edition, subject, visit.laws_in_use)
    found = [hit.passage for hit in hits if hit.passage.key[:2] not in visit.edition.blocked][
        :_SEARCH_RESULTS
    ]
    if not found:
        nothing = [
            tr("I found nothing."),
            holdings(visit.laws_in_use),
            *unread(visit.edition.library, visit.laws_in_use),
        ]
        return visit.show([Block(" ".join(nothing))], visit.laws_in_use)
    blocks = [
        bold(tr("The closest articles, which may not answer you")),
        *excerpts(visit.edition, found),
        how_to_open(visit),
    ]
    return visit.show(blocks, (passage.law for passage in found))


def laws(visit: Visit, _: str) -> Reply:
    lines = []
    for law in visit.laws:
        lines.append(f"{law.id}: {law_name(law)}, {size(law)}")
        if dates := [text.date for text in visit.versions.texts[law.id] if text is not law]:
            lines[-1] += tr(". Other texts: {dates}", dates=", ".join(dates))
    if len(visit.laws) > 1:
        chosen = visit.conversations.chosen_law(visit.incoming)
        using = chosen if chosen in visit.versions.texts else tr("all of them")
        lines.append(visit.spelt(tr("This chat uses {using}. Change that with /use.", using=using)))
    return visit.show([Block("\n".join(lines) or holdings([]))], visit.laws)


def use(visit: Visit, name: str) -> Reply:
    if name.lower() in ("all", "すべて", "全部"):
        visit.conversations.choose_law(visit.incoming, "")
        return visit.show([Block(holdings(visit.laws))], visit.laws)
    named = [law for law in visit.laws if law.id.lower() == name.lower()]
    named = named or [law for law in visit.laws if name and name.lower() in law.title.lower()]
    if len(named) != 1:
        raise LawbotError(tr("Send /use with one id from /laws, or /use all."))
    visit.conversations.choose_law(visit.incoming, named[0].id)
    return say(
        tr(
            "In this chat I now answer from {law}. {command} undoes that.",
            law=law_name(named[0]),
            command=visit.spelt("/use all"),
        )
    )


def human(visit: Visit, _: str) -> Reply:
    operator = visit.edition.operator
    run_by = tr(", run by {name}", name=operator.name) if operator.name else ""
    return visit.show(
        [
            Block(
                tr("I am a program{run_by}. {referral}", run_by=run_by, referral=referral(operator))
            )
        ]
    )


def forget(visit: Visit, _: str) -> Reply:
    visit.conversations.forget(visit.incoming)
    return say(
        tr(
            "I have deleted your questions and ratings. The messages in this chat are "
            "not mine to delete."
        )
    )


HANDLERS: dict[str, Callable[[Visit, str], Reply]] = {
    "start": start,
    "help": start,
    "article": article,
    "search": search,
    "laws": laws,
    "use": use,
    "human": human,
    "forget": forget,
}


def cited_by_name(visit: Visit, citation: str) -> Cited:
    try:
        return resolve(citation, visit.laws_in_use)
    except LawbotError:
        # A citation may name a law other than the one that this chat has chosen.
        if len(visit.laws) == len(visit.laws_in_use):
            raise
        return resolve(citation, visit.laws)


def _is_new(visit: Visit) -> bool:
    return visit.conversations.first_time(visit.incoming, "privacy", visit.id)


def _privacy(visit: Visit) -> str:
    platform, operator = (
        visit.incoming.person.platform,
        visit.edition.operator.name or tr("the operator"),
    )
    readers = (
        tr("Anyone with this computer")
        if platform == "terminal"
        else tr("{platform} and {operator}", platform=platform.capitalize(), operator=operator)
    )
    return tr(
        "I keep your questions and your account's id for {days} days; {command} "
        "deletes them. {readers} can read what you write.",
        days=visit.settings.retention_days,
        command=visit.spelt("/forget"),
        readers=readers,
    )
