"""Fit a bundle's fusion, gates and thresholds on questions that training never saw."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from index import counsel
from index.assessment import Assessment, assess
from index.finding import Finding
from index.fusion import GENERAL_SIGNALS, SIGNALS, fusion_name
from index.language import understand
from index.library import Library
from inference.calibration import Gate
from training.bundles import update_manifest
from training.evaluation.cases import Case
from training.evaluation.measures import holds, is_gold

log = logging.getLogger(__name__)

_STATEMENT_PRECISION = 0.955
_NEVER = 0.9999
_QUOTE_PRECISION = 0.93
_DIRECTION_PRECISION = 0.95
_WRONGLY_REFUSED = 0.015
_NEEDLESS_DEPENDS = 0.17
# The encoder has learnt our glossary's words, but not those that an operator adds.
_LEAST_GLOSSARY = 3.0


@dataclass(frozen=True)
class Seen:
    case: Case
    library: Library
    assessment: Assessment

    @property
    def finding(self) -> Finding:
        assert self.assessment.chosen
        return Finding(self.library, self.assessment, self.assessment.chosen)


def fit_fusion(libraries: Mapping[str, Library], cases: Sequence[Case], folder: Path) -> None:
    examples: dict[str, list[tuple[np.ndarray, np.ndarray]]] = defaultdict(list)
    for case in cases:
        library, kind = libraries[case.law], understand(case.text).kind
        searcher, vector = library.searcher, library.models.encoder.encode(case.text)
        candidates, signals = searcher.signals(case.text, vector, searcher.within(library.laws))
        gold = np.array([is_gold(case, searcher.passages[i]) for i in candidates])
        familiar = bool(searcher.familiar.all())
        if gold.any():
            used = signals if familiar else signals[:, : len(GENERAL_SIGNALS)]
            examples[fusion_name(kind, familiar)].append((used, gold))
    update_manifest(folder, fusion={name: _fitted_weights(rows) for name, rows in examples.items()})


def _fitted_weights(rows: Sequence[tuple[np.ndarray, np.ndarray]]) -> dict[str, float]:
    """Make the right article as likely as can be, with no weight below zero."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = 0.01 * weights @ weights, 0.02 * weights
        for signals, gold in rows:
            for sign, own in ((1, signals), (-1, signals[gold])):
                scores = own @ weights
                normaliser = np.logaddexp.reduce(scores)
                total, slope = (
                    total + sign * normaliser,
                    slope + sign * np.exp(scores - normaliser) @ own,
                )
        return total, slope

    size = rows[0][0].shape[1]
    bounds = [(_LEAST_GLOSSARY * (name == "glossary"), None) for name in SIGNALS[:size]]
    fitted = minimize(loss, np.full(size, _LEAST_GLOSSARY), jac=True, bounds=bounds)
    return dict(zip(SIGNALS, fitted.x.round(2).tolist(), strict=False))


def read_all(libraries: Mapping[str, Library], cases: Sequence[Case]) -> list[Seen]:
    seen = []
    for case in tqdm(cases, "Reading", mininterval=30):
        library, question = libraries[case.law], understand(case.text)
        assessment = assess(library, question, counsel.search(library, case.text), False)
        seen += [Seen(case, library, assessment)] if assessment.chosen else []
    return seen


def fit_gates(seen: Sequence[Seen], folder: Path, precision: float) -> None:
    """`precision` is the share of the verdicts on questions that must be right."""

    def on_article(case: Case, finding: Finding) -> bool:
        return is_gold(case, finding.passage)

    search = (
        "best_meaning",
        "best_words",
        "meaning",
        "share",
        "relevance",
        "statement",
        "asked",
        "familiar",
    )
    article = _Fit([(s.case, s.finding) for s in seen], search, on_article).gate(0.8)
    for library in {id(s.library): s.library for s in seen}.values():
        library.models.calibration.article = article
    rows = [(s.case, s.finding) for s in seen]
    polar = [(case, f) for case, f in rows if f.assessment.question.kind != "open"]
    decidable = [(case, f) for case, f in polar if case.answer in ("yes", "no")]
    opens = [(case, f) for case, f in rows if f.assessment.question.kind == "open"]
    reading = ("article", "margin", "decided", "consistent", "statement")

    uncovered = _Fit(rows, search, lambda case, _: case.answer == "unknown")
    lean = _Fit(decidable, reading, lambda case, f: f.lean == case.answer)
    doubts: tuple[str, ...] = (*reading, "missing", "sure", "says_yes", "length", "relevance")
    doubts += ("second_sure", "second_relevance") * any(f.candidate.second for _, f in polar)
    verdict = _Fit(polar, doubts, lambda c, f: f.lean == c.answer and on_article(c, f))
    depends = _Fit(
        polar, (*reading, "missing"), lambda c, f: c.answer == "depends" and on_article(c, f)
    )
    quoting = ("article", "relevance", "answer", "one_sentence", "one_passage")
    quote = _Fit(
        opens, quoting, lambda c, f: holds(f.quotation[0].text[slice(*f.quotation[1])], c.quote)
    )

    yes_or_no = np.array(
        [c.answer in ("yes", "no") and not f.signals["statement"] for c, f in polar]
    )
    update_manifest(
        folder,
        article=article,
        uncovered=uncovered.gate(
            np.quantile(uncovered.chances[~uncovered.labels], 1 - _WRONGLY_REFUSED)
        ),
        lean=lean.gate(0.5),
        verdict=_verdict_gate(verdict, polar, precision),
        depends=depends.gate(np.quantile(depends.chances[yes_or_no], 1 - _NEEDLESS_DEPENDS)),
        quote=quote.gate(_precise_from(quote.chances, quote.labels, _QUOTE_PRECISION, never=1)),
        direction=_direction_threshold(
            [(c, f) for c, f in polar if c.direction and on_article(c, f)]
        ),
    )


class _Fit:
    def __init__(
        self,
        rows: Sequence[tuple[Case, Finding]],
        names: Sequence[str],
        label: Callable[[Case, Finding], bool],
    ) -> None:
        signals = np.array([[finding.signals[name] for name in names] for _, finding in rows])
        self.labels = np.array([label(*row) for row in rows])
        scale = signals.std(axis=0) + 1e-6
        model = LogisticRegression(max_iter=2000).fit(signals / scale, self.labels)
        self.chances = model.predict_proba(signals / scale)[:, 1]
        self._weights = dict(zip(names, (model.coef_[0] / scale).round(4).tolist(), strict=True))
        self._bias = round(float(model.intercept_[0]), 4)

    def gate(self, threshold: float) -> Gate:
        return Gate(weights=self._weights, bias=self._bias, threshold=round(float(threshold), 4))


def _verdict_gate(fit: _Fit, rows: Sequence[tuple[Case, Finding]], precision: float) -> Gate:
    """Questions and statements must each be precise. The gap between them becomes a weight."""
    right = np.array([finding.lean == case.answer for case, finding in rows])
    statements = np.array([finding.signals["statement"] > 0 for _, finding in rows])

    def threshold(name: str, among: np.ndarray, wanted: float) -> float:
        lowest = _precise_from(fit.chances[among], right[among], wanted, _NEVER)
        passed = right[among & (fit.chances >= lowest)]
        report = "Of %d %s, %d pass the verdict gate, and %d of those are right."
        log.info(report, among.sum(), name, len(passed), passed.sum())
        return lowest

    for_questions = threshold("questions", ~statements, precision)
    for_statements = threshold("statements", statements, _STATEMENT_PRECISION)
    gate = fit.gate(for_questions)
    gate.weights["statement"] += round(float(logit(for_questions) - logit(for_statements)), 4)
    return gate


def _precise_from(scores: np.ndarray, right: np.ndarray, precision: float, never: float) -> float:
    """The lowest score from which that share of the rows is right.

    One wrong row is added, so that a short run of luck opens no gate.
    """
    order = np.argsort(-scores)
    enough = np.flatnonzero(np.cumsum(right[order]) / np.arange(2, len(order) + 2) >= precision)
    return float(scores[order][enough[-1]]) if len(enough) else never


def _direction_threshold(rows: Sequence[tuple[Case, Finding]]) -> float:
    directions = np.array([finding.candidate.reading.direction for _, finding in rows])
    right = (directions > 0) == np.array([case.direction == "yes" for case, _ in rows])
    return round(_precise_from(np.abs(directions), right, _DIRECTION_PRECISION, never=1e9), 3)
