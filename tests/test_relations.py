import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.dialogue import Dialogue
from bot.reply import MAX_BUTTONS, MAX_REPLY_UTF16, utf16_length
from index.law import Article, Law
from index.passage import passages_of
from index.relations import Extractor
from index.relations.definitions import terms_in
from index.relations.items import multiplied
from index.relations.names import is_kind_of, names_in
from index.store import Store
from inference.models import Models
from inference.roles import norms_in
from tests.miniature import build_bundle
from tests.talking import HOUSING, Talker, marked_words
from training.relations.labels import marked

WORDS = {
    "roles.1": {
        **dict.fromkeys(("lessor", "lessee", "employer", "it"), "bearer"),
        **dict.fromkeys(("repair", "return", "cancel", "sublet", "keep", "pay"), "action"),
        "must": "obligation",
        "may": "right",
    },
    "roles.2": {"roof": "object", "deposit": "object", "lease": "object", "guest": "party"},
    "terms.1": {"dwelling": "term"},
}
LEASES = Law(
    "leases",
    "Leases Act",
    (
        Article(
            "1",
            "In this Act,\ndwelling means\n(a) a house, or\n(b) a flat;\n"
            "“security deposit” means money held for a home.",
            "Definitions",
        ),
        Article("2", "If water comes in, the lessor must repair the roof.", "Repairs"),
        Article("3", "The lessee may cancel the lease.", "Ending"),
        Article("4", "The lessee must\n(a) pay the security deposit; and\n(b) keep the peace."),
        Article("5", "The lessee may not sublet."),
        Article("6", "The employer must pay the guest."),
    ),
    "Ruritania",
    "2024-01-01",
)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return build_bundle(tmp_path_factory.mktemp("bundle"), words=WORDS)


def talker(settings, *laws):
    Store(settings.home).add(list(laws or [LEASES]))
    return Talker(Dialogue(settings.model_copy(update={"admins": "telegram:1"})))


def quotes(reply):
    return [block.text for block in reply.blocks if block.tone == "quote"]


def read(line):
    sentence = marked(line)
    return [
        (n.kind, *(r and sentence.text[slice(*r)] for r in (n.bearer, n.action, n.object, n.party)))
        for n in norms_in(sentence.text, sentence.parts)
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "[o Pay] [O must] be [a sent] to the [p cook] by the [b inn].",
            [("obligation", "inn", "sent", "Pay", "cook")],
        ),
        (
            "The [b inn] [R may] [a shut] and [O must] [a tell] the [p cook].",
            [("right", "inn", "shut", None, None), ("obligation", "inn", "tell", None, "cook")],
        ),
        (
            "The [b inn] [R may] [a shut]; provided that [o notice] [O must] be [a given].",
            [("right", "inn", "shut", None, None), ("obligation", None, "given", "notice", None)],
        ),
        (
            "The [b inn] [O must] [a pay], and the [b cook] [R may] [a leave].",
            [("obligation", "inn", "pay", None, None), ("right", "cook", "leave", None, None)],
        ),
        (
            "It [O is the duty] of the [b inn] to [a heat] [o rooms].",
            [("obligation", "inn", "heat", "rooms", None)],
        ),
        ("No [b inn] [O shall] [a shut].", [("prohibition", "inn", "shut", None, None)]),
        ("An [b inn] [R may] not [a shut].", [("prohibition", "inn", "shut", None, None)]),
        ("An [b inn] [O is not liable] for [o rain].", []),
        ("An [b inn] [P shall be entitled] to [o pay].", [("right", "inn", None, "pay", None)]),
        (
            "It [O must] be [a signed] by the [p inn].",
            [("obligation", "inn", "signed", None, None)],
        ),
        ("An [b inn] [R has] a duty to [a heat].", [("obligation", "inn", "heat", None, None)]),
        ("No [b inn] [O is liable] for [o rain].", []),
        (
            "The [b inn] or the [b cook] [R may] [a sue].",
            [("right", "inn or the cook", "sue", None, None)],
        ),
    ],
)
def test_words_are_joined_into_norms(line, expected):
    assert read(line) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("controllers or the processors", ("controller", "processor")),
        ("health and safety officer", ("health and safety officer",)),
        ("policy or work place committee", ("policy committee", "work place committee")),
        ("owners of land or buildings", ("owner of land",)),
        ("each of the parties", ("party",)),
        ("witness", ("witness",)),
    ],
)
def test_names_are_matched_through_coordinations(words, expected):
    assert names_in(words, {"health and safety officer", "policy committee"}) == expected


def test_a_name_is_matched_by_its_head():
    assert is_kind_of("gratuitous bailee", "bailee")
    assert not is_kind_of("sublessee", "lessee")
    assert not is_kind_of("employer of an employee", "employee")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("‘owner’s mark’ means a sign.", ["owner’s mark"]),
        ('The term "things" as used in this Code means objects.', ["things"]),
        ("A “copy” is an object that holds a work.", ["copy"]),
        ('One who gains (hereinafter referred to as the "gainer") must repay.', ["gainer"]),
        ("If a host takes a key fee (meaning money for a key), it is owed back.", ["key fee"]),
        ("A label must say “fragile” in red.", []),
    ],
)
def test_quoted_terms_need_no_tagger(sentence, expected):
    assert [sentence[a:b] for a, b in terms_in(sentence, ())] == expected


@given(st.lists(st.sampled_from(["\n(a) ", "\n(b) ", "\n(i) ", "\n", "word ", "; or", ". A", "é"])))
def test_a_multiplied_sentence_points_back_to_its_own_words(pieces):
    article = Article("1", "One must" + "".join(pieces))
    for passage in passages_of(Law("", "", (article,)), article):
        for sentence in multiplied(passage):
            for at, letter in enumerate(sentence.text):
                if not letter.isspace():
                    assert passage.text[slice(*sentence.locate((at, at + 1)))] == letter


def test_a_law_is_read_once_and_each_item_has_its_lead_ins_bearer(settings):
    Extractor(settings.home, Models(settings.bundle)).of(LEASES)
    models = Models(settings.bundle)
    models.tagger.parts = None
    lessee = Extractor(settings.home, models).of(LEASES).concepts["lessee"]
    said = [(r.norm.kind, r.passage.text[slice(*r.norm.action)]) for r in lessee.duties]
    assert said == [("obligation", "pay"), ("obligation", "keep"), ("prohibition", "sublet")]


def test_rights_go_by_everyday_names_and_show_the_other_sides_duties(settings):
    reply = talker(settings).say("/rights tenants")
    assert quotes(reply) == [LEASES.articles[2].text, LEASES.articles[1].text]
    assert "this text says “lessee”" in reply.text
    assert "Duties of the other side" in reply.text
    assert "Leases Act (Ruritania, text of 2024-01-01)" in reply.text
    assert "If water comes in" in marked_words(reply, "underline")
    assert marked_words(reply, "bold") == ["may", "cancel", "must", "repair"]


def test_a_duty_shows_as_a_claim_of_whom_it_is_owed_to(settings):
    reply = talker(settings).say("/rights guest")
    assert quotes(reply) == ["The employer must pay the guest."]
    assert "What the guest can claim" in reply.text


def test_duties_are_apart_from_prohibitions_and_a_subject_narrows_them(settings):
    person = talker(settings)
    text = person.say("/duties tenant").text
    assert text.index("must do") < text.index("keep the peace") < text.index("may not do")
    assert quotes(person.say("/duties tenant about subletting")) == ["The lessee may not sublet."]


@pytest.mark.parametrize(
    ("message", "command"),
    [
        ("What are my rights as a tenant?", "/rights tenant"),
        ("I'm a tenant, what are my rights", "/rights tenant"),
        ("what rights do tenants have?", "/rights tenant"),
        ("landlord's obligations", "/duties landlord"),
        ("What must an employer do?", "/duties employer"),
        ("What does “security deposit” mean?", "/define security deposit"),
        ("what is a dwelling", "/define dwelling"),
    ],
)
def test_plain_words_do_what_the_commands_do(settings, message, command):
    person = talker(settings)
    assert quotes(person.say(message)) == quotes(person.say(command)) != []


def test_a_story_still_gets_an_answer(settings):
    person = talker(settings)
    for message in ("Water comes in through the roof. What are my rights?", "what are my rights?"):
        assert person.say(message).outcome != "command"


def test_with_no_party_named_the_commonest_are_offered(settings):
    person = talker(settings)
    assert "no party called “dragon”" in person.say("/rights dragon").text
    assert "Whose rights?" in person.say("What are my rights?").text
    assert "may cancel the lease" in person.press("lessee").text


def test_a_definition_comes_with_its_scope_and_items(settings):
    person = talker(settings)
    assert quotes(person.say("/define Dwellings")) == [
        "In this Act,\ndwelling means\n(a) a house, or\n(b) a flat; …"
    ]
    assert "These are defined: security deposit" in person.say("/define deposit").text
    assert "In our words, not the law's" in person.say("/define lessee").text


def test_defined_terms_open_from_any_quotation(settings):
    person = talker(settings)
    person.say("/article 4")
    assert "money held for a home" in person.press("Define: security deposit").text
    assert not person.last.buttons


def test_places_and_versions_are_never_mixed_silently(settings):
    older = replace(LEASES, date="2010-01-01", articles=(Article("3", "The lessee may sublet."),))
    french = replace(older, id="bail", title="Bail Act", jurisdiction="France")
    person = talker(settings, LEASES, older, french)
    text = person.say("/rights tenant").text
    assert "different places" in text
    assert text.count("may sublet") == 1
    assert "Leases Act" not in person.say("/rights tenant in France").text
    assert "I hold no law of Spain" in person.say("/rights tenant in Spain").text
    person.say("/use leases")
    person.say("/asof 2012-01-01")
    assert quotes(person.say("/rights tenant")) == ["The lessee may sublet."]


def test_a_blocked_article_is_left_out(settings):
    person = talker(settings)
    person.say("/block 3")
    person.say("/block 1")
    assert "cancel" not in person.say("/rights tenant").text
    assert not quotes(person.say("/define dwelling"))


def test_a_long_list_is_paged_and_names_what_it_leaves_out(settings):
    text = "The lessee may cancel the lease " + "at any time of the day or night " * 60
    person = talker(
        settings, replace(LEASES, articles=tuple(Article(str(n), text) for n in range(40)))
    )
    pages = [person.say("/rights tenant")]
    while pages[-1].buttons:
        pages.append(person.press("More"))
    assert all(utf16_length(page.text) <= MAX_REPLY_UTF16 for page in pages)
    assert all("Leases Act" in page.text for page in pages)
    assert all(sum(map(len, page.buttons)) <= MAX_BUTTONS for page in pages)
    assert "Cut short" in pages[0].text
    assert "Not quoted here" in pages[-1].text


def test_the_command_line_gives_relations_as_json(lawbot, settings, tmp_path):
    (found,) = lawbot("relations", "The employer must pay the guest.", "--json")["relations"]
    assert (found["kind"], found["bearer"], found["action"], found["beneficiary"]) == (
        "obligation", "employer", "pay", "guest",
    )  # fmt: skip
    rows = [{"text": "“Day” means a working day."}, {"text": " "}, {"text": "Rain falls."}]
    (tmp_path / "rows").write_text("".join(json.dumps(row) + "\n" for row in rows))
    lines = lawbot("relations", "--batch", "rows", status=1).splitlines()
    defined, bad, nothing = map(json.loads, lines)
    assert [(r["bearer"], r["object"]) for r in defined["relations"]] == [("Day", "a working day")]
    assert "empty" in bad["error"]
    assert nothing == {"relations": []}
    lawbot("add", "code.txt")
    assert "action: repair" in lawbot("relations", "Article 1")
    (settings.home / "operator.toml").write_text('blocked = ["1"]')
    row = lawbot("relations", "Article 1", "--json")
    assert row["current"]
    assert row["warnings"] == ["The operator has withdrawn this provision from answers."]


def test_models_without_these_tasks_say_so_and_still_answer(settings, tmp_path):
    plain = settings.model_copy(update={"models": build_bundle(tmp_path / "plain")})
    person = talker(plain, HOUSING)
    assert "weren't trained" in person.say("/rights tenant").text
    assert person.say("What are my rights as a tenant?").outcome not in ("command", "refused")
