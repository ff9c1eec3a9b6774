"""One law, as different people save it."""

import json
import re
import unicodedata

import pytest

from index.readers.formats import read_bytes
from inference.errors import LawbotError
from tests.japanese import LENDING, TEXT

CAPTIONED = re.compile(r"^(（\w+）)\n(第\w+条)　", re.M)


def read(text, name="law.txt", kind="statute"):
    return read_bytes(text.encode(), name, kind)


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        (TEXT, "ガイド.txt", "statute"),
        ("# Café Act\n## Article 1\nA café must close.", "café.md", "statute"),
        ('{"number": "1", "text": "借主が返すことができる。"}', "law.jsonl", "statute"),
        ("Rules\n=====\ncafé\n----\nIt is shut.\n\nPay\n---\nIt is due.", "staff.txt", "policy"),
    ],
    ids=["text", "markdown", "jsonl", "policy"],
)
def test_letters_saved_apart_from_their_marks_read_the_same(text, name, kind):
    apart = (unicodedata.normalize("NFD", words) for words in (text, name))
    assert read(*apart, kind) == read(text, name, kind)


def test_an_old_form_of_a_kanji_is_kept():
    assert read("第一条　\ufa19社は、これを守る。").articles[0].text.startswith("\ufa19")


@pytest.mark.parametrize(
    ("layout", "name"),
    [
        (r"\2\1\n", "law.txt"),
        (r"\2　\1\n", "law.txt"),
        (r"\2\1　", "law.txt"),
        (r"\1\2　", "law.txt"),
        (r"\1\n\2\n", "law.txt"),
        (r"### \2\1\n", "law.md"),
        (r"\1\n\2　", "law.md"),
    ],
)
def test_a_japanese_caption_may_stand_on_either_side_of_the_number(layout, name):
    assert read(CAPTIONED.sub(layout, TEXT), name).articles == LENDING.articles


def test_other_words_in_brackets_are_no_japanese_caption():
    law = read("第1条（削除）\n第2条　(1) 貸主は、\n第1条（修理）の規定に従う。\n第3条　（略）")
    assert [(article.caption, article.text) for article in law.articles] == [
        ("", "削除"),
        ("", "(1) 貸主は、第1条（修理）の規定に従う。"),
        ("", "（略）"),
    ]
    assert law.articles[0].repealed


def test_a_japanese_number_alone_on_its_line_opens_only_the_next_article():
    law = read("第一条\n次の表のとおり読み替える。\n第九条\n貸主\n第二条\n借主は、これを守る。")
    assert [article.number for article in law.articles] == ["1", "2"]
    assert "第九条" in law.articles[0].text


def test_escapes_in_json_lines_read_like_the_characters():
    row = json.dumps({"number": "1", "caption": "Fa\xadres", "text": "He must re\xadpay\u200b."})
    (article,) = read(row, "law.jsonl").articles
    assert (article.caption, article.text) == ("Fares", "He must repay.")


def test_half_an_emoji_in_json_lines_is_refused_by_its_line():
    with pytest.raises(LawbotError, match="Line 1 has half of a character"):
        read(r'{"number": "1", "text": "He must pay \ud83d"}', "law.jsonl")
