from dataclasses import replace

import pytest

from bot.dialogue import Dialogue
from bot.intake import Batch, Intake
from index.computed import Computed
from index.law import Article
from index.relations import Extractor
from index.store import Store
from inference.models import Models
from tests.miniature import build_bundle
from tests.talking import HANDBOOK
from tests.test_relations import LEASES, WORDS


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return build_bundle(tmp_path_factory.mktemp("bundle"), words=WORDS)


def found_in(law, settings, bundle=None):
    return Extractor(settings.home, Models(bundle or settings.bundle)).of(law)


def test_a_party_or_a_term_is_looked_up_without_going_through_the_passages(settings, monkeypatch):
    Intake(settings).keep(Batch([LEASES]))
    monkeypatch.delattr(Computed, "tagged")
    extracted = found_in(LEASES, settings)
    named = extracted.naming(["guest", "lessor", "employer", "zorblax"])
    assert [relation.passage.article.number for relation in named] == ["2", "6"]
    assert [extracted.times_named(name) for name in ("lessee", "guest", "roof")] == [4, 1, 0]
    assert [one.spelling for one in extracted.defining(["dwelling", "roof"])] == ["dwelling"]


def test_another_text_or_tagger_never_meets_the_old_relations(settings, tmp_path):
    assert found_in(LEASES, settings).times_named("lessor") == 1
    amended = replace(LEASES, articles=(Article("1", "Deleted"), *LEASES.articles[2:]))
    assert set(found_in(amended, settings).norms_borne) == {"lessee", "employer"}
    other = build_bundle(tmp_path / "other", words=WORDS | {"roles.2": {"roof": "party"}})
    assert found_in(LEASES, settings, other).times_named("roof") == 1


def test_the_words_of_a_removed_law_leave_the_cache_at_the_next_start(settings):
    Intake(settings).keep(Batch([LEASES, HANDBOOK]))
    assert b"dwelling" in (settings.home / "computed.db").read_bytes()
    Store(settings.home).remove(LEASES.id)
    Dialogue(settings)
    assert b"dwelling" not in (settings.home / "computed.db").read_bytes()
