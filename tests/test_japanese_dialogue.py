"""A conversation in Japanese, on miniature models and the shipped tagger."""

import re
import sys
import time
from dataclasses import replace

import pytest

from bot.conversations import Conversations, Turn, _create_days, _create_tables
from bot.cues import mentions_deadline, named_places
from bot.dating import earliest_time
from bot.dialogue import Dialogue
from bot.dialogue.context import in_context, typed_response
from bot.dialogue.small_talk import small_talk
from bot.known_laws import recognise
from bot.present import picture
from bot.terminal import PERSON, message
from index.answer import Query
from index.database import transaction
from index.law import Article, Law
from index.store import Store
from tests.extras import needs_ja
from tests.japanese import LENDING, TEXT
from tests.miniature import add_japanese, build_bundle
from tests.talking import Talker

pytestmark = needs_ja

REPAIR = "道具が故障しました。貸主は修理をしますか。"
MEND = "The lender must mend a tool; provided, however, not if it was broken."
TRANSLATION = Law("lending-en", "Tool Lending Act", (Article("1", MEND),), "Japan")


@pytest.fixture(scope="module")
def bilingual(tmp_path_factory):
    return add_japanese(build_bundle(tmp_path_factory.mktemp("bilingual")), TEXT)


@pytest.fixture
def holding(settings, bilingual):
    def start(*laws):
        Store(settings.home).add(list(laws))
        return Talker(Dialogue(settings.model_copy(update={"models": bilingual}), prepare=False))

    return start


@pytest.fixture
def person(holding):
    return holding(LENDING)


def english_in(reply):
    labels = (button.label for row in reply.buttons for button in row)
    text = " ".join([reply.text, *labels])
    ours = r"/\w+( all| today)?|ID \w+|lending|Telegram|telegram:1"
    return re.findall("[A-Za-z]{3,}", re.sub(ours, "", text))


def test_a_verdict_says_what_was_decided(person):
    reply = person.say(REPAIR)
    assert reply.text.startswith("はい。")
    assert "「貸主は修理をします」は、そのとおりです。" in reply.text
    assert "道具貸借法 (日本、2020-01-01時点の条文)" in reply.text


def test_no_english_is_left_in_a_conversation(person):
    answer = person.say(REPAIR)
    replies = [answer, *(person.say(action=b.action) for row in answer.buttons for b in row)]
    for text in (
        *("/help", "/laws", "/human", "/article", "/article 99", "/article 2", "/article 3"),
        *(
            "/explain 2",
            "/search 保証金",
            "/use lending",
            "/use all",
            "/use",
            "/asof",
            "/asof 昨日",
        ),
        *("/asof 2021-01-01", "/asof today", "/nothing", "/reload", "/rights", "/define 道具"),
        *("宇宙人に会いました", "ありがとう", "弁護士と話したいです", "/forget"),
    ):
        replies.append(person.say(text))
    assert [reply.text for reply in replies if english_in(reply)] == []


def test_the_interview_takes_typed_answers(person):
    person.say(REPAIR)
    assert "道具が故障しましたか？" in person.press("質問の意味が違います").text
    assert "借主が道具を壊しましたか？" in person.say("はい。").text
    assert "どれかでお答えください" in person.say("はい、していません").text
    assert "道具が故障しましたか？" in person.say("戻る").text
    person.press("はい")
    assert person.say("いいえ").text.startswith("はい")


def test_the_language_follows_messages_and_is_remembered_until_forgotten(person):
    assert person.say("/start", language="ja").language == "ja"
    assert person.say("hello there", language="ja").language == "en"
    assert [person.say(text).language for text in ("/laws", "道具貸借法1条")] == ["en", "en"]
    assert [person.say(text).language for text in ("こんにちは", "OK", "/forget")] == ["ja"] * 3
    assert english_in(person.say("/laws"))


def test_a_first_command_fixes_no_language(person):
    assert english_in(person.say("/help"))
    assert not english_in(person.say("/article 2条"))
    assert not english_in(person.say("/laws"))


def test_one_question_follows_its_text(person):
    assert "法的助言ではありません" in person.dialogue.ask_once({"text": REPAIR}, PERSON)[-1].text


def test_show_search_and_diff_follow_their_text(lawbot, bilingual, monkeypatch, tmp_path):
    monkeypatch.setenv("LAWBOT_MODELS", str(bilingual))
    for day, text in (("２０２０－０１－０１", TEXT), ("2021-01-01", TEXT.replace("十四", "十"))):
        (tmp_path / "law.txt").write_text(text, encoding="utf-8")
        lawbot("add", "law.txt", "--id", "lending", "--date", day, "--jurisdiction", "Japan")
    for arguments in (("show", "1条"), ("search", "保証金"), ("diff", "道具貸借法2条")):
        assert not re.search("[a-z]{3}", lawbot(*arguments).replace("lending", ""))
    assert "条文はありません" in lawbot("show", "99条", status=1)
    assert "Referred to by" in lawbot("show", "1")


def test_an_older_store_opens_whole(tmp_path):
    incoming = message(chat="c")
    with transaction(tmp_path / "conversations.db", [_create_tables, _create_days]) as database:
        database.table("choices").insert({"chat": incoming.chat_key, "person": "", "law": "civil"})
    store = Conversations(tmp_path, 30)
    store.remember_language(PERSON, "ja")
    assert (store.chosen_law(incoming), store.language(PERSON)) == ("civil", "ja")


def test_a_translation_stands_beside_the_official_text(holding):
    person = holding(LENDING, TRANSLATION)
    reply = person.say("/article lending:1")
    assert "Unofficial translation" in reply.text
    assert reply.text.index("道具が故障") < reply.text.index(MEND)
    for text, given in (("Must he mend it?", "lending:1"), ("Must he mend it?", "lending-en:1")):
        blocks = person.dialogue.ask_once({"text": text, "given": given}, PERSON)
        shown = "\n".join(block.text for block in blocks)
        assert all(words in shown for words in ("nofficial translation", MEND, "道具が故障"))
    person.say("こんにちは")
    assert MEND not in person.say("/article lending:1").text


def test_rules_are_laid_out_and_drawn_in_japanese(person):
    reply = person.say("/explain 道具貸借法1条")
    assert re.search("もし 道具が故障したとき.*\n効果 .*\n例外 借主が道具を壊した", reply.text)
    assert person.press("この条全体を図").pictures[0].png.startswith(b"\x89PNG")


def test_a_missing_font_names_the_extra(person, monkeypatch):
    picture._font.cache_clear()
    monkeypatch.setitem(sys.modules, "noto_cjk_sans_jp_bold", None)
    person.say("/explain 道具貸借法1条")
    assert ".[ja]" in person.press("この条全体を図").text


@pytest.mark.parametrize("width", range(200, 500, 43))
def test_no_line_starts_with_a_stop_or_ends_with_an_opening_bracket(width):
    text = "借主が損害（精神の損害（恐怖を含む。）を除く。）を受けたときは、貸主は、責任を負う。"
    lines = picture._Pen(picture.SCRIPTS["ja"]).wrap(text, 43, width)
    assert "".join(lines) == text
    assert [line for line in lines if line[0] in "、。）" or line[-1] == "（"] == []


def test_the_english_commands_say_so(person):
    for text in ("/rights 借主", "/duties", "/define 道具", "/cite 民法709条により請求します"):
        assert "英語の法令と英語の文にしか使えません" in person.say(text).text


def test_danger_is_met_in_japanese_even_without_a_japanese_law(housing):
    assert "110番" in Talker(housing).say("もう死にたいです").text


def test_only_a_fragment_waits_for_the_rest(person):
    texts = (
        "大家さんが",
        "敷金は戻る？",
        "敷金は戻りますか",
        "はい",
        "戻る",
        REPAIR[:-3] + "しない",
    )
    waits = [person.dialogue.settle_seconds(person.incoming(text)) > 0 for text in texts]
    assert waits == [True, False, False, False, False, False]


@pytest.mark.parametrize(
    ("text", "response"),
    [
        ("はい、しました。", "yes"),
        ("いいえ、していません", "no"),
        ("いいえ、違います", "no"),
        ("わからない", "unsure"),
        ("覚えていません", "unsure"),
        ("いいえ、しました", None),
        ("いいえ、壊した", None),
        ("はい、なかったです", None),
        ("いいえ、なかった", "no"),
        ("ｙｅｓ", "yes"),
        ("はい、でも口頭です", None),
        ("はい？", None),
        ("ありません", None),
    ],
)
def test_typed_responses(text, response):
    assert typed_response(text) == response


def test_small_talk_is_only_that():
    texts = (
        "こんにちは！",
        "ありがとうございました。",
        "人と話したい",
        "弁護士費用は請求できますか",
    )
    assert list(map(small_talk, texts)) == ["greeting", "thanks", "for a person", None]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("もし借主が壊したら？", f"{REPAIR}\n借主が壊した場合です。"),
        ("農機の場合は？", f"{REPAIR}\n農機の場合です。"),
        ("どうしたら？", f"{REPAIR}\nどうしたら？"),
        ("いつまでですか", f"{REPAIR}\nいつまでですか"),
        ("その費用は誰が払いますか", f"{REPAIR}\nその費用は誰が払いますか"),
        ("保証金は返りますか", "保証金は返りますか"),
        ("and then?", "and then?"),
    ],
)
def test_a_short_message_carries_on(text, read):
    last = Turn("1", {}, "", Query(REPAIR), passages=(("lending", "1", 0),), created=time.time())
    assert in_context(text, last, in_thread=False).text == read


def test_deadlines_places_and_dates():
    assert all(map(mentions_deadline, ("裁判所から訴状が届いた", "明日までに出て行けと言われた")))
    assert not mentions_deadline("時効の期限はいつですか")
    assert named_places("タイに住んでいて、東京の家を貸しています") == "Japan, Thailand"
    assert named_places("今日本当に、中国製のタイヤをアメリカ人から買った") == ""
    assert earliest_time("平成３０年4月に契約し、2021年に解約") == ("2018-04-01", "平成30年4月")
    assert earliest_time("三年前に貸した")[1] == "三年前"
    assert earliest_time("1990年生まれです。1か月前までに言うべきですか") is None


def test_the_official_civil_code_gets_the_warnings_of_its_translations():
    texts = {
        "1": "公共の福祉",
        "601": "賃貸借",
        "617": "解約",
        "623": "雇用",
        "709": "故意又は過失",
    }
    law = replace(LENDING, articles=tuple(Article(*pair) for pair in texts.items()))
    assert "617" in recognise(law).notes_on(law)


@pytest.mark.parametrize(
    ("words", "day"),
    [
        *((words, "2018-04-01") for words in ("平成三十年四月", "H30年4月", "２０１８/４/１")),
        *((words, "2018-04-01") for words in ("2018.4.1", "二〇一八年四月")),
        *((words, "2023-06-16") for words in ("一昨年", "おととし", "２年程前")),
        ("十五年前", "2010-06-15"),
        ("1年半前", "2023-12-15"),
        ("半年前", "2024-12-14"),
        ("3週間前", "2025-05-25"),
        ("2019年式の車", None),
    ],
)
def test_a_time_is_seen_however_it_is_written(monkeypatch, words, day):
    monkeypatch.setattr("bot.dating.today", lambda: "2025-06-15")
    assert (earliest_time(f"{words}に借りました") or [None])[0] == day


def test_a_country_stops_a_verdict_in_any_width(person):
    assert [person.say(f"{at}で{REPAIR}").outcome for at in ("ｱﾒﾘｶ", "ＵＳＡ")] == ["unsure"] * 2


def test_every_kind_of_urgency_has_its_japanese():
    texts = ("裁判になりました", "提訴された", "裁判所に呼ばれた", "執行官が来る", "追い出されそう")
    texts += ("立ち退きの通知が来た", "1週間以内に出て行け", "来月までに退去", "来週、裁判です")
    assert [text for text in texts if not mentions_deadline(text)] == []


def test_commands_are_taken_as_a_japanese_keyboard_types_them(person):
    assert person.say("／ｈｅｌｐ").text == person.say("/help").text
    assert "道具貸借法" in person.say("／ｕｓｅ\u3000ａｌｌ").text
    for day in ("2020年4月1日", "令和２年４月１日", "2020/4/1"):
        assert "2020-04-01" in person.say(f"/asof {day}").text
    assert "2021-04-01" in person.say("asof 2021年4月1日", mentioned=True).text
    assert "日付として読めません" in person.say("/asof 2020年2月30日").text
    assert "比べられません" in person.say("/diff 道具貸借法1条 2020年4月1日から").text


def test_the_checklist_cannot_be_read_backwards(holding):
    # In Japan a tick may mark a wrong answer, and a clause's "not" comes last.
    long = f"貸主が{'道具、農機、' * 20}倉庫の修理をしないとき"
    text = f"{long}は、借主は、借主が道具を壊した場合を除き、貸借を解除することができる。"
    person = holding(replace(LENDING, articles=(replace(LENDING.articles[0], text=text),)))
    person.say("貸主が道具の修理をしない。貸借を解除できますか。")
    lines = person.press("質問の意味が違います").text
    assert re.search("^[?]【未確認】貸主が.*….*しないときは$", lines, re.M)
    assert "例外「借主が道具を壊した場合」に" in lines
    assert "✗【満たさない】貸主が" in person.press("はい").text


def test_a_doubt_gets_the_same_answer_again(person):
    person.say(REPAIR)
    assert "「貸主は修理をします」は、そのとおりです。" in person.say("マジで？").text


def test_a_blocked_translation_is_not_shown(holding, settings):
    settings.home.mkdir()
    (settings.home / "operator.toml").write_text('blocked = ["lending-en:1"]')
    assert MEND not in holding(LENDING, TRANSLATION).say("/article lending:1").text


def test_explain_does_not_open_a_blocked_article(holding, settings):
    settings.home.mkdir()
    (settings.home / "operator.toml").write_text('blocked = ["1"]')
    assert "道具が故障" not in holding(LENDING).say("/explain 2条の2").text


@pytest.mark.parametrize(
    "question",
    [
        "修理は貸主か借主ですか",
        "貸主が修理するか借主が修理するか？",
        "修理は貸主or借主？",
        "貸主は修理しないかしら",
        "ギリシャで借りました。貸主は修理をしますか。",
    ],
)
def test_no_verdict_where_it_would_mislead(person, question):
    assert person.say(f"道具が故障しました。{question}").outcome == "unsure"


def test_short_chinese_is_not_read_as_japanese(person):
    assert person.say("道具故障，貸主修理吗？").outcome not in ("yes", "no")
