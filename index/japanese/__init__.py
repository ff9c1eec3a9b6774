"""Japanese, as a Language. Only its terms and its tagger need the `ja` extra."""

import re
from typing import TYPE_CHECKING

from index.japanese import citations, references
from index.japanese.clauses import POINTS_BACK, clauses
from index.japanese.text import items, terms
from index.language import Cues, Language
from inference.japanese.follow_up import follow_up, same_polarity
from inference.japanese.quantities import comparisons, find_quantities
from inference.japanese.question import asks_something, understand
from inference.japanese.sentences import split_sentences

if TYPE_CHECKING:
    from inference.models import Models


def _models(models: "Models") -> "Models | None":
    from inference.japanese.rule_tagger import RuleTagger

    return models.part("ja", RuleTagger)


_CUES = Cues(
    changes=re.compile("規定にかかわらず|適用しない|適用については|に限り、|とあるのは"),
    borrows=re.compile("準用する|同様とする|例による|とあるのは|規定に反する"),
    by_analogy=re.compile("準用"),
    sets_itself_aside=re.compile(r"\(\w+\) (?:この条|本条)の規定は、.*適用しない"),
    points_back=POINTS_BACK,
    same_case=re.compile("[こそ]の場合"),
    supposes=re.compile(".*(?:とき|場合|ついて|対して)"),
    disapplies=re.compile("この限りで[はな]|適用しない"),
    same_effect=re.compile(".{0,12}同様と(?:する|す)$"),
    undoes=re.compile("無効|(?<!妨げ)(?<!超えることができ)(?<!なければなら)ない$"),
    negation=re.compile("(?<!なければなら)ない$"),
    heading_number=re.compile(r"^第\w+?[編章節款目](?:の\w+?)*\s"),
)

LANGUAGE = Language(
    code="ja",
    official_in="Japan",
    models=_models,
    asked_in=("ja", "en"),
    split_sentences=split_sentences,
    items=items,
    terms=terms,
    quantities=find_quantities,
    comparisons=comparisons,
    find_mentions=references.find_mentions,
    could_name=references.could_name,
    cite=citations.cite,
    plain_citation=citations.plain_citation,
    plain_heading=references.plain_heading,
    mentioned_numbers=citations.mentioned_numbers,
    cues=_CUES,
    clauses=clauses,
    understand=understand,
    asks_something=asks_something,
    follow_up=follow_up,
    same_polarity=same_polarity,
)
