import time
from dataclasses import replace
from pathlib import Path

import pytest

from bot.conversations import Conversations
from bot.dialogue import MAX_MESSAGE, Dialogue
from bot.dialogue.context import typed_response
from bot.incoming import Person
from index.law import Article, Law
from index.store import Store
from tests.talking import HANDBOOK, HOUSING, Talker, marked_words

ROOF = "Must the landlord repair the roof?"
PERHAPS = "Must the landlord perhaps repair the roof?"


def test_a_verdict_comes_first_with_its_cited_and_marked_evidence(housing):
    reply = Talker(housing).say(ROOF)
    assert reply.text.startswith(
        f"Yes. To your question “{ROOF}”\nUnder Article 2, “the landlord must"
    )
    assert "Housing Code (Ruritania, text of 2024-01-01)" in reply.text
    assert "If the roof leaks" in marked_words(reply, "underline")
    assert "the landlord must repair the roof" in marked_words(reply, "bold")
    assert marked_words(reply, "italic") == ["provided"]
    assert "I assumed: If the roof leaks" in reply.text
    assert "not legal advice" in reply.blocks[-1].text


def test_a_checklist_that_would_contradict_the_verdict_is_not_shown(housing):
    reply = Talker(housing).say("Must the landlord never repair the roof?")
    assert reply.outcome == "no"
    assert "assumed" not in reply.text
    assert "✓" not in reply.text


def test_below_the_threshold_the_rule_is_shown_with_a_referral_and_an_interview(housing):
    person = Talker(housing)
    reply = person.say("Must the landlord repair the puzzling roof?")
    assert reply.outcome == "unsure"
    assert "To talk to a person" in reply.text
    assert "Is it true that the roof leaks?" in person.press("Check my case").text


@pytest.mark.parametrize(
    ("answers", "ending"),
    [
        (["Yes", "No"], "Under Article 2, “the landlord must repair"),
        (["Yes", "Yes"], "an exception to this rule applies"),
        (["No"], "this rule's conditions are not met"),
        (["Not sure", "No"], "It depends on what is still marked"),
    ],
)
def test_the_interview_ends_by_logic_and_asks_no_more_than_it_needs(housing, answers, ending):
    person = Talker(housing)
    assert person.say(PERHAPS).outcome == "depends"
    for answer in answers:
        reply = person.say(answer.lower())
    assert ending in reply.text
    assert "Not sure" not in [button.label for row in reply.buttons for button in row]


def test_back_returns_to_the_question_before(housing):
    person = Talker(housing)
    first = person.say(PERHAPS).blocks[-2].text
    assert person.press("Yes").blocks[-2].text != first
    assert person.press("Back").blocks[-2].text == first


def test_a_message_handled_twice_does_not_answer_the_next_question(housing):
    person = Talker(housing)
    person.say(PERHAPS)
    incoming = person.incoming("yes")
    assert housing.respond(incoming) == housing.respond(incoming)


def test_a_condition_of_judgment_never_gives_a_flat_verdict(housing):
    person = Talker(housing)
    assert person.say("May the tenant keep an animal?").outcome == "depends"
    reply = person.press("Yes")
    assert reply.outcome == "depends"
    assert "if a court would agree about “compelling”" in reply.text


def test_an_open_question_gets_a_quotation_with_the_answer_marked(housing):
    reply = Talker(housing).say("When must the landlord return the deposit?")
    assert reply.outcome == "quote"
    assert marked_words(reply, "bold") == ["days"]


def test_a_story_without_a_question_is_never_called_right_or_wrong(housing):
    assert Talker(housing).say("My landlord did not repair the roof.").outcome == "unsure"


def test_an_uncovered_question_names_the_laws_and_quotes_nothing(housing):
    reply = Talker(housing).say("Can I get a divorce?")
    assert reply.outcome == "not_covered"
    assert "Other law may. I answer from: Housing Code" in reply.text
    assert all(block.tone != "quote" for block in reply.blocks)


def test_every_reply_from_the_sample_says_that_it_is_not_law(dialogue):
    person = Talker(dialogue)
    for message in (
        "Must a minor repay a loan?",
        "/explain",
        "/article 61",
        "/search rent",
        "/laws",
    ):
        assert "sample text, not law anywhere" in person.say(message).text


def test_a_repealed_article_is_shown_but_never_found(housing):
    person = Talker(housing)
    assert "not in force" in person.say("/article 4").text
    assert "not in force" in person.say("/explain art 4").text
    assert "Article 4" not in person.say("/search deleted").text


def test_explain_lays_out_the_last_answer_a_citation_or_a_sentence(housing):
    person = Talker(housing)
    assert "Ask a question first" in person.say("/explain").text
    person.say(ROOF)
    assert (
        "THEN the landlord must repair the roof\nUNLESS the tenant broke"
        in person.say("/explain").text
    )
    assert "   OR a gate falls" in person.say("/explain Article 6").text
    pasted = person.say("/explain 😀, if rent is late,\nthe landlord may end the lease.")
    assert marked_words(pasted, "underline")[-1] == "if rent is late"


@pytest.mark.parametrize(
    "follow_up", ["and if he lied about it?", "and for minors?", "must he do it now?", "from when"]
)
def test_a_short_follow_up_is_read_with_the_earlier_question(housing, follow_up):
    person = Talker(housing)
    person.say(f"The roof leaks. {ROOF}")
    reply = person.say(follow_up)
    assert "Article 2" in reply.text
    assert "earlier message" in reply.text


def test_a_new_subject_is_not_a_follow_up(housing):
    person = Talker(housing)
    person.say(ROOF)
    assert "earlier message" not in person.say("When must my landlord return the deposit?").text


@pytest.mark.parametrize(
    ("message", "extra", "expected"),
    [
        ("hello!", {}, "Tell me what happened"),
        ("👍", {}, "You're welcome"),
        (f"/ask {ROOF}", {}, "Article 2"),
        ("/status", {}, "Your id is telegram:1"),
        ("thank you very much sir", {}, "You're welcome"),
        ("get me a real person", {}, "I am a program"),
        ("xyzzy", {}, "I may have missed it"),
        ("ok thanks", {}, "You're welcome"),
        ("can i talk to a person", {}, "I am a program"),
        ("I am scared, I need to talk to someone", {}, "get help now"),
        ("scared, thanks", {}, "get help now"),
        ("😭", {}, "Tell me what happened"),
        ("Is this valid?", {"attachment": True}, "can't read pictures"),
        ("/frobnicate", {}, "I don't know /frobnicate"),
        ("x" * (MAX_MESSAGE + 1), {}, "I read up to 10,000"),
        ("bad \ud83d text", {}, "not valid Unicode"),
        ("explain 2", {"mentioned": True}, "THEN"),
        ("explain whether the landlord must repair the roof?", {"mentioned": True}, "Reply"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_other_messages_get_a_sensible_reply(housing, message, extra, expected):
    assert expected in Talker(housing).say(message, **extra).text


def test_use_limits_a_chat_to_one_law(settings):
    Store(settings.home).add([HOUSING, HANDBOOK])
    person = Talker(Dialogue(settings))
    person.say("/use handbook")
    assert "Repairs" not in person.say("/search roof").text
    assert "Repairs" in person.say("/article housing:2").text
    person.say("/use all")
    assert "Repairs" in person.say("/search roof").text


def test_a_long_section_arrives_whole_in_pages_cut_between_items(settings):
    items = [
        f"({i}) The owner of land number {i} must keep the fence in good repair."
        for i in range(1, 100)
    ]
    Store(settings.home).add([Law("long", "Long Act", (Article("1", "\n".join(items)),))])
    person = Talker(Dialogue(settings))
    pages = [person.say("/article 1")]
    while pages[-1].buttons:
        pages.append(person.press("More"))
    assert len(pages) > 2
    assert [block.text for page in pages for block in page.blocks if block.tone == "quote"] == items


def test_nobody_else_can_use_a_button_or_explain_a_question(housing):
    asker, other = (Talker(housing, user, chat="group", private=False) for user in "12")
    reply = asker.say(PERHAPS)
    assert "someone else's" in other.press("Yes", reply).text
    assert "Ask a question first" in other.say("/explain").text


def test_a_private_question_never_comes_back_in_public(housing):
    person = Talker(housing, chat="channel")
    person.say(ROOF, private=True)
    assert "Ask a question first" in person.say("/explain", private=False).text


def test_forget_leaves_no_trace_in_any_file(housing, settings):
    person = Talker(housing)
    reply = person.say("Must the landlord Zebediah repair the roof?")
    assert b"Zebediah" in (settings.home / "conversations.db").read_bytes()
    person.say("/forget")
    files = filter(Path.is_file, settings.home.rglob("*"))
    assert not any(b"Zebediah" in path.read_bytes() for path in files)
    assert "expired" in person.press("Explain", reply).text


def test_conversations_expire(housing, settings, monkeypatch):
    person = Talker(housing)
    person.say("Must the landlord Zebediah repair the roof?")
    later = time.time() + 31 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert "Ask a question first" in person.say("/explain").text
    housing.expire()
    assert b"Zebediah" not in (settings.home / "conversations.db").read_bytes()


def test_feedback_holds_a_question_only_with_consent_and_no_identifier(housing, settings):
    person, conversations = Talker(housing, "4242"), Conversations(settings.home, 30)
    person.say(ROOF)
    person.press("👎")
    (row,) = conversations.feedback()
    assert (row["rating"], row["articles"], row["text"]) == ("down", ["housing:2"], None)
    person.press("Share")
    (row,) = conversations.feedback()
    assert row["text"] == ROOF
    assert set(row) == {"rating", "verdict", "articles", "models", "text"}


def test_a_button_refuses_once_its_law_has_changed(housing, settings):
    person = Talker(housing)
    reply = person.say(PERHAPS)
    Store(settings.home).add([replace(HOUSING, date="2025-06-01")])
    Talker(housing, "9").say("/reload")
    assert "has changed" in person.press("Yes", reply).text


def test_hints_on_slack_name_commands_that_slack_delivers(housing):
    person = Talker(housing)
    person.person = Person("slack", "U2", "T1")
    text = person.say("/help").text
    assert "/lawbot article:" in text
    assert "\n/explain:" in text
    assert "/lawbot forget deletes" in text


@pytest.mark.parametrize(
    "question",
    [
        "Must the landlord repair the roof or must I repair the roof?",
        "Is the deposit returned by the landlord or the tenant?",
        "Is my allergy a compelling reason to keep an animal?",
    ],
)
def test_a_question_that_a_bare_yes_would_not_answer_gets_none(housing, question):
    assert Talker(housing).say(question).outcome in ("unsure", "depends")


@pytest.mark.parametrize(
    "message",
    ["If rent is late can the landlord keep the deposit?", "and who must return the deposit"],
)
def test_a_new_question_is_not_swallowed_by_the_old_one(housing, message):
    person = Talker(housing)
    person.say(ROOF)
    assert ROOF not in person.say(message).text


@pytest.mark.parametrize(
    ("typed", "response"),
    [
        ("Yes, it rained for days", "yes"),
        ("not really", "no"),
        ("No, I don't know", "unsure"),
        ("no, I did", None),
        ("He did. No wait, he didn't", None),
        ("No, different question. My fence fell, must he share the cost", None),
    ],
)
def test_typed_answers(typed, response):
    assert typed_response(typed) == response


def test_a_hedged_answer_is_asked_again(housing):
    person = Talker(housing)
    person.say(PERHAPS)
    assert "Is it true that the roof leaks?" in person.say("yes but only a little").text
    assert "✓ If the roof leaks" in person.say("yes").text


def test_a_story_that_names_a_section_is_not_a_citation(housing):
    assert "no law called" not in Talker(housing).say("Landlord gave me section 21 notice").text


def test_a_private_choice_of_law_is_not_the_channels(settings):
    Store(settings.home).add([HOUSING, HANDBOOK])
    dialogue = Dialogue(settings)
    Talker(dialogue, "1", chat="channel").say("/use handbook")
    assert Talker(dialogue, "2", chat="channel", private=False).say(ROOF).outcome == "yes"


def test_a_doubt_is_not_given_a_yes_of_its_own(housing):
    person = Talker(housing)
    headline = person.say(ROOF).text.partition("\n")[0]
    assert person.say("really?").text.startswith(headline)
