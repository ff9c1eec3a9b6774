import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.errors import LawbotError
from inference.japanese import morphemes as analyser
from inference.japanese.bunsetsu import split_bunsetsu
from inference.japanese.morphemes import morphemes
from inference.japanese.sentences import after_label, bracketed, split_sentences
from tests.extras import needs_ja

texts = st.text("借主はを返すとき、。（）「」() \n一つて😀\ud800", max_size=40)


@pytest.mark.parametrize(
    "marked",
    [
        "借主は、傘を返す。|ただし、雨の日は、この限りでない。",
        "傘（日傘（白いものに限る。）を含む。以下「傘等」という。）を返す。|袋も返す。",
        "「傘を返す。」とあるのは、「袋を返す。」とする。",
        "次の物を返す。\n|(一) 傘\n|(二) 袋",
        "傘（閉じない。|袋を返す。\n|かご）を返す。",
        "傘を借りました。 |返すべきですか？！",
    ],
)
def test_sentences_end_outside_brackets(marked):
    text = marked.replace("|", "")
    found = [text[start:end] for start, end in split_sentences(text)]
    assert found == [piece.strip() for piece in marked.split("|")]


@given(texts)
def test_sentences_keep_every_character_in_order(text):
    pieces = [text[start:end] for start, end in split_sentences(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece and piece == piece.strip() for piece in pieces)


def test_only_the_outermost_brackets_count():
    assert bracketed("傘（袋「かご」）と「箱」") == [(1, 8), (9, 12)]


@needs_ja
@pytest.mark.parametrize(
    "marked",
    [
        "貸出期間を|計算する|場合には、|週による|ものと|する。",
        "第十二条の二の|規定により|傘（日傘を含む。）を|借りた|者については、|返さなければならない。",
        "傘又は|袋が|「忘れ物」であつた|ときは、|保管している。",
    ],
)
def test_bunsetsu(marked):
    text = "(三の二) " + marked.replace("|", "")
    assert [text[one.start : one.end] for one in split_bunsetsu(text)] == marked.split("|")


@needs_ja
def test_a_bunsetsu_has_a_head_a_function_word_and_punctuation():
    found = split_bunsetsu("貸出期間（予約を除く。）については、雨が")
    assert [(one.head.surface, one.function.surface, one.punctuation) for one in found] == [
        ("期間", "は", "、"),
        ("雨", "が", "NO"),
    ]


@needs_ja
@given(texts)
def test_bunsetsu_follow_each_other_to_the_end(text):
    found = split_bunsetsu(text)
    assert all(one.start < one.end == after.start for one, after in pairwise(found))
    assert not found or (found[0].start >= after_label(text) and found[-1].end == len(text))


@needs_ja
@pytest.mark.parametrize("text", ["傘を返す。" * 5000, "傘" * 20_000, "ﷺ" * 3000], ids=len)
def test_morphemes_cover_a_text_beyond_the_analysers_limit(text):
    assert "".join(text[one.start : one.end] for one in morphemes(text)) == text


@needs_ja
def test_the_old_spelling_reads_as_the_new():
    assert morphemes("雨があつたとき") == morphemes("雨があったとき")


@needs_ja
def test_threads_share_the_analyser():
    text = "借主は、傘を返さなければならない。" * 50
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(morphemes, [text] * 8)) == [morphemes(text)] * 8


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    analyser._dictionary.cache_clear()
    with pytest.raises(LawbotError, match=r"pip install -c constraints\.txt '\.\[ja\]'"):
        morphemes("傘")
