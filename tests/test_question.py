import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.follow_up import Exchange, follow_up
from inference.quantities import comparisons
from inference.question import understand


@pytest.mark.parametrize(
    ("message", "facts", "claim"),
    [
        ("I signed at 16. Can I cancel it?", "I signed at 16.", "I can cancel it."),
        ("Is it too late to sue?", "", "It is too late to sue."),
        ("Don’t I have to pay?", "", "I do have to pay."),
        (
            "Does the new owner of the flat have to repay me?",
            "",
            "The new owner of the flat does have to repay me.",
        ),
        ("Is my old contract still valid?", "", "My old contract is still valid."),
        ("he broke my bike can i make him pay", "he broke my bike.", "I can make him pay."),
        ("If he sells it, must I leave?", "", "If he sells it, I must leave."),
        ("He owes nothing, right?", "", "He owes nothing."),
        ("no water\n3 week\ni stop rent ok?", "no water 3 week", "I stop rent ok."),
        ("Can he keep it? What do I do?", "", "He can keep it."),
        ("He says that I must pay. Is he right?", "He says the following.", "I must pay."),
        ("Must he pay? Please help me?", "", "He must pay."),
        ("I want to know if he must repay me.", "", "He must repay me."),
    ],
)
def test_a_yes_or_no_question_becomes_a_claim(message, facts, claim):
    question = understand(message)
    assert (question.kind, question.facts, question.claim) == ("polar", facts, claim)


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("How long can he keep it?", "open"),
        ("shed fell on my car who pays", "open"),
        ("lent him cash how much interest can i ask", "open"),
        ("When he left, could I change the lock?", "polar"),
        ("Haven't been paid for 2 months", "open"),
        ("Boss has not paid wages for three months.", "open"),
        ("Can you tell me the rule on deposits?", "open"),
        ("I can't pay my rent.", "open"),
        ("landlord not fix heater", "open"),
        ("A lent B a horse. B may sell it without asking.", "statement"),
    ],
)
def test_kinds(message, kind):
    assert understand(message).kind == kind


def test_of_two_questions_the_last_is_decided_and_the_other_kept():
    question = understand("He left. Can he come back? Must I wait?")
    assert (question.facts, question.claim, question.others) == (
        "He left.",
        "I must wait.",
        ("Can he come back?",),
    )


@given(
    st.lists(
        st.sampled_from(
            ["can", "i", "?", ",", "is", "the", "what", "right", ".", "\n", "pls", "so", "if", "😀"]
        ),
        min_size=1,
    )
)
def test_any_jumble_gives_a_claim(words):
    message = " ".join(words)
    assert understand(message).claim
    assert not follow_up(f"if {message} x").text.endswith(" ")


@pytest.mark.parametrize(
    ("condition", "question", "state_after_yes"),
    [
        ("If the parties have not fixed a date", "Have the parties fixed a date?", "unmet"),
        ("if the keeper loses the goods", "Does the keeper lose the goods?", "met"),
        ("unless the buyer has a receipt", "Does the buyer have a receipt?", "met"),
        ("if it is lost and nobody asks", "Is it true that it is lost and nobody asks?", "met"),
        ("excluding ordinary wear", "Is this about “ordinary wear”?", "met"),
        (
            "A guest who stays late",
            "Does this describe your case: “a guest who stays late”?",
            "met",
        ),
    ],
)
def test_a_condition_becomes_a_question(condition, question, state_after_yes):
    asked = follow_up(condition)
    assert (asked.text, asked.state("yes"), asked.state("unsure")) == (
        question,
        state_after_yes,
        "unknown",
    )


def test_an_exchange_becomes_a_fact():
    assert Exchange("Is the rent late", "yes").as_fact() == "Is the rent late? Yes."
    assert Exchange("Is the rent late?", "no").as_fact() == "Is the rent late? No."


@pytest.mark.parametrize(
    ("message", "statute", "expected"),
    [
        ("18 months ago", "within two years", ["18 months is less than two years."]),
        ("I'm 21", "under 20 years of age", ["Age 21 is more than age 20."]),
        ("a 16-year-old", "for ten years", []),
        ("1.5 million yen", "over 900,000 yen", ["1.5 million yen is more than 900,000 yen."]),
        ("1 year and 6 months", "one year", ["1 year and 6 months is more than one year."]),
        ("two hundred and ten days", "30 days", []),
        ("I was 2 hours late", "20 years of age", []),
        ("30 days", "one month", []),
        ("40 dollars", "50 yen", []),
        ("a 900 crown phone", "150 crowns or less", ["900 crown is more than 150 crowns."]),
        ("It was $900.", "500 dollars", ["$900 is more than 500 dollars."]),
        ("£1,200, I think", "£5,000", ["£1,200 is less than £5,000."]),
        ("€50", "EUR 20 or 90 pounds", ["€50 is more than EUR 20."]),
        ("he owes us $900", "$500", ["$900 is more than $500."]),
        ("900 EUR 3 days ago", "€500", ["900 EUR is more than €500."]),
        ("50€", "20 euros", ["50€ is more than 20 euros."]),
        ("$2m", "$900k or 5 metres", ["$2m is more than $900k."]),
        ("2k rupees", "Rs. 500", ["2k rupees is more than Rs. 500."]),
        ("two thousand pesos", "900 pesos", ["Two thousand pesos is more than 900 pesos."]),
        ("he owes me 2k", "400 crowns", ["2k is more than 400 crowns."]),
        ("he owes me 2k, and paid $5", "400 crowns", []),
        ("he owes me 2k dollars", "400 crowns", []),
        ("I paid for a 4k television", "400 crowns", []),
        ("US$900, HK$900, $900 CAD or $900 pesos", "$500", []),
        ("1.200 euros, €1 200 or €1,20", "500 euros", []),
        ("two thousand five hundred crowns", "900 crowns", []),
    ],
)
def test_quantities_are_compared_in_code(message, statute, expected):
    assert comparisons(message, statute) == expected
