import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.law import Article
from index.structure import split_paragraphs, split_sentences

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
pieces = ["(1)", "(2)", "(a)", "(i)", "(v)", "(I)", "(ii.1)", "1.", "(", ")", "[", "Art.", "void."]
lines = st.lists(st.sampled_from([*pieces, "It", "is", "“Yes.”", "😀"]), min_size=1).map(" ".join)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Under Civ. Proc. Code sec. 12 the term runs."],
        ["See 17 U.S.C. Chapter 2 and Act No. Five."],
        ["A loan is due.", "The lender may sue."],
        ["A boat (it floats. It has oars) is a vessel.", "A raft is not."],
        ["The sign says “Stop.”", "Drivers must obey it."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


def test_a_run_of_footnote_numbers_is_split_at_once():
    text = "It is void.[101 102 103 104 105 106 107 108 109 110 111 112]" * 500
    started = time.process_time()
    assert not Article("1", text).repealed
    assert split_paragraphs(text)
    assert time.process_time() - started < 1


@pytest.mark.parametrize(
    ("labels", "depths"),
    [
        ("a iv v b", [0, 1, 1, 0]),
        ("u v", [0, 0]),
        ("h i j", [0, 0, 0]),
        ("h i ii i", [0, 1, 1, 0]),
        ("i a b ii", [0, 1, 1, 0]),
        ("a i i.1 ii a.1 b", [0, 1, 1, 1, 0, 0]),
        ("A i I II ii B", [0, 1, 2, 2, 1, 0]),
    ],
)
def test_items_are_roman_or_letters_by_their_neighbours(labels, depths):
    text = "These count:\n" + "\n".join(f"({label}) a thing;" for label in labels.split())
    (paragraph,) = split_paragraphs(text)
    assert [item.label for item in paragraph.items] == labels.split()
    assert [item.depth for item in paragraph.items] == depths


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("(1) One.\n(a) item;\n(2) Two.\n(2.1) More.", ["1", "2", "2.1"]),
        ("(1) These:\n1. one;\n2. two.\n(2) Two.", ["1", "2"]),
        ("(a) These:\n(1) one;\n(2) two.\n(b) Two.", ["a", "b"]),
        ("In general.\n(a) These:\n(1) one.\n(b) Two.", ["", "a", "b"]),
        ("\n".join(f"({x}) Text." for x in [*"abcdefghi", "ii", "i"]), list("abcdefghi")),
    ],
)
def test_paragraphs(text, labels):
    assert [paragraph.label for paragraph in split_paragraphs(text)] == labels


@pytest.mark.parametrize(
    ("text", "repealed"),
    [
        ("Deleted", True),
        ("[Repealed, 2001, c. 1, s. 2]", True),
        ("(1) [Repealed]\n(2) and (3) [Repealed]", True),
        ("Repealed by Act 3 of 2001.", True),
        ("[Not in force]", True),
        ("(weggefallen)", True),
        ("削除", True),
        (". . . . . .", True),
        ("(1) [Repealed]\n(2) Dogs must be leashed.", False),
        ("Deleted records must be restored.", False),
        ("The Dog Act is repealed.", False),
    ],
)
def test_repealed(text, repealed):
    assert Article("1", text).repealed is repealed


@seeded
@given(lines)
def test_sentences_lose_no_words(text):
    assert " ".join(text[start:end] for start, end in split_sentences(text)) == text


@seeded
@given(st.lists(lines, min_size=1).map("\n".join))
def test_offsets_cover_the_text_in_order(text):
    paragraphs = split_paragraphs(text)
    assert "\n".join(text[paragraph.start : paragraph.end] for paragraph in paragraphs) == text
    for paragraph in paragraphs:
        edges = [edge for sentence in paragraph.sentences for edge in sentence]
        edges = [paragraph.start, *edges, paragraph.end]
        assert edges == sorted(edges)
        for item in paragraph.items:
            assert text[item.start : item.end].lstrip("(").startswith(item.label)
