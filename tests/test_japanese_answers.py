"""A Japanese law from question to answer, on miniature models and the shipped tagger."""

import subprocess
import sys
from dataclasses import replace

import pytest
from safetensors.numpy import load_file, save_file

from index.answer import Query
from index.counsel import ask, search
from index.explain import explained
from index.law import Article, Law
from index.library import Library
from index.passage import passages_in_force
from index.translations import official_text_of, translates, translation_of
from inference.bundle import open_bundle
from inference.follow_up import Exchange
from inference.models import Models
from inference.runtime import load_tokenizer
from tests.extras import needs_ja
from tests.japanese import LENDING, TEXT
from tests.miniature import add_japanese, build_bundle
from tests.talking import HOUSING
from training.bundles import update_manifest
from training.statutes import statute

pytestmark = needs_ja

REPAIR = "道具が故障しました。貸主は修理をしますか。"
TRANSLATION = Law(
    "lending-en",
    "Tool Lending Act",
    (
        Article("1", "The lender must mend a tool; provided, however, not if it was broken."),
        Article("2", "The lender may cancel."),
    ),
    "Japan",
)


@pytest.fixture(scope="module")
def bilingual(tmp_path_factory):
    return add_japanese(build_bundle(tmp_path_factory.mktemp("bilingual")), TEXT)


@pytest.fixture
def library(bilingual, settings):
    return Library([HOUSING, LENDING], Models(bilingual), settings.home)


def rule_of(library, number):
    passage = next(p for p in passages_in_force(LENDING) if p.article.number == number)
    return library.rules(passage)[0]


def worded(groups):
    return [[condition.text for condition in group] for group in groups]


def test_each_question_is_answered_by_its_own_language(library):
    answer = ask(library, Query(REPAIR))
    assert (answer.verdict, answer.evidence[0].passage.citation) == ("yes", "第1条")
    assert {span.kind for span in answer.evidence[0].spans} >= {"requisite", "exception"}
    english = ask(library, Query("Must the landlord repair the roof?"))
    assert (english.verdict, english.evidence[0].passage.law) == ("yes", HOUSING)


def with_second_reader(folder, home, cue):
    """The main reader denies whatever holds `cue`, and the Japanese thresholds count on it."""
    add_japanese(build_bundle(folder), TEXT)
    deny(folder, cue)
    update_manifest(folder / "ja", second_reader=open_bundle(folder).model_version("reader"))
    return Library([LENDING], Models(folder), home)


def deny(folder, word):
    weights = load_file(folder / "reader.safetensors")
    tokenizer = load_tokenizer(folder / "reader.tokenizer.json")
    weights["cues"][tokenizer.token_to_id(word), 2] = 10
    save_file(weights, folder / "reader.safetensors")
    update_manifest(folder)


@pytest.mark.parametrize(("cue", "verdict"), [("land", "yes"), ("[UNK]", "unsure")])
def test_a_verdict_needs_both_readers_to_agree(tmp_path, settings, cue, verdict):
    library = with_second_reader(tmp_path / "new", settings.home, cue)
    assert ask(library, Query(REPAIR)).verdict == verdict


def test_no_verdict_is_given_once_the_second_reader_is_another(tmp_path, settings):
    with_second_reader(tmp_path / "new", settings.home, "land")
    deny(tmp_path / "new", "sale")
    answer = ask(Library([LENDING], Models(tmp_path / "new"), settings.home), Query(REPAIR))
    assert (answer.verdict, answer.lean) == ("unsure", "yes")


def test_a_negative_question_gets_no_flat_answer(library):
    answer = ask(library, Query("道具が故障しました。貸主は修理をしませんか。"))
    assert (answer.verdict, answer.lean) == ("unsure", "no")


def test_an_open_question_is_quoted(library):
    answer = ask(library, Query("解除の通知はいつまでに発しますか。"))
    assert (answer.verdict, answer.quote) == (
        "quote",
        "前項の解除の通知は、十四日以内に発しなければならない。",
    )


def test_a_named_article_comes_first(library):
    assert search(library, "道具貸借法6条で修理を頼めますか")[0].passage.citation == "第6条"


def test_the_interview_asks_in_japanese_and_follows_the_answers(library):
    history, asked = (), []
    while (answer := ask(library, Query(REPAIR, history=history, interview=True))).follow_up:
        asked.append(answer.follow_up)
        history += (Exchange(answer.follow_up, "yes"),)
    assert asked == ["道具が故障しましたか？", "借主が道具を壊しましたか？"]
    assert answer.outcome == "excepted"


def test_items_are_alternatives_and_a_judgment_word_is_known(library):
    rule = rule_of(library, "2")
    assert worded(rule.requisites) == [
        ["借主が道具を他人に売ったとき", "やむを得ない事由があるとき"]
    ]
    assert [condition.judgment for condition in rule.required] == ["", "やむを得ない"]


def test_conjunctions_group_conditions_and_brackets_exclude(library):
    assert [len(group) for group in rule_of(library, "6").requisites] == [2]
    rule = rule_of(library, "5")
    assert [len(group) for group in rule.requisites] == [1, 1]
    assert worded(*rule.exceptions) == [["精神の損害（恐怖を含む。）を除く"]]


def test_a_provision_that_applies_another_leans_on_it(library):
    (hit, *_) = search(library, "農機の準用")
    assert [passage.citation for passage in library.leaned_on(hit.passage)] == ["第1条"]


def test_pasted_japanese_is_explained(library):
    text = "雨が降ったときは、貸主は、傘を貸さなければならない。"
    requisite = explained(library, text)["spans"][0]
    assert (requisite["kind"], text[slice(*requisite["ranges"][0])]) == (
        "requisite",
        "雨が降ったときは",
    )


def test_a_question_in_english_is_shown_the_article_without_a_verdict(library):
    answer = ask(library, Query("Must the lender mend it?", given=("lending:1",)))
    assert (answer.verdict, answer.lean) == ("unsure", None)
    assert answer.evidence[0].passage.citation == "第1条"


def test_danger_is_noticed_in_either_language(library):
    messages = ("もう死にたい", "I am scared", REPAIR)
    assert [library.in_danger(message) for message in messages] == [True, True, False]


def test_without_japanese_models_the_law_is_searched_by_words_and_not_embedded(settings):
    library = Library([LENDING], Models(settings.bundle), settings.home)
    library.prepare()
    answer = ask(library, Query(REPAIR))
    assert (answer.verdict, answer.evidence[0].passage.citation) == ("unsure", "第1条")
    assert not library.serves(LENDING)
    assert "encoder" not in vars(library.models)


def run_apart(code, bilingual, settings):
    opening = (
        "import sys; from pathlib import Path; from index.library import Library\n"
        "from index.counsel import Query, ask; from inference.models import Models\n"
        "models, home = Models(Path(sys.argv[1])), Path(sys.argv[2])\n"
    )
    command = [sys.executable, "-c", opening + code, bilingual, settings.home]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_english_laws_import_nothing_japanese(bilingual, settings):
    code = (
        "from index.law import Article, Law\n"
        "law = Law('a', 'A', (Article('1', 'If it leaks, the landlord must repair it.'),))\n"
        "print(ask(Library([law], models, home), Query('Must the landlord repair it?')).verdict)\n"
        "print([name for name in sys.modules if 'japanese' in name or 'sudachi' in name])"
    )
    assert run_apart(code, bilingual, settings).stdout == "yes\n[]\n"


def test_a_missing_extra_names_its_install_command(bilingual, settings):
    code = (
        "sys.modules['sudachipy'] = None; from tests.japanese import LENDING\n"
        "Library([LENDING], models, home).compute()"
    )
    assert "pip install -c constraints.txt '.[ja]'" in run_apart(code, bilingual, settings).stderr


def test_a_translation_is_paired_only_where_the_article_still_has_its_shape():
    first, second, *_ = passages_in_force(LENDING)
    translated = translation_of(first, [HOUSING, LENDING, TRANSLATION])
    assert translated.article is TRANSLATION.articles[0]
    assert official_text_of(translated, [LENDING, TRANSLATION]).key == first.key
    assert translation_of(second, [TRANSLATION]) is None
    assert not translates(replace(TRANSLATION, jurisdiction="Canada"), LENDING)


def test_the_civil_codes_translation_is_recognised_by_its_shape(civil_code):
    translation = replace(civil_code, jurisdiction="Japan")
    assert translates(translation, statute("ja-civil"))
    assert not translates(translation, statute("ja-labour"))
