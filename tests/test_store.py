import sqlite3
from dataclasses import replace

import pytest

from index.answer import Query
from index.counsel import ask, search
from index.law import Article, Law
from index.library import Library
from index.passage import passages_in_force
from index.store import Store
from inference.errors import LawbotError
from inference.models import ASKED, Models
from tests.miniature import build_bundle
from tests.talking import HANDBOOK, HOUSING
from training.bundles import update_manifest, write_json


def test_the_sample_stands_in_only_while_no_law_is_added(tmp_path):
    store = Store(tmp_path)
    assert [law.sample for law in store.in_force()] == [True]
    store.add([HOUSING])
    assert store.in_force() == [HOUSING]
    store.remove("housing")
    assert [law.sample for law in store.in_force()] == [True]


def test_an_interrupted_add_leaves_the_store_as_it_was(tmp_path):
    def interrupted():
        yield replace(HOUSING, title="Changed")
        yield HANDBOOK
        raise KeyboardInterrupt

    store = Store(tmp_path)
    store.add([HOUSING])
    with pytest.raises(KeyboardInterrupt):
        store.add(interrupted())
    assert store.texts() == [HOUSING]


def test_every_dated_text_is_kept_and_todays_is_used(tmp_path):
    store = Store(tmp_path)
    store.add(
        replace(HOUSING, date=date) for date in ("", "2024-01-01", "2999-01-01", "2010-01-01")
    )
    assert [law.date for law in store.texts()] == ["2010-01-01", "2024-01-01", "2999-01-01"]
    assert store.in_force() == [HOUSING]
    with pytest.raises(LawbotError, match="--date"):
        store.add([replace(HOUSING, date="")])


def test_a_store_from_a_newer_lawbot_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "laws.db").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(LawbotError, match="newer lawbot"):
        Store(tmp_path).texts()


def test_vectors_are_rebuilt_only_for_new_text_or_a_new_encoder(settings, tmp_path):
    def cached_after(law, bundle):
        Library([law], Models(bundle), settings.home).compute()
        with sqlite3.connect(settings.home / "computed.db") as database:
            return database.execute("SELECT count(*) FROM computed").fetchone()[0]

    assert cached_after(HOUSING, settings.bundle) == 10
    amended = replace(HOUSING, articles=(*HOUSING.articles, Article("7", "Rent is due.")))
    assert cached_after(amended, settings.bundle) == 12
    assert cached_after(amended, build_bundle(tmp_path / "other", seed=1)) == 18


@pytest.mark.parametrize("long_part", ["law", "facts", "one sentence"])
def test_what_could_not_be_read_whole_gets_no_flat_verdict(settings, long_part):
    rule, question = "The owner must repair the fence.", "Must the owner repair the fence?"

    def verdict(text, message):
        library = Library(
            [Law("x", "X", (Article("1", text),))], Models(settings.bundle), settings.home
        )
        answer = ask(library, Query(message, given=("1",)))
        assert answer.evidence[0].passage.text == text
        return answer.verdict

    assert verdict(rule, question) == "yes"
    text = {"law": rule + " The rent is due." * 200, "one sentence": "The " + "old " * 900 + rule}
    facts = "It is old. " * 300 * (long_part == "facts")
    assert verdict(text.get(long_part, rule), facts + question) == "unsure"


def test_a_quotation_brings_the_provision_that_changes_it(settings):
    change = (
        'For injuries, "three years" in the preceding Article is deemed to be replaced with five.'
    )
    law = Law(
        "x", "X", (Article("1", "A claim for damage ends after three years."), Article("2", change))
    )
    answer = ask(
        Library([law], Models(settings.bundle), settings.home),
        Query("When does a claim for damage end?"),
    )
    assert answer.quote == law.articles[0].text
    assert [(e.passage.article.number, e.changes_rule) for e in answer.evidence] == [
        ("1", False),
        ("2", True),
    ]


def test_a_law_in_another_language_is_found_but_not_judged(settings):
    law = Law("bgb", "BGB", (Article("1", "Der Mieter zahlt die Miete."),), language="de")
    answer = ask(
        Library([law], Models(settings.bundle), settings.home), Query("Must the Mieter pay?")
    )
    assert (answer.verdict, answer.lean, answer.evidence[0].spans) == ("unsure", None, ())


def test_earlier_questions_reorder_a_law_but_take_nothing_from_another(settings, tmp_path):
    folder = build_bundle(tmp_path / "bundle")
    words = {
        p.fingerprint: {"zorblax" if p.article.number == "6" else "x": 5}
        for p in passages_in_force(HOUSING)
    }
    write_json(folder, ASKED, words)
    update_manifest(
        folder, fusion={"question": {"words": 9}, "question, familiar law": {"asked": 90}}
    )
    library = Library([HOUSING, HANDBOOK], Models(folder), settings.home)
    assert search(library, "zorblax?")[0].passage.key[:2] == ("housing", "6")
    assert (
        search(library, "zorblax: employee dismissed, employer to pay secret money?")[0].passage.law
        is HANDBOOK
    )
