from dataclasses import replace

import pytest

from bot.cues import is_foreign, mentions_deadline, other_country
from bot.dialogue import Dialogue
from bot.incoming import Person
from bot.known_laws import recognise
from index.store import Store, sample_law
from inference.errors import LawbotError
from tests.talking import HANDBOOK, HOUSING, Talker
from training.statutes import statute

ROOF = "Must the landlord repair the roof?"


def operated(settings, text, laws=(HOUSING,)):
    Store(settings.home).add(laws)
    (settings.home / "operator.toml").write_text(text, encoding="utf-8")
    return Dialogue(settings)


def test_danger_gets_the_emergency_contacts_first(settings):
    person = Talker(operated(settings, 'emergency = "Police: 110"'))
    message = "landlord breaking door i scared"
    assert person.say(message).blocks[1].text == "Police: 110"
    assert person.dialogue.urgent(person.incoming(ROOF)) is None
    assert "Police" not in person.dialogue.respond(person.incoming(message), warned=True).text


def test_with_no_contacts_it_names_the_local_emergency_number(housing):
    assert "local emergency number" in Talker(housing).say("i want to kill myself").blocks[1].text


@pytest.mark.parametrize(
    "message", ["court paper came, hearing friday", "/human", "Can I get a divorce?"]
)
def test_the_referral_goes_with_refusals_and_court_papers(settings, message):
    dialogue = operated(settings, 'name = "Aid"\nreferral = "ring 555 0100"')
    assert "ring 555 0100" in Talker(dialogue).say(message).text


def test_a_note_is_shown_and_stops_a_flat_verdict(settings):
    person = Talker(
        operated(settings, '[[notes]]\nprovisions = ["housing:2"]\ntext = "See the Roof Act."')
    )
    reply = person.say(ROOF)
    assert (reply.outcome, reply.blocks[1].text) == ("unsure", "⚠ See the Roof Act.")
    person.press("Check my case")
    person.press("Yes")
    assert person.say("no").outcome == "unsure"
    assert "See the Roof Act." in person.say("/article 2").text


def test_both_editions_of_the_japanese_code_are_recognised(civil_code):
    for law in (civil_code, statute("jp-civil-old")):
        notes = recognise(replace(law, id="x", title="y")).notes_on(law)
        assert {"4", "617", "627"} <= set(notes)
    assert recognise(sample_law()) is None


def test_another_country_gets_no_verdict(housing):
    reply = Talker(housing).say(f"I rent in London. {ROOF}")
    assert reply.outcome == "unsure"
    assert "You mention United Kingdom, but this is the law of Ruritania" in reply.text


@pytest.mark.parametrize(
    ("message", "jurisdiction", "country"),
    [
        ("my flat in tokyo", "Japan", ""),
        ("i live in the uk", "Japan", "United Kingdom"),
        ("I am in the U.S. now", "Japan", "United States"),
        ("he told us about the turkey, the china and the French door", "Japan", ""),
        ("under German law", "Japan", "Germany"),
        ("my shop in Berlin", "European Union", ""),
        ("my shop in Ontario", "Canada", ""),
    ],
)
def test_countries(message, jurisdiction, country):
    assert other_country(message, jurisdiction) == country


@pytest.mark.parametrize(
    ("message", "foreign"),
    [
        ("mi casero no arregla el agua, puedo dejar de pagar?", True),
        ("Kann ich den Vertrag kündigen?", True),
        ("大家が修理しない", True),
        ("no water 3 week i stop rent ok?", False),
        ("my 大家 does not fix the heater", False),
    ],
)
def test_languages(message, foreign):
    assert is_foreign(message) == foreign


def test_another_language_gets_the_referral_and_no_law(housing):
    reply = Talker(housing).say("¿Debe el casero reparar el techo de mi casa?")
    assert "ask in English" in reply.text
    assert "To talk to a person" in reply.text
    assert reply.outcome == "unsure"


def test_deadlines():
    assert mentions_deadline("I have 3 days left to reply")
    assert not mentions_deadline("Can a court cancel a gift?")


def test_first_contact_says_whose_law_what_is_stored_and_whom_it_covers_once(housing):
    person = Talker(housing)
    first, second = person.say(ROOF).text, person.say(ROOF).text
    for notice in ("for 30 days", "Telegram and the operator can read", "homes that are let"):
        assert notice in first
        assert notice not in second
    assert "covers only what Article 1 says" in second


def test_a_gloss_is_marked_as_ours(settings):
    dialogue = operated(settings, '[glossary]\nroof = { means = "top of a house" }')
    assert "In our words, not the law's: roof = top of a house" in Talker(dialogue).say(ROOF).text


def test_a_limited_law_is_hidden_from_every_way_in(settings):
    access = '[access]\nhandbook = ["telegram:7", "telegram:hr"]'
    dialogue = operated(settings, access, (HOUSING, HANDBOOK))
    question = "Must the employer pay money if an employee is dismissed?"
    messages = [
        question,
        "/search dismissed",
        "/article 77",
        "/explain handbook:77",
        "/laws",
        "/start",
    ]
    for outsider in (Talker(dialogue, "1"), Talker(dialogue, "7", chat="lobby", private=False)):
        outsider.say("/use handbook")
        for message in messages:
            text = outsider.say(message).text
            assert "secret" not in text
            assert "Staff Handbook" not in text
    for insider in (Talker(dialogue, "7"), Talker(dialogue, "1", chat="hr", private=False)):
        assert "secret money" in insider.say(question).text
    caller = Person("http", "api")
    assert "secret" not in str(dialogue.ask_json({"text": question}, caller))
    with pytest.raises(LawbotError, match="no law called"):
        dialogue.ask_json({"text": question, "given": ["handbook:77"]}, caller)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[acess]\nhousing = ["http"]', "acess"),
        ('[access]\nhousin = ["http"]', "housin"),
        ('blocked = ["housing:99"]', "housing:99"),
        ("name = ", "operator.toml"),
    ],
)
def test_a_mistake_in_the_operators_file_is_named(settings, text, cause):
    with pytest.raises(LawbotError, match=cause):
        operated(settings, text)


def test_a_country_is_remembered_for_the_next_question(housing):
    person = Talker(housing)
    person.say(f"I rent in London. {ROOF}")
    assert "You mention United Kingdom" in person.say(ROOF).text
