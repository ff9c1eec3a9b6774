"""What one reading amounts to: the deciding rule, its checklist, and the signals for the gates."""

import math
from dataclasses import dataclass
from functools import cached_property

from index.answer import Lean
from index.assessment import Assessment, Candidate
from index.library import Library
from index.passage import Passage
from inference.rules import Condition, Rule, State
from inference.spans import Range, overlap

_MARKED = 0.5
# How sure we are of an article that the caller named, in log-odds.
_GIVEN_ARTICLE = 3.0


@dataclass(frozen=True)
class Finding:
    library: Library
    assessment: Assessment
    candidate: Candidate

    @property
    def passage(self) -> Passage:
        return self.candidate.marked[0][0]

    @property
    def whole(self) -> bool:
        """Whether all was read, and a yes or no could only be taken in one way."""
        return self.candidate.premise.complete and not self.assessment.question.doubtful

    @property
    def lean(self) -> Lean:
        stance = self.candidate.reading.stance
        return "yes" if stance["yes"] > stance["no"] else "no"

    @property
    def confidence(self) -> float:
        """The chance that `lean` is right."""
        return max(0.5, self.library.models.calibration.lean.chance(self.signals))

    @cached_property
    def rule(self) -> Rule:
        """Of the paragraph's rules, the one whose conditions the message speaks to most."""

        def spoken_to(rule: Rule) -> float:
            return max((1 - self.chances(c)["none"] for c in rule.conditions), default=_MARKED)

        first, *others = self.library.rules(self.passage)
        rival = max(others, key=spoken_to, default=first)
        return rival if spoken_to(rival) > spoken_to(first) + 0.1 else first

    def chances(self, condition: Condition) -> dict[str, float]:
        start, end = condition.range
        for passage, offset, marked in self.candidate.marked:
            within = (start - offset, end - offset)
            if passage.text == condition.paragraph and overlap(within, (0, marked.tokens[-1][1])):
                return marked.chances(within)
        return {"none": 1.0, "met": 0.0, "unmet": 0.0, "unknown": 0.0}

    @cached_property
    def states(self) -> dict[Condition, State]:
        """Only what the message itself settles."""
        settled: tuple[State, ...] = ("met", "unmet")
        chances = {condition: self.chances(condition) for condition in self.rule.conditions}
        return {c: state for c in chances for state in settled if chances[c][state] > _MARKED}

    @cached_property
    def assumptions(self) -> dict[Condition, State]:
        """What a flat verdict takes for granted: that the rule's case is met, and no exception."""
        assumed: dict[Condition, State] = {}
        while still_open := self.rule.open_conditions(self.states | assumed):
            likeliest = max(still_open, key=lambda condition: self.chances(condition)["met"])
            assumed[likeliest] = "unmet" if likeliest in self.rule.excepted else "met"
        return assumed

    @property
    def consistent(self) -> bool:
        """Whether the checklist, by logic, gives the same answer as the reader."""
        holds_if_applied = self.candidate.reading.direction > 0
        applies = self.rule.applies(self.states | self.assumptions)
        return (applies == holds_if_applied) == (self.lean == "yes")

    @cached_property
    def quotation(self) -> tuple[Passage, Range, Range, float]:
        """The passage, sentence and words that best answer an open question, and their chance."""
        options = []
        for rank, (passage, offset, marked) in enumerate(self.candidate.marked):
            (start, end), chance = marked.answer()
            # A token holds the space before it.
            words = (start + offset + passage.text[start + offset].isspace(), end + offset)
            sentence = max(passage.sentences, key=lambda s: overlap(s, words))
            clipped = (max(words[0], sentence[0]), min(words[1], sentence[1]))
            options.append((passage, sentence, clipped, chance / (1 + rank)))
        return max(options, key=lambda option: option[3])

    @cached_property
    def signals(self) -> dict[str, float]:
        stance, best = self.candidate.reading.stance, self.assessment.hits[0]
        yes, depends, no = (math.log(stance[name] + 1e-6) for name in ("yes", "depends", "no"))
        question, second = self.assessment.question, self.candidate.second
        signals = {
            "best_meaning": max(hit.signals["meaning"] for hit in self.assessment.hits),
            "best_words": best.signals["words"],
            "asked": self.candidate.hit.signals["article_asked"],
            "familiar": float(self.candidate.hit.signals["article_asked"] > 0),
            "meaning": self.candidate.hit.signals["meaning"],
            "share": _log_odds(self.assessment.share),
            "relevance": self.candidate.reading.relevance,
            "statement": float(question.kind == "statement"),
            "margin": min(abs(yes - no), 8),
            "decided": min(max(yes, no) - depends, 6),
            "sure": min(_log_odds(stance[self.lean]), 6),
            "second_sure": _log_odds(second.stance[self.lean]) if second else 0.0,
            "second_relevance": second.relevance if second else 0.0,
            "says_yes": float(self.lean == "yes"),
            "length": math.log(len(f"{question.facts} {question.claim}".split())),
            "consistent": float(self.consistent),
            "missing": max((self.chances(c)["unknown"] for c in self.rule.conditions), default=0),
            "answer": self.quotation[3],
            "one_sentence": float(len(self.quotation[0].sentences) == 1),
            "one_passage": float(len(self.candidate.hit.passages) == 1),
        }
        article = _log_odds(self.library.models.calibration.article.chance(signals))
        return signals | {
            "article": _GIVEN_ARTICLE if self.assessment.given else min(article, _GIVEN_ARTICLE)
        }


def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-3) / (1 - chance + 1e-3))
