"""A figure in a message may shorten an interview, in plain sight, but decides nothing."""

from dataclasses import replace

import pytest

from bot.dialogue import Dialogue
from bot.incoming import Person
from index.law import Article
from index.store import Store
from inference.follow_up import same_polarity
from inference.limits import figure_for
from inference.question import understand
from inference.rules import Condition
from tests.talking import HOUSING, Talker

SMALL = "the whole price is 150 crowns or less and the minor pays it at once"
PRICE = "if the price is more than 150 crowns"
REPAIRS = Article(
    "2",
    "If the roof leaks, the landlord must repair the roof; provided, however, that this does not "
    "apply if the price is under 150 crowns.",
)
ASKS = "Must the landlord perhaps repair the roof?"


@pytest.mark.parametrize(
    ("condition", "story", "state"),
    [
        (SMALL, "My 15 year old bought a 900 crown phone.", "unmet"),
        (SMALL, "He paid 2k for it.", "unmet"),
        (SMALL, "It was 20 crowns.", None),
        (SMALL, "It was 200 crowns.", None),
        (SMALL, "It was $900.", None),
        (SMALL, "It was 900 crowns, reduced to 100.", None),
        (SMALL, "He had 900 crowns and spent 90 crowns.", None),
        (SMALL, "He earns 900 crowns a month.", None),
        (SMALL, "It was less than 900 crowns.", None),
        (PRICE, "It was 900 crowns.", "met"),
        (PRICE, "It was 20 crowns.", "unmet"),
        (PRICE, "I paid a 20 crown deposit.", None),
        (f"{PRICE} or the seller lied", "It was 20 crowns.", None),
        (f"{PRICE} a month", "It was 20 crowns.", None),
        ("if the price does not exceed $150", "It was $900.", "unmet"),
        ("if the price is not under $150", "It was $900.", None),
        (PRICE, "I bought a bike for 900 crowns.", "met"),
        (PRICE, "I bought a bike. It cost 20 crowns.", "unmet"),
        (PRICE, "I took it for repair. It cost 20 crowns.", None),
        (PRICE, "I bought a sofa and delivery was 20 crowns.", None),
        (PRICE, "I bought a 20 crown case for the phone.", None),
        (PRICE, "I still owe 20 crowns on it.", None),
        (PRICE, "He never said that the price was 900 crowns.", None),
        (PRICE, "The price went up by 20 crowns.", None),
        (SMALL, "My son took 900 crowns from my purse and bought sweets.", None),
        ("if the rent is more than $1,000", "The rent is $400.", "unmet"),
        ("if the rent is more than $1,000", "He kept my $3,000 bond.", None),
        ("if the damage exceeds $2,000", "I bought the car for $20,000.", None),
        ("if the buyer is under 18 years of age", "I'm 45 and my son bought a phone.", None),
        ("if the buyer is under 18 years of age", "I bought a 10 year old car.", None),
        ("if the worker has been employed for at least 12 months", "I got 2 weeks notice.", None),
        ("if the wall is more than 2 metres high", "The wall is 50 cm from my window.", None),
        ("if notice is given within 14 days", "I have lived here for 3 years.", None),
        ("if the lease is for more than 14 days", "I left 2 days ago.", None),
    ],
)
def test_only_a_plain_figure_well_clear_of_a_plain_limit_counts(condition, story, state):
    whole = Condition("", condition, (0, len(condition)))
    figure = figure_for(whole, understand(f"{story} Can I cancel?"))
    assert (figure and figure.state) == state


@pytest.fixture
def person(settings):
    Store(settings.home).add([replace(HOUSING, articles=(REPAIRS, *HOUSING.articles[2:]))])
    return Talker(Dialogue(settings))


def test_a_figure_saves_a_question_but_gives_no_flat_verdict(person):
    assumed = (
        "✓ Your case does NOT fall under the exception “if the price is under 150 crowns” "
        "(assumed from “900 crowns” in your message)"
    )
    assert assumed in person.say(f"It costs 900 crowns. {ASKS}").text
    reply = person.press("Yes")
    assert reply.text.startswith("On your answers and what I assumed below, this rule applies.")
    assert (reply.outcome, assumed in reply.text) == ("unsure", True)
    assert "assumed" not in person.press("Don't assume").text
    assert "Is the price under 150 crowns?" in person.press("Yes").text
    assert person.say("no").outcome == "yes"


def test_a_figure_that_would_decide_is_asked_about_first(person):
    reply = person.say(f"It costs 20 crowns. {ASKS}")
    assert "Is the price under 150 crowns?" in reply.text
    assert "? I don't know if your case falls under the exception “if the price" in reply.text
    assert "✗ Your case DOES fall under the exception “if the price" in person.press("Yes").text


def test_json_says_what_was_assumed(person):
    row = {"text": f"It costs 900 crowns. {ASKS}"}
    conditions = person.dialogue.ask_json(row, Person("terminal", "me"))["conditions"]
    assert [(c["state"], c["assumed"]) for c in conditions] == [("unknown", False), ("unmet", True)]


def test_a_curly_apostrophe_negates_too():
    assert not same_polarity("Can I leave?", "Can’t I leave?")
