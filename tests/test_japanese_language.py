"""Japanese text below the models: numbers, references, citations, questions and follow-ups."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.citations import looks_like_citation, resolve
from index.language import code_of, language, understand
from index.readers.formats import read_bytes
from index.references import references
from inference.errors import LawbotError
from inference.japanese.numerals import in_kanji, value
from tests.extras import needs_ja
from tests.japanese import LENDING, TEXT
from training.statutes import statute

JAPANESE = language("ja")
ANY_TEXT = st.text(
    "第一二十百条項号の前同次からまで及び附則法（）「」、。？ \n5５年円万半ないですかときは",
    max_size=40,
)


@given(st.integers(1, 9999))
def test_kanji_numerals_are_read_back(number):
    assert value(in_kanji(number)) == number


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Can I leave?", "en"),
        ("what does 敷金 mean in my lease", "en"),
        ("LINEで契約OK？", "ja"),
        ("民法709条", "ja"),
    ],
)
def test_the_script_tells_the_language(text, code):
    assert code_of(text) == code


def test_a_statute_in_plain_text_is_read():
    assert (LENDING.title, LENDING.language) == ("道具貸借法", "ja")
    assert [article.citation() for article in LENDING.articles] == [
        "第1条", "第2条", "第2条の2", "第3条から第4条まで", "第5条", "第6条", "附則第1条",
    ]  # fmt: skip
    article = LENDING.find("2")
    assert (article.caption, article.headings) == ("貸借の解除", ("第一章 貸借",))
    assert [article.citation(p) for p in article.paragraphs] == ["第2条第1項", "第2条第2項"]
    assert [item.label for item in article.paragraphs[0].items] == ["一", "二"]
    assert "瑕疵を" in LENDING.find("5").text
    assert LENDING.find("4").repealed


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_statute_saved_on_windows_reads_the_same(encoding):
    saved = TEXT.replace("\n", "\r\n").encode(encoding)
    assert read_bytes(saved, "lending.txt").articles == LENDING.articles


def test_a_full_stop_in_brackets_ends_no_sentence():
    article = LENDING.find("5")
    assert [article.text[b - 5 : b] for _, b in article.paragraphs[0].sentences] == ["任を負う。"]


@pytest.mark.parametrize(
    ("words", "cited"),
    [
        ("第二条の二", ["第2条の2"]),
        ("第２条第２項", ["第2条第2項"]),
        ("第二条第一項及び第二項", ["第2条第1項", "第2条第2項"]),
        ("第二条第一項第二号", ["第2条第1項"]),
        ("第一条から第二条の二まで", ["第1条", "第2条", "第2条の2"]),
        ("前項", ["第9条第2項"]),
        ("前二項", ["第9条第1項", "第9条第2項"]),
        ("前条", ["第6条"]),
        ("第二条第二項の期間が過ぎた後に同項ただし書", ["第2条第2項", "第2条第2項"]),
        ("第二条の規定に反して同条第二項", ["第2条", "第2条第2項"]),
        ("第二条に反して第九章第二節の規定により同条第二項", ["第2条", "第2条第2項"]),
        (
            "第一章の規定",
            ["第1条", "第2条", "第2条の2", "第3条から第4条まで", "第5条", "第6条", "第9条"],
        ),
        ("この目的", []),
        ("第一条の一部", ["第1条"]),
        ("附則第一条", ["附則第1条"]),
        ("商法（明治三十二年法律第四十八号）第一条及び第二条", []),
    ],
)
def test_references_are_resolved(words, cited):
    added = f"第九条　甲とする。\n２　乙とする。\n３　{words}による。\n附　則"
    law = read_bytes(TEXT.replace("附　則", added, 1).encode(), "law.txt")
    found = [t for r in references(law, law.find("9")) for t in r.targets]
    assert [target.article.citation(target.paragraph) for target in found] == cited


@pytest.mark.parametrize(
    ("typed", "cited"),
    [
        ("道具貸借法2条", ("2", "")),
        ("道具貸借法 第二条の二", ("2-2", "")),
        ("２条２項", ("2", "2")),
        ("２－２", ("2-2", "")),
        ("２条②", ("2", "2")),
        ("道具貸借法　２（２）", ("2", "2")),
        ("道具貸借法２の２", ("2-2", "")),
        ("2条ノ2", ("2-2", "")),
        ("lending:第2条第1項第1号", ("2", "1")),
        ("附則第一条", ("附則, Article 1", "")),
    ],
)
def test_a_typed_citation_finds_its_article(typed, cited):
    found = resolve(typed, [LENDING])
    assert (found.article.number, found.label) == cited


def test_another_laws_article_is_not_taken_for_ours():
    with pytest.raises(LawbotError, match="no law called “刑法”"):
        resolve("刑法2条", [LENDING])
    assert looks_like_citation("民法709条")
    assert not looks_like_citation("民法709条で訴えられますか")
    mentioned = JAPANESE.mentioned_numbers
    assert mentioned("道具貸借法5条は使えますか", LENDING) == ["5"]
    assert mentioned("契約書の5条と刑法2条について", LENDING) == []


@pytest.mark.parametrize(
    ("message", "kind", "facts", "claim"),
    [
        (
            "屋根が壊れました。直してもらえますか。",
            "polar",
            "屋根が壊れました。",
            "直してもらえます。",
        ),
        (
            "口約束なのですが、契約は有効なのでしょうか？",
            "polar",
            "口約束なのですが。",
            "契約は有効です。",
        ),
        ("もう払わなくていいよね", "polar", "", "もう払わなくていい。"),
        ("払わなければなりませんか", "polar", "", "払わなければなりません。"),
        ("もう請求できないのですか。", "polar", "", "もう請求できない。"),
        (
            "何も言わずに辞められますか。どうしたらいいですか。",
            "polar",
            "",
            "何も言わずに辞められます。",
        ),
        ("敷金はいつ返ってきますか", "open", "", "敷金はいつ返ってきますか？"),
        ("給料が払われない。", "open", "給料が払われない。", "法律ではどうなっていますか？"),
        (
            "未成年者は、単独で贈与を受けることができる。",
            "statement",
            "",
            "未成年者は、単独で贈与を受けることができる。",
        ),
    ],
)
def test_a_message_is_split_into_facts_and_a_claim(message, kind, facts, claim):
    question = understand(message)
    assert (question.kind, question.facts, question.claim) == (kind, facts, claim)
    assert not question.doubtful


@pytest.mark.parametrize(
    ("message", "claim"),
    [
        ("敷金って返ってきますか🥺", "敷金って返ってきます。"),
        ("払わなきゃﾀﾞﾒかなｗ", "払わなきゃダメ。"),
        ("残業代でるんかな、、、", "残業代でる。"),
        ("すみません、これ違法っすか（泣）", "これ違法です。"),
        ("有給は断れますか？よろしくお願いします🙇", "有給は断れます。"),
        ("相続放棄できるかどうか知りたいのですが", "相続放棄できる。"),
        ("いつ辞めてもいいんですか", "いつ辞めてもいい。"),
        ("誰のせいか不明な事故でも請求できますか", "誰のせいか不明な事故でも請求できます。"),
        ("返さなくていいんだよね？", "返さなくていい。"),
        ("隣の枝が入ってきちゃう？", "隣の枝が入ってきちゃう。"),
        ("相殺に期限を付けることはできない。", "相殺に期限を付けることはできない。"),
    ],
)
def test_chat_style_hides_no_claim(message, claim):
    question = understand(message)
    assert (question.facts, question.claim, question.doubtful) == ("", claim, False)


@pytest.mark.parametrize(
    "message",
    [
        "屋根の修理代は誰が払う",
        "元の妻は子どもに会わせてくれない",
        "家具が焼けた。支払いは？",
        "どーすればいい？",
        "判決は何年もつ？",
        "誰か教えて",
        "🙇",
    ],
)
def test_a_story_or_an_open_question_is_no_claim(message):
    assert understand(message).kind == "open"


@pytest.mark.parametrize(
    "message",
    [
        "もう請求できませんか。",
        "返してもらえないでしょうか",
        "解約できない？",
        "請求できないかな",
        "これって違法じゃないですか",
        "払ってはいけませんか",
        "有効ですか、無効ですか。",
        "家賃って前払い？後払い？",
        "もう時効じゃね？",
        "サービス残業って違法ちゃうん？",
    ],
)
def test_a_question_whose_yes_could_be_misread_is_marked(message):
    assert understand(message).doubtful


@needs_ja
@pytest.mark.parametrize(
    ("condition", "question", "reversed_"),
    [
        ("借主が道具を壊したときは", "借主が道具を壊しましたか？", False),
        ("貸主が修理をしない場合において", "貸主が修理をしましたか？", True),
        ("道具を返すことができないとき", "道具を返すことができますか？", True),
        ("過失がないときは", "過失がありますか？", True),
        ("損傷が軽微であるときは", "損傷が軽微ですか？", False),
        ("貸主の承諾を得なければ", "貸主の承諾を得ましたか？", True),
        ("道具を壊した者は", "道具を壊した人がいますか？", False),
        ("十六歳に達した者は", "「十六歳に達した者」に当たりますか？", False),
        ("書面によらない貸借は", "その貸借は、書面によらないものですか？", False),
        ("道具を受け取った後は", "道具を受け取った後のことですか？", False),
        ("道具の故障の場合には", "道具の故障の場合ですか？", False),
        ("三年間請求しないとき", "請求しないまま、三年が過ぎましたか？", False),
        (
            "知った時から十二日以内に通知しなかったとき",
            "知った時から、通知しないまま、十二日が過ぎましたか？",
            False,
        ),
        ("相当の期間内に直さないとき", "直さないまま、相当の期間が過ぎましたか？", False),
        (
            "期日前十二日以内に通知しないとき",
            "「期日前十二日以内に通知しないとき」に当てはまりますか？",
            False,
        ),
        ("傷を知りながら告げないとき", "「傷を知りながら告げないとき」に当てはまりますか？", False),
        ("催告を受け、返さないとき", "「催告を受け、返さないとき」に当てはまりますか？", False),
    ],
)
def test_a_condition_is_asked_in_the_affirmative(condition, question, reversed_):
    asked = JAPANESE.follow_up(condition)
    assert (asked.text, asked.reversed) == (question, reversed_)


@pytest.mark.parametrize(
    ("message", "statute_", "compared"),
    [
        ("６年前です", "五年間", ["６年は五年間より長い。"]),
        ("1年2か月たった", "十三箇月", ["1年2か月は十三箇月より長い。"]),
        ("３ｶ月", "一年", ["３ｶ月は一年より短い。"]),
        ("半年", "一年", ["半年は一年より短い。"]),
        ("18歳です", "満十八歳", ["18歳は十八歳と同じ。"]),
        ("1万5000円", "三十万円", ["1万5000円は三十万円より少ない。"]),
        ("令和5年3月31日に十分な額を", "三十日", []),
    ],
)
def test_quantities_are_compared(message, statute_, compared):
    assert JAPANESE.comparisons(message, statute_) == compared


@needs_ja
@given(ANY_TEXT)
def test_any_text_is_taken(text):
    mentions = JAPANESE.find_mentions(text)
    assert all(0 <= mention.start < mention.end <= len(text) for mention in mentions)
    assert JAPANESE.understand(text).claim
    assert all(quantity.value >= 0 for quantity in JAPANESE.quantities(text))
    assert JAPANESE.follow_up(text).text.endswith("か？")
    assert JAPANESE.plain_citation(text) or not text


@pytest.mark.usefixtures("civil_code")
def test_nearly_every_reference_in_the_civil_code_is_resolved():
    law = statute("ja-civil")
    own = [r for article in law.articles for r in references(law, article) if r.law]
    assert sum(bool(reference.targets) for reference in own) > 0.99 * len(own) > 1000
    assert resolve("民法709条", [law]).article.caption == "不法行為による損害賠償"
