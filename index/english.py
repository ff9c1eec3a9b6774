"""English, as a Language."""

import re

from index import structure
from index.citations import mentioned_numbers
from index.clauses import POINTS_BACK, SAME_CASE, SUPPOSES, english_clauses
from index.language import Cues, Language
from index.law import Article
from index.links import could_name
from index.lists import NEGATION
from index.references.english import find_mentions
from inference.follow_up import follow_up, same_polarity
from inference.quantities import comparisons, find_quantities
from inference.question import asks_something, understand


def _cite(article: Article, label: str) -> str:
    if article.through:
        return f"{article.unit}s {article.number} to {article.through}"
    return f"{article.unit} {article.number}{f'({label})' if label else ''}".strip()


_CUES = Cues(
    changes=re.compile(
        r"\b(?:notwithstanding|despite|(?:do|does|shall) not apply|not affected|may not|only if"
        r"|be replaced|application of)\b",
        re.I,
    ),
    borrows=re.compile(
        r"mutatis mutandis|\b(?:also appl(?:y|ies)|same applies|be replaced"
        r"|with (?:any|such|the|all)(?: necessary)? modifications)\b",
        re.I,
    ),
    by_analogy=re.compile("mutatis"),
    sets_itself_aside=re.compile(
        r"\(\w+\) This (?:section|article) (?:does|shall) not apply", re.I
    ),
    points_back=POINTS_BACK,
    same_case=SAME_CASE,
    supposes=SUPPOSES,
    disapplies=re.compile(
        r"\b(?:(?:do|does|shall|will) not apply|(?:does|do|wo)n['’]t apply|not be the case)\b", re.I
    ),
    same_effect=re.compile(r"(?:the same|this) (?:shall )?(?:also )?appl(?:y|ies)", re.I),
    undoes=re.compile(r"\b(?:void|invalid|not(?! (?:be )?(?:preclud|prejudic|exceed|prevent)))\b"),
    negation=NEGATION,
    heading_number=re.compile(r"^\w+ [\dIVXL]+[A-Z]?(?:[-.]\d+)?\b[\s.:—-]*"),
)

LANGUAGE = Language(
    code="en",
    official_in="",
    models=lambda models: models,
    asked_in=("en",),
    split_sentences=structure.split_sentences,
    items=structure.lettered_items,
    terms=lambda options, text: options.terms(text),
    quantities=find_quantities,
    comparisons=comparisons,
    find_mentions=find_mentions,
    could_name=could_name,
    cite=_cite,
    plain_citation=lambda text: text,
    plain_heading=lambda heading: heading,
    mentioned_numbers=lambda question, _: mentioned_numbers(question),
    cues=_CUES,
    clauses=english_clauses,
    understand=understand,
    asks_something=asks_something,
    follow_up=follow_up,
    same_polarity=same_polarity,
)
