"""Every article of a real code, through both platforms, as an answer and as /explain."""

import os
import re
from dataclasses import replace
from tempfile import TemporaryDirectory

import pytest

from bot.dialogue import Dialogue, questions
from index.store import Store
from tests.servers.base import until
from tests.servers.harness import changed, drained, serving
from tests.servers.slack import BOT_USER, Slack
from tests.servers.telegram import Telegram

QUESTIONS = ("Does this rule apply to my case {}?", "What does this rule require in my case {}?")
AT_ONCE = 20


@pytest.fixture
def settings(settings):
    """Kept in memory where that is possible: most of the time would go on waiting for the disk."""
    with TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as home:
        yield changed(settings, home=home)


@pytest.fixture
def dialogue(settings, civil_code, monkeypatch):
    """The miniature models can't find a given article, so its number stands in for the search."""
    advise = questions.advise

    def advise_on_article(edition, query, place):
        return advise(
            edition, replace(query, given=(re.search(r"\d[\d-]*", query.text)[0],)), place
        )

    monkeypatch.setattr(questions, "advise", advise_on_article)
    Store(settings.home).add([replace(civil_code, date="2020-04-01")])
    return Dialogue(settings)


@pytest.fixture
async def platforms():
    async with Slack() as slack, Telegram() as telegram:
        slack.flood_limits = telegram.flood_limits = False
        yield slack, telegram
    assert slack.refusals + telegram.refusals == []


async def test_every_article_arrives(settings, dialogue, civil_code, platforms):
    slack, telegram = platforms
    async with serving(settings, dialogue, **slack.settings | telegram.settings) as url:
        for user, article in enumerate(civil_code.articles, 1):
            number = article.number
            asked = f"Article {number}" if article.repealed else QUESTIONS[user % 2].format(number)
            telegram.write(asked, user)
            telegram.write(f"/explain Article {number}", user)
            await slack.write(asked, f"U{user}")
            await slack.write(f"<@{BOT_USER}> explain Article {number}", f"U{user}")
            await telegram.replies(2 * (user - AT_ONCE))
        await until(lambda: not telegram.unconfirmed)
        await drained(slack.session, url)

    for server, prefix in ((slack, "DU"), (telegram, "")):
        assert len(server.posted) == 2 * len(civil_code.articles)
        for posted in server.posted:
            article = civil_code.articles[int(posted.chat.removeprefix(prefix)) - 1]
            assert re.search(rf"Articles? {article.number}(?![\d-])", posted.text), posted.text
            assert civil_code.title in posted.text, posted.text
