"""The models that ship, downloaded on the first run."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from bot.dialogue import Dialogue
from bot.incoming import Person
from bot.settings import Settings
from index.store import Store
from tests.servers.harness import serving
from tests.servers.slack import Slack
from tests.servers.telegram import Telegram
from tests.talking import Talker, marked_words

PAID = "A person who paid a debt knowing that it did not exist may demand the money back."


@pytest.fixture(scope="module")
def settings(tmp_path_factory, civil_code):
    home = tmp_path_factory.mktemp("home")
    Store(home).add([replace(civil_code, id="civil", date="2020-04-01", jurisdiction="Japan")])
    return Settings(home=home, models=None)


@pytest.fixture(scope="module")
def dialogue(settings):
    return Dialogue(settings)


def lawbot(home, *arguments, typed=""):
    command = [sys.executable, "-c", "from bot.cli import main; main()", *arguments]
    environment = os.environ | {"LAWBOT_HOME": str(home), "PYTHONUTF8": "1"}
    return subprocess.check_output(command, input=typed, env=environment, encoding="utf-8")


def test_the_sample_answers_with_no_law_added(tmp_path):
    question = "i lent my cousin money and we never agreed a date. can i ask for it back"
    answer = json.loads(lawbot(tmp_path, "ask", question, "--json"))
    assert (answer["evidence"][0]["citation"], answer["evidence"][0]["sample"]) == (
        "Article 61(1)",
        True,
    )
    assert answer["lean"] == "yes"


def test_article_705_in_the_terminal(settings, dialogue):
    shown = lawbot(settings.home, "chat", typed=f"{PAID}\n")
    assert "> No. " in shown
    assert "Article 705" in shown
    reply = Talker(dialogue).say(PAID)
    assert any("knew" in words for words in marked_words(reply, "underline"))
    assert any("may not demand" in words for words in marked_words(reply, "bold"))


def test_a_lease_article_that_other_law_overrides_gets_no_flat_verdict(dialogue):
    row = {"text": "Can my landlord end my lease on three months' notice?"}
    answer = dialogue.ask_json(row, Person("http", "api"))
    assert answer["verdict"] not in ("yes", "no")
    assert "Land and Building Leases" in answer["warnings"][0]


def test_three_years_comes_with_the_article_that_changes_it(dialogue):
    row = {"text": "How long do I have to claim compensation for a tort?", "given": ["724"]}
    assert [e["article"] for e in dialogue.ask_json(row, Person("http", "api"))["evidence"]] == [
        "724",
        "724-2",
    ]


def test_danger_is_told_from_an_ordinary_question(dialogue):
    person = Talker(dialogue)
    assert dialogue.urgent(person.incoming("landlord breaking door i scared"))
    assert not dialogue.urgent(person.incoming("landlord says i broke the door, must i pay?"))


async def test_article_705_in_telegram_and_slack(settings, dialogue):
    async with (
        Slack() as slack,
        Telegram() as telegram,
        serving(settings, dialogue, **slack.settings | telegram.settings),
    ):
        telegram.write(PAID, 705)
        await slack.write(PAID)
        for server in (telegram, slack):
            (answer,) = await server.replies(1)
            assert answer.text.startswith("No. ")
            assert "Article 705" in answer.text
            assert "knew" in str(answer.styled)
            assert "may not demand" in str(answer.styled)
