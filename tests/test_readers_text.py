import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.readers.text import read_text
from training.statutes import SAMPLE_FILE

SAMPLE = SAMPLE_FILE.read_text(encoding="utf-8")
FERRIES = [
    ("1", "Fares", "(1) A passenger must pay.\n(2) A child travels free."),
    ("2", "Dogs", "A dog must be leashed."),
    ("3", "Storms", "No ferry may sail in a storm."),
]
OPENINGS = [
    "Article 1",
    "Article 2 A fee is due.",
    "1.",
    "2. Fees",
    "3 Fees",
    "Section I",
    "PART 1",
]
OTHER_LINES = [
    "(1)",
    "(Fees)",
    "SCHEDULE",
    "“Fees",
    "is inserted:",
    "due.”",
    "\f",
    "Fees",
    "of",
    "7",
]


def rows(text):
    return [(article.number, article.caption, article.text) for article in read_text(text).articles]


def ferries(layout):
    return "Ferry Act\n" + "".join(layout.format(*row) + "\n" for row in FERRIES)


def wrapped(text, width):
    options = {"break_long_words": False, "break_on_hyphens": False}
    return "\n".join(textwrap.fill(line, width, **options) for line in text.splitlines())


@pytest.mark.parametrize(
    ("layout", "unit"),
    [
        ("({1})\nArticle {0}  {2}", "Article"),
        ("({1})\nARTICLE {0}\n{2}", "Article"),
        ("Article {0}\n{1}\n{2}", "Article"),
        ("Art. {0} – {1}\n{2}", "Article"),
        ("§ {0} {1}\n{2}", "§"),
        ("SEC. {0}. {1}.\n{2}", "Section"),
        ("{1}\n{0}.  {2}", "Section"),
        ("{1}\n{0}.—{2}", "Section"),
        ("{0} {1}\n{2}", "Section"),
    ],
)
def test_layouts(layout, unit):
    law = read_text(ferries(layout))
    assert rows(ferries(layout)) == FERRIES
    assert (law.title, law.articles[0].unit) == ("Ferry Act", unit)


@pytest.mark.parametrize(
    "entry", ["Article {0} {1}", "Article {0} {1} ........ 7", "Article {0}. {1}."]
)
def test_a_table_of_contents_is_not_law(entry):
    listed = [*FERRIES, ("4", "Bicycles", "")]
    contents = "Contents\n" + "".join(entry.format(*row) + "\n" for row in listed) + "SCHEDULE 1\n"
    assert rows(contents + ferries("({1})\nArticle {0}  {2}")) == FERRIES


@pytest.mark.parametrize(
    "text",
    [
        "A duty under\nArticle 7 exists until it is performed.",
        "The right\nArticle 7 exists to protect is personal.",
        "Kinship is governed by\nPart IV (Relatives).",
        "The fee is set in\nArticle 2. It is due at once.",
        "The fee is set in paragraph\n(2) of Article 5.",
    ],
)
def test_a_wrapped_reference_is_running_text(text):
    first, last = read_text(f"Article 1 {text}\nArticle 9 No fee is due.").articles
    assert (first.text, last.number, last.headings) == (text.replace("\n", " "), "9", ())


@pytest.mark.parametrize(
    ("between", "caption", "headings"),
    [
        ("((Dogs)", "Dogs", ()),
        ("(dogs on Deck)", "dogs on Deck", ()),
        ("Ferry Act (Part II\nPart II Animals\n(Dogs)", "Dogs", ("Part II Animals",)),
        ("[12/2004]\nPage 2 of 9\nPART 2\nANIMALS", "", ("PART 2 ANIMALS",)),
    ],
)
def test_nothing_between_articles_leaks_into_the_first(between, caption, headings):
    first, second = read_text(f"Article 1 Fares are due.\n{between}\nArticle 2 No dogs.").articles
    assert (first.text, second.caption, second.headings) == ("Fares are due.", caption, headings)


def test_a_quoted_amendment_is_left_out():
    text = """Article 1 The following is inserted in the Dog Act:
        “Article 2 Dogs must swim.
        Article 3 Cats need not.”
        Article 2 This Act starts today."""
    assert [text for _, _, text in rows(text)] == [
        "The following is inserted in the Dog Act: […]",
        "This Act starts today.",
    ]


def test_schedules_are_law_and_explanatory_notes_are_not():
    schedules = """SCHEDULE 1
        Section 2
        ANIMALS
        1. A goat counts as a dog.
        2. A hen does not.
        SECOND SCHEDULE
        The fare is one coin.
        EXPLANATORY NOTE
        This Act is about ferries."""
    assert rows(ferries("{1}\n{0}. {2}") + schedules) == [
        *FERRIES,
        ("Schedule 1, paragraph 1", "", "A goat counts as a dog."),
        ("Schedule 1, paragraph 2", "", "A hen does not."),
        ("Second Schedule", "", "The fare is one coin."),
    ]


@pytest.mark.parametrize(
    "numbers", ["12 12.1 12.11 12.2 13", "1.9 1.10 1.11", "11 11ZA 11A 12", "3 3-2 3-10", "I IV IX"]
)
def test_inserted_numbers_keep_their_order(numbers):
    text = "".join(f"Section {number} A fee is due.\n" for number in numbers.split())
    assert [number for number, _, _ in rows(text)] == numbers.split()


def test_a_repealed_run_is_found_by_any_of_its_numbers():
    law = read_text("Article 1 Fares are due.\nArticles 2 to 4  Deleted\nArticle 5 No dogs.")
    assert law.find("3").repealed
    assert law.article_count == 2


@pytest.mark.parametrize("page_break", ["\f", ""])
def test_page_headers_are_not_law(page_break):
    lines = wrapped(SAMPLE, 70).splitlines()
    pages = (
        "\n".join([*lines[start : start + 40], "Official Gazette", f"{start // 40 + 1}\n"])
        for start in range(0, len(lines), 40)
    )
    assert rows(page_break.join(pages)) == rows(SAMPLE)


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(
    width=st.integers(40, 160),
    line_end=st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
    space=st.sampled_from([" ", "  ", "\t", "\N{NO-BREAK SPACE}"]),
    unit=st.sampled_from(["Article", "ARTICLE", "article"]),
)
def test_rewrapping_changes_nothing(width, line_end, space, unit):
    text = wrapped(SAMPLE.replace("\nArticle ", f"\n{unit} "), width)
    assert read_text(text.replace("\n", line_end).replace(" ", space)) == read_text(SAMPLE)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(OPENINGS + OTHER_LINES)))
def test_any_order_of_lines_gives_tidy_articles(lines):
    for article in read_text("\n".join(lines)).articles:
        assert all(line and line == " ".join(line.split()) for line in article.text.split("\n"))
