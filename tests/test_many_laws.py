from dataclasses import replace

import pytest

from bot.cues import jurisdictions_meant
from bot.dialogue import Dialogue
from bot.terminal import PERSON
from index.law import Article, Law
from index.store import Store
from tests.talking import HOUSING, Talker

ROOF = "Must the landlord repair the roof?"
JAPAN = replace(HOUSING, jurisdiction="Japan")
CANADA = Law(
    "homes",
    "Homes Act",
    (
        Article("1", "If the roof leaks, the landlord must repair the roof in a week."),
        Article("2", "An owner may sell a boat."),
    ),
    "Canada",
    "2020-01-01",
)
GUIDE = Law(
    "guide",
    "Tenants' Guide",
    (
        Article("Roofs", "We repair a roof on the day that it is reported.", unit=""),
        Article("Parking", "A visitor may park a bicycle in the yard.", unit=""),
    ),
    date="2024-05-01",
    kind="policy",
)
GERMAN = Law(
    "mietg",
    "Mietgesetz",
    (
        Article("1", "Wer eine Wohnung mietet, zahlt den Zins im Voraus.", unit="§"),
        Article("2", "Die Kündigung einer Wohnung ist schriftlich zu erklären.", unit="§"),
    ),
    "Germany",
    "2020-01-01",
    "de",
)
JAPANESE = Law(
    "chintai",
    "賃貸法",
    (Article("1", "借主は毎月家賃を払う。"), Article("2", "貸主は退去の後に敷金を返す。")),
    "Japan",
    "2020-01-01",
    "ja",
)


@pytest.fixture
def holding(settings):
    def talker(*laws):
        Store(settings.home).add(laws)
        return Talker(Dialogue(settings))

    return talker


def asked(person, text, **row):
    return person.dialogue.ask_json({"text": text, **row}, PERSON)


def laws_of(evidence):
    return {each["law"] for each in evidence}


def test_rules_of_two_countries_get_no_verdict_until_the_person_says_where(holding):
    person = holding(JAPAN, CANADA)
    answer = asked(person, ROOF)
    assert answer["verdict"] == "unsure"
    assert [len(laws_of(answer[part])) for part in ("evidence", "also")] == [1, 1]
    text = person.say(ROOF).text
    for words in ("Tell me where you are", "Housing Code (Japan,", "Homes Act (Canada,"):
        assert words in text
    reply = person.say("I am in Toronto")
    assert (reply.outcome, "Japan" in reply.text) == ("yes", False)
    assert "14 days" not in person.say("Must my landlord return the deposit?").text


def test_a_rule_that_only_one_country_has_is_answered(holding):
    answer = asked(holding(JAPAN, CANADA), "May an owner sell a boat?")
    assert (answer["verdict"], laws_of(answer["evidence"]), answer["also"]) == (
        "yes",
        {"homes"},
        [],
    )


def test_articles_given_from_two_countries_are_not_mixed_silently(holding):
    answer = asked(holding(JAPAN, CANADA), ROOF, given=["homes:1", "housing:2"])
    assert answer["verdict"] == "unsure"
    assert "rules of both" in answer["warnings"][0]


@pytest.mark.parametrize(
    ("message", "meant"),
    [
        ("my flat in Berlin", {"Germany", "European Union", ""}),
        ("I live in Ontario", {"Ontario", "Canada", ""}),
        ("I live in ruritania", {"Ruritania", ""}),
        ("I live in Brazil", None),
    ],
)
def test_the_place_named_chooses_the_jurisdictions(message, meant):
    held = {"Germany", "France", "European Union", "Ontario", "Quebec", "Canada", "Ruritania", ""}
    assert jurisdictions_meant(message, held) == (meant or held)


def test_statute_and_policy_are_both_shown_and_labelled(holding):
    person = holding(HOUSING, GUIDE)
    for question in (ROOF, "Is a roof repaired on the day that it is reported?"):
        answer = asked(person, question)
        assert [answer[part][0]["kind"] for part in ("evidence", "also")] == ["statute", "policy"]
    text = person.say(ROOF).text
    assert text.startswith("Yes.")
    assert "A policy, which is not law, may also speak to this.\nRoofs\n" in text
    assert "Tenants' Guide (policy, not law, text of 2024-05-01)\nWe repair" in text


def test_a_policy_alone_is_quoted_as_a_policy_with_no_verdict_from_reading_alone(holding):
    reply = holding(HOUSING, GUIDE).say("May a visitor park a bicycle? I live in London.")
    assert reply.outcome == "unsure"
    assert "(policy, not law, text of 2024-05-01)\nA visitor may park" in reply.text
    assert "Article" not in reply.text


def test_an_interview_stays_with_its_law(holding):
    person = holding(HOUSING, GUIDE, CANADA)
    first = person.say("If a fence falls, must the neighbour perhaps share the cost?")
    assert first.outcome == "depends"
    reply = person.press("Yes")
    assert "Article 6" in reply.text
    assert "may also speak" not in reply.text


def test_a_blocked_or_limited_policy_is_not_shown_beside_the_law(holding, settings):
    Store(settings.home).add([HOUSING, GUIDE])
    for limit in ('blocked = ["guide:Roofs"]', '[access]\nguide = ["telegram:7"]'):
        (settings.home / "operator.toml").write_text(limit)
        assert "reported" not in holding().say(ROOF).text


UNREAD_GERMAN = "is in German, which I can't read"


@pytest.mark.parametrize(
    ("message", "law", "caution"),
    [
        ("Müssen Kündigungen bei meiner Wohnung schriftlich sein?", "mietg", UNREAD_GERMAN),
        ("Kündigungen", "mietg", UNREAD_GERMAN),
        ("What is a Kündigung?", "mietg", UNREAD_GERMAN),
        ("敷金はいつ戻りますか", "chintai", "日本語の法令のため、内容を読み取れません"),
    ],
)
def test_another_language_is_searched_by_its_words_and_not_judged(holding, message, law, caution):
    person = holding(HOUSING, GERMAN, JAPANESE)
    answer = asked(person, message)
    (evidence,) = answer["evidence"]
    assert (evidence["law"], evidence["article"], evidence["spans"]) == (law, "2", [])
    assert (answer["verdict"], answer["lean"], answer["conditions"]) == ("unsure", None, [])
    assert caution in person.say(message).text
    assert person.say(f"/search {message}").blocks[2].text == evidence["text"]
    assert asked(person, ROOF)["verdict"] == "yes"


def test_a_question_in_another_language_gets_nothing_from_an_english_law(holding):
    person, question = holding(HOUSING, GERMAN), "Muss der Vermieter mein Dach reparieren?"
    assert asked(person, question, given=["housing:2"])["evidence"] == []
    assert laws_of(asked(person, question, given=["mietg:1"])["evidence"]) == {"mietg"}


def test_an_english_question_to_a_german_law_is_told_why_nothing_is_found(holding):
    person = holding(GERMAN)
    for message in (ROOF, "/search roof"):
        assert "Mietgesetz is in German" in person.say(message).text
        assert "Wohnung" not in person.last.text


def test_an_article_lists_what_cites_it_but_not_from_a_limited_law(holding, settings):
    citing = (Article("7", "Section 1 of the Homes Act applies to boats.", unit="Section"),)
    sections = tuple(replace(article, unit="Section") for article in CANADA.articles)
    boats = replace(CANADA, id="boats", title="Boats Act", articles=citing)
    person = holding(replace(CANADA, articles=sections), boats)
    cited_by = "Referred to by: Section 7 of Boats Act (Canada, text of 2020-01-01)"
    assert cited_by in person.say("/article homes:1").text
    (settings.home / "operator.toml").write_text('[access]\nboats = ["telegram:7"]')
    assert "Boats" not in holding().say("/article homes:1").text


def test_an_answer_follows_a_reference_into_another_law_unless_that_is_limited(holding, settings):
    rule = "Article 1 of the Homes Act applies mutatis mutandis to a houseboat mooring."
    boats = replace(CANADA, id="boats", title="Boats Act", articles=(Article("7", rule),))
    question = "What applies to a houseboat mooring?"
    text = holding(CANADA, boats).say(question).text
    assert "Article 1 of Homes Act (Canada, text of 2020-01-01)" in text
    (settings.home / "operator.toml").write_text('[access]\nhomes = ["telegram:7"]')
    assert "roof" not in holding().say(question).text


def test_the_summary_says_what_was_read_and_skipped(lawbot, tmp_path):
    (folder := tmp_path / "laws").mkdir()
    (folder / "guide.md").write_text("# Guide\n## Leave\nStaff get 25 days.\n## Pay\nMonthly.\n")
    (folder / "scan.png").write_bytes(b"\x89PNG\xff")
    assert lawbot("add", "laws", "--kind", "policy").splitlines() == [
        "Added guide: Guide (policy, not law, undated text), 2 sections",
        "  It has no date. Set it: lawbot set guide --date YYYY-MM-DD",
        "Read 1, skipped 1.",
    ]
