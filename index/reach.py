"""How far a provision reaches: whom its law covers, and whether a contract may set it aside."""

import re

from index.law import Article
from index.passage import Passage, passages_of

_APPLICATION = re.compile(
    r"(?:application|(?:material |territorial )?scope|extent)(?: of (?:this |the )?(?:act|code"
    r"|part|division|chapter))?|適用(?:の?範囲|除外)",
    re.I,
)
_CONTRACT_HEADING = re.compile(r"\b(?:contracts?|leases?|sales?|loans?)\b|契約|貸借|売買", re.I)
_DISPLACEABLE = re.compile(
    r"\b(?:otherwise agree|agreed otherwise|special agreement|particular intention)"
    r"|別段の(?:意思|合意)|特約がない",
    re.I,
)


def application_clause(passage: Passage) -> Passage | None:
    """The provision that says whom this part of the law covers, or else the whole law."""

    def shared_headings(article: Article) -> int:
        pairs = zip(article.headings, passage.article.headings, strict=False)
        return next((i for i, (a, b) in enumerate(pairs) if a != b), len(article.headings))

    def governs(article: Article) -> bool:
        whole_law = re.search(
            r"\bthis (?:Act|Code|Regulation) (?:applies|does not apply|extends|binds)"
            r"|この法律(?:の規定)?は、.{0,200}適用(?:する|しない)",
            article.text,
            re.I,
        )
        same_part = re.search(r"\bthis Part\b", article.text, re.I) and shared_headings(article)
        within = bool(article.headings) and shared_headings(article) == len(article.headings)
        return bool(whole_law or same_part or within)

    clauses = [
        a
        for a in passage.law.articles
        if _APPLICATION.fullmatch(a.caption) and not a.repealed and governs(a)
    ]
    nearest = max(clauses, key=shared_headings, default=None)
    return (
        passages_of(passage.law, nearest)[0] if nearest and nearest is not passage.article else None
    )


def is_displaceable(passage: Passage) -> bool:
    headings = " ".join(passage.article.headings)
    cued = _CONTRACT_HEADING.search(headings) or _DISPLACEABLE.search(passage.text)
    return passage.law.kind == "statute" and bool(cued)
