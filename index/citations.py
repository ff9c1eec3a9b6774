"""Citations as people type them: `705`, `civil:705`, `art 5(2)`, `26 U.S.C. § 280A`."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from index.language import language_of
from index.law import Article, Law
from index.passage import Passage, passages_of
from index.references import references_in_text
from index.references.catalogue import Catalogue
from index.references.english_names import name_key, names_of
from index.references.english_steps import NUMBER
from inference.errors import LawbotError

_FULL_WIDTH = str.maketrans("０１２３４５６７８９－（）", "0123456789-()")
_UNIT = (
    r"(?:articles?|art\.?|(?:sub)?sections?|sec\.?|ss?\.?|§+|regulation(?= \d{1,3}\b)|reg\."
    r"|(?:sub)?paragraph(?= [\d.]+\())"
)
_FROM_NUMBER = (
    rf"(?P<number>{NUMBER})"
    r"(?:\s*(?:\(|,? para(?:graph|\.)? \(?)(?P<label>\w{1,4}(?:\.\d)?)\)?(?:\(\w{1,5}\))*)?"
    r"(?:,? (?:of )?(?P<after>[^\d\s].*?))??\.?"
)
# A number that is marked as a provision's comes first: in "26 U.S.C. § 280A" it isn't the 26.
_MARKED = re.compile(
    rf"(?P<before>.*?)(?:[:, ]*(?<![\w.]){_UNIT} ?|:|(?<=U\.S\.C\.) |(?<=USC) ){_FROM_NUMBER}", re.I
)
_BARE = re.compile(rf"(?:(?P<before>\D+) )?{_FROM_NUMBER}", re.I)
# Not "section 21 notice", "article 5 in my contract" or "the Housing Act article 20".
_MENTION = re.compile(
    rf"(?<!act )\b(?:article|art\.?|section) ?((?>{NUMBER}))"
    r"(?!(?:\(\w+\))* (?:notice|(?:of|in) (?!the (?:civil )?code)))",
    re.I,
)
_LONGEST = 160


@dataclass(frozen=True)
class Cited:
    law: Law
    article: Article
    label: str = ""

    @classmethod
    def of(cls, passage: Passage) -> "Cited":
        return cls(passage.law, passage.article, passage.paragraph.label)

    @property
    def passages(self) -> list[Passage]:
        return [
            p for p in passages_of(self.law, self.article) if self.label in ("", p.paragraph.label)
        ]


def looks_like_citation(text: str) -> bool:
    """Tell "Civil Code art 5" from a sentence that happens to hold a number."""
    match = _parse(text)
    if not match:
        return False
    name = _name(match)
    prose = re.search(r"\b(?:is|are|must|may|shall|appl\w+|do|does|can|what|if)\b", name, re.I)
    return not name or (match.re is _MARKED and not prose)


def cites_one_of(text: str, laws: Collection[Law]) -> bool:
    """Stricter, for a bare message: "got a section 21 notice" names no law of ours."""
    match = _parse(text) if looks_like_citation(text) else None
    return match is not None and any(_names(_name(match), law) for law in laws)


def resolve_if_citation(text: str, laws: Collection[Law]) -> Cited | None:
    """None for a sentence, where a command takes either."""
    return resolve(text, laws) if looks_like_citation(text) else None


def resolve(text: str, laws: Collection[Law]) -> Cited:
    """Never a guess: a citation of a law that isn't loaded, or of several, is an error."""
    exact = _by_heading(_plain(text), laws) or _in_a_schedule(text, laws)
    match = _parse(text)
    if not exact and not match:
        raise LawbotError("That isn't a citation that I can read. Write it like “Article 5(2)”.")
    found = exact or (_find(match, laws) if match else [])
    if len(found) > 1:
        choices = ", ".join(f"{cited.law.id}:{cited.article.number}" for cited in found[:8])
        raise LawbotError(f"Several laws have that number. Name one: {choices}.")
    return found[0]


def mentioned_numbers(question: str) -> list[str]:
    return [number.lower() for number in _MENTION.findall(question)]


def _by_heading(text: str, laws: Collection[Law]) -> list[Cited]:
    """Schedules and the sections of a policy have names that no pattern describes."""
    text = " ".join(text.split())
    found = []
    for law in laws:
        names = (name for name in (law.id, law.title) if text.lower().startswith(name.lower()))
        rests = (text[len(name) :] for name in names)
        headings = [text, *(rest[1:].strip() for rest in rests if rest.startswith((":", ",")))]
        article = next(filter(None, (law.find(h.strip('“”"')) for h in headings)), None)
        if article:
            found.append(Cited(law, article))
    return found


def _in_a_schedule(text: str, laws: Collection[Law]) -> list[Cited]:
    """ "Paragraph 3 of Schedule 1", however it is put."""
    found = references_in_text(text, Catalogue(laws)) if len(text) <= _LONGEST else []
    whole = [
        r for r in found if r.mention.steps and not (text[: r.start] + text[r.end :]).strip(" .")
    ]
    targets = whole[0].targets if whole else []
    if len(targets) != 1 or targets[0].article.unit:
        return []
    paragraph = targets[0].paragraph
    return [Cited(targets[0].law, targets[0].article, paragraph.label if paragraph else "")]


def _plain(text: str) -> str:
    # A Japanese keyboard types ７０９.
    return language_of(text).plain_citation(text).translate(_FULL_WIDTH)


def _parse(text: str) -> re.Match[str] | None:
    text = " ".join(_plain(text).replace("–", "-").split())
    return _MARKED.fullmatch(text) or _BARE.fullmatch(text) if len(text) <= _LONGEST else None


def _name(match: re.Match[str]) -> str:
    return " ".join(filter(None, (match["before"], match["after"])))


def _find(match: re.Match[str], laws: Collection[Law]) -> list[Cited]:
    name = _name(match)
    named = [law for law in laws if law.id == name] or [law for law in laws if _names(name, law)]
    if not named:
        raise LawbotError(f"I hold no law called “{name}”.")
    found = [
        Cited(law, a, match["label"] or "") for law in named if (a := law.find(match["number"]))
    ]
    if not found:
        where = named[0].title if len(named) == 1 else "the laws that I hold"
        raise LawbotError(f"There is no provision numbered {match['number']} in {where}.")
    if with_label := [cited for cited in found if cited.passages]:
        return with_label
    # An article without paragraphs may have items under such a label.
    if any(item.label == found[0].label for item in found[0].article.paragraphs[0].items):
        return [Cited(found[0].law, found[0].article)]
    raise LawbotError(f"{found[0].article.citation()} has no paragraph ({match['label']}).")


def _names(name: str, law: Law) -> bool:
    def words(text: str) -> set[str]:
        return set(re.findall(r"[^\W\d_]+|\d+", text.lower().replace(".", ""))) - {
            "the",
            "of",
            "please",
            "show",
            "me",
        }

    # The Housing Act is not the National Housing Act.
    title = words(law.title.partition(" (")[0]) - words(law.jurisdiction) - {"sample"}
    if "act" in words(name) and any(word.isalpha() for word in title - words(name)):
        return False
    return words(name) <= words(f"{law.id} {law.title} {law.jurisdiction}") or (
        name_key(name) in names_of(law)
    )
