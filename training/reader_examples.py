"""Labelled questions as the reader will meet them: with the right passages, or a wrong one."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from index.law import Law
from index.passage import Passage
from index.premise import Premise, select_premise
from inference.question import understand
from inference.reader import MARKS, STANCES, build_pair
from inference.spans import overlap
from training.augment import Augmented
from training.questions import Labelled

IGNORED = -100
_LONGEST = 260
_GOLD_BUDGET = 190
_CONTEXT_BUDGET = 140


@dataclass(frozen=True)
class Example:
    """`marks` has a class for each token; `relevant` has a passage's tokens and its label."""

    token_ids: list[int]
    stance: int
    direction: int
    marks: list[int]
    relevant: tuple[tuple[list[int], bool], ...]


def right_example(tokenizer: Tokenizer, row: Labelled, law: Law) -> Example | None:
    gold = [Passage(law, article, paragraph) for article, paragraph in row.paragraphs(law)]
    question = understand(row.text)
    premise = select_premise(tokenizer, question, gold, _GOLD_BUDGET)
    if not premise or not premise.complete or len(premise.excerpts) < len(gold):
        return None
    # Seeded by the text, so that the cache of activations outlives changes to other rows.
    chooser = random.Random(row.text)
    if chooser.random() < 0.45:
        context = gold[0].cited + gold[0].siblings()
        chooser.shuffle(context)
        wider = select_premise(tokenizer, question, gold + context, _CONTEXT_BUDGET)
        premise = (
            wider if wider and len(wider.excerpts) > len(gold) and _holds(wider, gold) else premise
        )
    return _example(tokenizer, row, premise, gold)


def wrong_example(tokenizer: Tokenizer, row: Labelled, passage: Passage) -> Example | None:
    premise = select_premise(tokenizer, understand(row.text), [passage], 0)
    return _example(tokenizer, row, premise, []) if premise else None


def augmented_example(tokenizer: Tokenizer, made: Augmented) -> Example:
    pair = build_pair(tokenizer, [made.premise], "", made.claim)
    unmarked = [IGNORED] * len(pair.token_ids)
    relevant = ((list(pair.pieces[0]), True),)
    return Example(pair.token_ids, STANCES.index(made.answer), IGNORED, unmarked, relevant)


def _holds(premise: Premise, passages: Sequence[Passage]) -> bool:
    return {p.key for p in passages} <= {excerpt.passage.key for excerpt in premise.excerpts}


def _example(
    tokenizer: Tokenizer, row: Labelled, premise: Premise, gold: list[Passage]
) -> Example | None:
    pair = build_pair(tokenizer, premise.texts, premise.facts, understand(row.text).claim)
    if len(pair.token_ids) > _LONGEST:
        return None
    marks, relevant = [IGNORED] * len(pair.token_ids), []
    keys = [passage.key for passage in gold]
    for excerpt, piece in zip(premise.excerpts, pair.pieces, strict=True):
        relevant.append((list(piece), excerpt.passage.key in keys))
        if excerpt.passage.key in keys and row.marks:
            labelled = row.marks_in(excerpt.text)
            for position, token in piece.items():
                states = [mark.state for mark in labelled if overlap(mark.range, token)]
                marks[position] = MARKS.index(states[-1] if states else "none")
    decided = gold and row.answer in STANCES
    return Example(
        pair.token_ids,
        stance=STANCES.index(row.answer) if decided else IGNORED,
        direction=int(row.direction == "yes") if decided and row.direction else IGNORED,
        marks=marks,
        relevant=tuple(relevant),
    )
