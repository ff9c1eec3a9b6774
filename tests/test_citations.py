import pytest

from index.citations import looks_like_citation, resolve
from index.law import Article, Law
from index.passage import passages_of
from inference.errors import LawbotError

CODE = Law(
    "civil",
    "Civil Code",
    (
        Article("5", "(1) One.\n(2) Two.\n(3) Three."),
        Article("12.1", "Text."),
        Article("38", "Deleted", through="84"),
        Article("280A", "Text."),
        Article("398", "Text."),
        Article("398-2", "Text."),
    ),
)
TAX = Law("us-usc-t26", "Internal Revenue Code", (Article("280A", "Text.", unit="Section"),))


@pytest.mark.parametrize(
    ("text", "number", "label"),
    [
        ("5", "5", ""),
        ("civil:5(3)", "5", "3"),
        ("art 5(2)", "5", "2"),
        ("Article 5, paragraph 2", "5", "2"),
        ("ARTICLE 398-2", "398-2", ""),
        ("Article\u00a0398–2 of the Civil Code", "398-2", ""),
        ("s. 12.1", "12.1", ""),
        ("§ 280a", "280A", ""),
        ("Article 50", "38", ""),
    ],
)
def test_citations_keep_their_suffixes(text, number, label):
    cited = resolve(text, [CODE])
    assert (cited.article.number, cited.label) == (number, label)
    assert looks_like_citation(text)


def test_a_united_states_citation_finds_its_title():
    assert resolve("26 U.S.C. § 280A", [CODE, TAX]).law is TAX


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("11 U.S.C. 280A", "no law called"),
        ("26 U.S.C. § 280A note", "no law called"),
        ("Article 5 of the Companies Act", "no law called"),
        ("280A", "Name one: civil:280A, us-usc-t26:280A"),
        ("Article 5(9)", "no paragraph"),
        ("Article 6", "no provision numbered 6"),
    ],
)
def test_a_doubtful_citation_is_never_resolved_to_something_else(text, cause):
    with pytest.raises(LawbotError, match=cause):
        resolve(text, [CODE, TAX])


@pytest.mark.parametrize(
    "text", ["Rent is due in 5 days", "Article 5 applies if he is late", "3 week"]
)
def test_a_sentence_with_a_number_is_not_a_citation(text):
    assert not looks_like_citation(text)


@pytest.mark.parametrize(
    ("words", "cited"),
    [
        ("the preceding two paragraphs", ["Article 4(1)", "Article 4(2)"]),
        ("paragraph (1)", ["Article 4(1)"]),
        ("the preceding Article", ["Article 3"]),
        ("Article 1, paragraph (2)", ["Article 1(2)"]),
        ("paragraph 1 of Article 1", ["Article 1(1)"]),
        ("Articles 2 through 3", ["Article 2", "Article 2-2", "Article 3"]),
        ("Articles 2 and 3", ["Article 2", "Article 3"]),
        ("Article 2 of the Companies Act", []),
        ("paragraph (1) of that Article", []),
        ("Section 2", []),
    ],
)
def test_references(words, cited):
    others = [Article(number, "Text.") for number in ("2", "2-2", "3")]
    here = Article("4", f"(1) One.\n(2) Two.\n(3) This follows {words} in full.")
    law = Law("x", "X", (Article("1", "(1) One.\n(2) Two."), *others, here))
    assert [passage.citation for passage in passages_of(law, here)[2].cited] == cited
