import re
import shutil
from dataclasses import replace

import pytest

from bot.dialogue import Dialogue
from index.law import Article
from index.store import Store
from tests.miniature import build_bundle
from tests.talking import HANDBOOK, HOUSING, Talker

ROOF = "Must the landlord repair the roof?"


@pytest.fixture
def admin(settings, bundle):
    Store(settings.home).add([HOUSING])
    shutil.copytree(bundle, settings.home / "models")
    return Talker(
        Dialogue(settings.model_copy(update={"admins": "telegram:9", "models": None})), "9"
    )


def test_only_a_listed_admin_with_a_fresh_message_may_reload(admin, dialogue):
    assert "Only an admin" in Talker(dialogue, "9").say("/reload").text
    assert "Only an admin" in Talker(admin.dialogue, "1").say("/reload").text
    assert "edited" in admin.say("/reload", edited=True).text
    assert admin.say("/reload").text == "Reloaded.\nNothing has changed."
    admin.person = replace(admin.person, anonymous=True)
    assert "Only an admin" in admin.say("/reload").text


def test_reload_picks_up_models_and_laws_and_says_what_changed(admin, settings):
    build_bundle(settings.home / "models", seed=1)
    Store(settings.home).add([HANDBOOK])
    report = admin.say("/reload").text
    assert re.search(r"Models: \w+ → \w+\nAdded: Staff Handbook", report)
    assert "secret money" in admin.say("/article 77").text


@pytest.mark.parametrize("name", ["reader.onnx", "encoder.safetensors", "manifest.json"])
def test_a_broken_bundle_leaves_the_old_one_answering(admin, settings, name):
    (settings.home / "models" / name).write_bytes(b"broken")
    report = admin.say("/reload").text
    assert report.startswith("Not reloaded")
    assert name in report
    assert admin.say(ROOF).outcome == "yes"


@pytest.mark.parametrize(
    ("expectation", "report"),
    [
        ('verdicts = ["no"]', "Not reloaded"),
        ('article = "3"', "Not reloaded"),
        ('article = "2"', "Reloaded"),
    ],
)
def test_reload_runs_the_saved_questions(admin, settings, expectation, report):
    (settings.home / "operator.toml").write_text(f'[[checks]]\nquestion = "{ROOF}"\n{expectation}')
    assert admin.say("/reload").text.startswith(report)


def test_a_block_holds_at_once_and_after_a_restart(admin, settings):
    admin.say("/block art 2")
    for dialogue in (admin.dialogue, Dialogue(settings)):
        reply = Talker(dialogue).say(ROOF)
        assert "withdrawn" in reply.text
        assert "roof leaks" not in reply.text
    assert "# Who runs this bot" in (settings.home / "operator.toml").read_text()
    admin.say("/unblock 2")
    assert admin.say(ROOF).outcome == "yes"


def test_a_block_closes_the_pages_that_were_written_before_it(admin, settings):
    text = "The landlord must sweep the yard. " * 200
    Store(settings.home).add([replace(HANDBOOK, articles=(Article("77", text),))])
    admin.say("/reload")
    admin.say("/block housing:3")
    first = admin.say("/article 77")
    assert "sweep" in admin.press("More", first).text
    admin.say("/block 77")
    assert admin.press("More", first).text.endswith("Please ask again.")


def test_an_earlier_button_does_not_list_a_blocked_article(admin):
    first = admin.say(ROOF)
    assert "14 days" in admin.press("Other articles", first).text
    admin.say("/block 3")
    assert "14 days" not in admin.press("Other articles", first).text


def test_verdicts_can_be_turned_off(admin):
    admin.say("/verdicts off")
    reply = admin.say(ROOF)
    assert reply.outcome == "unsure"
    assert "roof leaks" in reply.text
    assert "Verdicts: off" in admin.say("/status").text


def test_a_pinned_answer_is_labelled_as_the_operators(admin):
    admin.say(f'/pin {ROOF} => Ask "us" first.')
    admin.say("/pin Is the door open? => Always.")
    admin.say("/verdicts on")
    reply = admin.say(ROOF.lower())
    assert reply.text.startswith("An answer from the operator, not from the statute")
    assert 'Ask "us" first.' in reply.text
    assert "operator, not" not in admin.say("Must the landlord not repair the roof?").text
    admin.say(f"/unpin {ROOF}")
    assert admin.say(ROOF).outcome == "yes"


def test_a_replys_id_leads_to_its_versions_but_not_its_question(admin):
    reply_id = Talker(admin.dialogue).say(ROOF).text.split()[-1]
    report = admin.say(f"/trace {reply_id}").text
    assert (
        "yes, citing housing:2 (2024-01-01). Models "
        f"{admin.dialogue.edition.library.models.bundle.version}" in report
    )
    assert "roof" not in report
