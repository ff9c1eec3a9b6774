import gc
import os
import threading
import weakref
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import intake
from bot.dialogue import Dialogue
from bot.intake import Batch, Intake
from index import computed, shards, store, vectors
from index.answer import Query
from index.counsel import ask, search
from index.database import transaction
from index.law import Article, Law
from index.library import Library
from index.ngrams import NgramIndex, Scorer, postings_of
from index.readers import read_law
from index.store import Store, sample_law
from inference.encoder import Encoder
from inference.errors import LawbotError
from inference.follow_up import Exchange
from inference.models import Models
from tests.miniature import build_bundle
from tests.talking import HANDBOOK, HOUSING, Talker
from training.statutes import shared_folder

SAMPLE = replace(sample_law(), sample=False, date="2020-01-01", jurisdiction="Ruritania")
DEPOSIT = "Must the landlord return the deposit within 14 days?"
QUESTIONS = (DEPOSIT, "may the lender demand repayment", "is article 3 about an employee")


def ranking(laws, settings, home=None, bundle=None):
    library = Library(laws, Models(bundle or settings.bundle), home or settings.home)
    return [
        (hit.passage.key, round(hit.score, 3))
        for question in QUESTIONS
        for hit in search(library, question)
    ]


def index_files(settings):
    return set((settings.home / "indexes/en").iterdir())


@pytest.fixture
def indexed(monkeypatch):
    """The ids of the laws whose words get indexed from here on."""
    law_ids, build = [], shards.word_arrays

    def recording(laws, *rest):
        law_ids.extend(law.id for law, _ in laws)
        return build(laws, *rest)

    monkeypatch.setattr(shards, "word_arrays", recording)
    return law_ids


@pytest.fixture
def killed_add(settings, monkeypatch):
    """Adds laws as a large collection, and is killed after embedding the first of them."""
    monkeypatch.setattr(intake, "_AT_ONCE_CHARACTERS", 0)

    def add(*laws):
        embed = computed.Computed.vectors

        def once(self, passages):
            embed(self, passages)
            raise KeyboardInterrupt

        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
            patched.setattr(computed.Computed, "vectors", once)
            Intake(settings).keep(Batch(list(laws)))

    return add


@pytest.mark.parametrize("weighting", ["bm25", "tfidf"])
@given(st.lists(st.tuples(st.text("abcde", max_size=6), st.booleans(), st.booleans())))
def test_scores_do_not_depend_on_how_the_documents_are_parted(weighting, rows):
    used = [Counter(text) for text, _, in_use in rows if in_use]
    in_use = np.array([row[2] for row in rows], bool)
    positions = np.where(in_use, np.cumsum(in_use) - 1, -1)
    sides = [[i for i, row in enumerate(rows) if row[1] == side] for side in (False, True)]
    parts = [(postings_of(Counter(rows[i][0]) for i in own), positions[own]) for own in sides]
    query = {"a": 1, "c": 0.5, "z": 1}
    whole = NgramIndex(used, weighting).scores(query)
    assert np.allclose(Scorer(parts, len(used), weighting).scores(query), whole)
    assert list(whole > 0) == [bool(document["a"] or document["c"]) for document in used]


@pytest.mark.parametrize("share", [1, 0.3, 0.002, 0])
def test_the_codes_find_what_exact_search_does_whatever_the_filter(monkeypatch, share):
    monkeypatch.setattr(vectors, "APPROXIMATE_FROM", 1000)
    random = np.random.default_rng(0)
    every = random.normal(size=(3000, 32)).astype(np.float32)
    # The first 100 rows belong to a law that has gone.
    positions = np.append(np.full(100, -1), random.permutation(2900))
    parts = [
        vectors.Part(every[rows], vectors.codes_for(every[rows]), positions[rows])
        for rows in (slice(2500), slice(2500, None))
    ]
    assert [len(part.codes) > 0 for part in parts] == [True, False]
    index, allowed = vectors.Vectors(parts, 2900), random.random(2900) < share
    for query in every[:20]:
        exact = [i for i in positions[np.argsort(-every @ query)] if i >= 0 and allowed[i]]
        assert index.nearest(query, 100, allowed)[:10].tolist() == exact[:10]


def test_laws_added_one_by_one_rank_as_if_indexed_together(settings, tmp_path, monkeypatch):
    together = ranking([HANDBOOK, HOUSING, SAMPLE], settings, tmp_path / "together")
    without = ranking([HANDBOOK, SAMPLE], settings, tmp_path / "without")
    assert ranking([HANDBOOK, SAMPLE], settings, tmp_path / "together") == without
    monkeypatch.setattr(vectors, "APPROXIMATE_FROM", 20)
    for law in (SAMPLE, HOUSING, HANDBOOK):
        Intake(settings).keep(Batch([law]))
    assert len(index_files(settings)) == 3
    assert ranking(Store(settings.home).in_force(), settings) == together


def test_a_start_a_reload_and_a_small_add_index_only_what_is_new(settings, indexed):
    Intake(settings).keep(Batch([SAMPLE]))
    admin = Talker(Dialogue(settings.model_copy(update={"admins": "telegram:1"})))
    Intake(settings).keep(Batch([HOUSING]))
    assert "Added: Housing Code" in admin.say("/reload").text
    assert admin.say(DEPOSIT).outcome == "yes"
    assert indexed == ["sample", "housing"]


def test_many_small_adds_leave_few_files(settings):
    for number in range(8):
        Intake(settings).keep(Batch([replace(HANDBOOK, id=f"copy{number}")]))
    assert len(index_files(settings)) == 1


@pytest.mark.parametrize("damage", [lambda b: b[:-1] + b"?", lambda b: b[:99], lambda b: b""])
def test_a_damaged_index_is_made_again(settings, damage):
    before = ranking([HOUSING], settings)
    (path,) = index_files(settings)
    whole = path.read_bytes()
    path.unlink()
    path.write_bytes(damage(whole))
    assert ranking([HOUSING], settings) == before
    assert path.read_bytes() == whole


def test_another_encoder_or_text_never_meets_the_old_index(settings, tmp_path):
    other, before = build_bundle(tmp_path / "other", seed=1), ranking([HOUSING], settings)
    fresh = ranking([HOUSING], settings, tmp_path / "fresh", other)
    assert ranking([HOUSING], settings, bundle=other) == fresh != before
    amended = replace(HOUSING, articles=HOUSING.articles[2:])
    assert ranking([amended], settings) == ranking([amended], settings, tmp_path / "amended")


def test_a_law_with_nothing_in_force_finds_nothing_and_harms_nothing(settings):
    spent = Law("spent", "Spent Act", (Article("1", "Deleted"),), date="2020-01-01")
    for law in (HOUSING, spent):
        Intake(settings).keep(Batch([law]))
    assert ranking([spent], settings) == []
    assert ranking([spent, HOUSING], settings) == ranking([HOUSING], settings)


def test_a_half_added_collection_is_found_by_words_and_never_judged(settings, killed_add, indexed):
    Intake(settings).keep(Batch([HANDBOOK]))
    killed_add(HOUSING, SAMPLE)
    indexed.clear()
    library = Library(Store(settings.home).in_force(), Models(settings.bundle), settings.home)
    assert search(library, "the roof leaks")[0].passage.key[:2] == ("housing", "2")
    assert search(library, "zorblax") == []
    history = (Exchange("Did the tenant break the roof?", "no"),)
    for query in (
        Query(DEPOSIT),
        Query(DEPOSIT, given=("housing:3",)),
        Query("Must the landlord repair the roof?", history=history, interview=True),
        # The law that is still missing its vectors might have had the better rule.
        Query("Must the employer pay secret money?"),
    ):
        answer = ask(library, query)
        assert (answer.verdict, answer.lean, len(answer.evidence)) == ("unsure", None, 1)
    whole = Query("Must the employer pay secret money?", laws=("handbook",))
    assert ask(library, whole).verdict == "yes"
    assert indexed == []


def test_a_running_service_follows_an_add_that_is_killed_and_resumed(
    settings, killed_add, indexed, monkeypatch
):
    admin = Talker(Dialogue(settings.model_copy(update={"admins": "telegram:1"})))
    killed_add(HOUSING, HANDBOOK)
    admin.say("/reload")
    assert admin.say(DEPOSIT).outcome == "unsure"
    assert "within 14 days" in admin.last.text
    assert "still being indexed" in admin.last.text

    embedded, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda e, text: embedded.append(text) or encode(e, text))
    indexed.clear()
    Intake(settings).keep(Batch([HOUSING, HANDBOOK]))
    assert (len(embedded), indexed, len(index_files(settings))) == (5, [], 1)
    assert admin.say(DEPOSIT).outcome == "unsure"
    admin.say("/reload")
    assert admin.say(DEPOSIT).outcome == "yes"


def test_a_complete_jurisdiction_leads_and_a_half_added_one_holds_back_its_verdict(
    settings, killed_add
):
    Intake(settings).keep(Batch([replace(HOUSING, jurisdiction="Japan")]))
    killed_add(replace(HOUSING, id="a", title="Other Code", jurisdiction="Canada"))
    person = Talker(Dialogue(settings))
    assert "rules of both Japan and Canada" in person.say(DEPOSIT).text
    assert person.say(f"I live in Japan. {DEPOSIT}").outcome == "yes"


def test_a_large_add_leaves_held_laws_serving_and_is_checked_first(settings, killed_add, lawbot):
    Intake(settings).keep(Batch([HOUSING]))
    with pytest.raises(LawbotError, match="is a law of Ruritania"):
        elsewhere = replace(HOUSING, date="2025-01-01", jurisdiction="Japan")
        Intake(settings).keep(Batch([HANDBOOK, elsewhere]))
    assert Store(settings.home).texts() == [HOUSING]
    killed_add(replace(HOUSING, articles=HOUSING.articles[:2]), HANDBOOK)
    assert Store(settings.home).texts() == [replace(HANDBOOK, pending=True), HOUSING]
    assert "still being indexed" in lawbot("laws")


def test_an_older_store_opens_whole(tmp_path):
    with transaction(tmp_path / "laws.db", store._MIGRATIONS[:3]) as database:
        database.execute("INSERT INTO laws VALUES (1, 'a', '', 'A', '', 'en', 'statute', '')")
        database.execute("INSERT INTO articles VALUES (1, 0, '1', 'Pay.', '', '[]', 'Article', '')")
    assert Store(tmp_path).texts() == [Law("a", "A", (Article("1", "Pay."),))]


@pytest.mark.parametrize(
    ("pattern", "count"),
    [("japan-xml/322*", 124), ("japan-xml/334*", 266), ("text/jp-civil-code-2020-en.txt", 776)],
)
def test_laws_gives_the_publishers_count(lawbot, settings, civil_code, pattern, count):
    Store(settings.home).add([read_law(next((shared_folder() / "statutes").glob(pattern)))])
    assert [law["articles"] for law in lawbot("laws", "--json")] == [count]


@pytest.mark.parametrize("age", [1, 2])
def test_an_older_cache_keeps_its_values(settings, age):
    with transaction(settings.home / "computed.db", computed._MIGRATIONS[:age]) as database:
        database.execute("INSERT INTO computed VALUES ('model', 'hash', x'00')")
    assert computed.Computed(settings.home, Models(settings.bundle)).rows() == [
        ("model", "hash", b"\0")
    ]


def test_a_start_goes_through_the_passages_only_for_a_new_tagger(settings, tmp_path, monkeypatch):
    Intake(settings).keep(Batch([HOUSING]))
    looked_up, spans = [], computed.Computed.spans
    monkeypatch.setattr(
        computed.Computed, "spans", lambda own, found: looked_up.extend(found) or spans(own, found)
    )
    Dialogue(settings)
    assert looked_up == []
    other = build_bundle(tmp_path / "other", words={"roles.1": {"tenant": "bearer"}})
    Dialogue(settings.model_copy(update={"models": other}))
    assert len(looked_up) == 5


def test_two_articles_with_one_number_keep_their_own_text_and_spans(settings):
    twice = (Article("1", "If the roof leaks, the landlord must pay."), Article("1", "Pay."))
    library = Library([Law("x", "X", twice)], Models(settings.bundle), settings.home)
    passage = search(library, "the roof leaks")[0].passage
    assert passage.article is twice[0]
    assert library.spans(passage)[0].words(passage.text) == "If the roof leaks"


def test_workers_side_by_side_store_what_one_would(settings, tmp_path, monkeypatch):
    models = Models(settings.bundle)
    alone = Library([SAMPLE], models, tmp_path / "alone")
    alone.compute()
    alone.find_relations()

    monkeypatch.setenv("LAWBOT_THREADS", "3")
    monkeypatch.setattr(computed, "_SAVED_EVERY", 7)
    # Only three workers at once get past this.
    together, workers, encode = threading.Barrier(3, timeout=60), set(), Encoder.encode

    def waiting(encoder, text):
        if threading.get_ident() not in workers:
            workers.add(threading.get_ident())
            together.wait()
        return encode(encoder, text)

    monkeypatch.setattr(Encoder, "encode", waiting)
    Intake(settings).keep(Batch([SAMPLE]))
    homes = settings.home, tmp_path / "alone"
    stored, wanted = (sorted(computed.Computed(home, models).rows()) for home in homes)
    assert (stored, len(workers), os.environ["LAWBOT_THREADS"]) == (wanted, 3, "3")


def test_a_workers_failure_ends_the_add_and_stores_no_law(settings, monkeypatch):
    def failing(encoder, text):
        raise LawbotError("Out of order.")

    monkeypatch.setattr(Encoder, "encode", failing)
    with pytest.raises(LawbotError, match="Out of order"):
        Intake(settings).keep(Batch([SAMPLE]))
    assert Store(settings.home).texts("sample") == []


def test_a_text_that_is_asked_for_again_gets_its_own_vector(settings):
    encoder = Models(settings.bundle).encoder
    first = encoder.encode(DEPOSIT)
    wanted, first[:] = first.tolist(), 0
    assert encoder.encode(DEPOSIT).tolist() == wanted


def test_a_reload_frees_the_old_models_without_waiting_for_a_collection(settings):
    Intake(settings).keep(Batch([HOUSING, replace(HOUSING, date="2001-01-01")]))
    dialogue = Dialogue(settings.model_copy(update={"admins": "telegram:1"}))
    admin, models = Talker(dialogue), dialogue.edition.library.models
    old = [weakref.ref(one) for one in (models.encoder, models.tagger, models.reader)]
    del models
    gc.disable()
    try:
        for message in (DEPOSIT, "/article 99", "/asof 2002-01-01", DEPOSIT, "/verdicts on"):
            admin.say(message)
        assert admin.say("/reload").text.startswith("Reloaded")
        assert [one() for one in old] == [None] * 3
    finally:
        gc.enable()
