"""What each `lawbot train` command does, from the data to a bundle that /reload can use."""

import json
import logging
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tokenizers import Tokenizer

from index import counsel
from index.citations import resolve
from index.law import Law
from index.library import Library
from index.store import Store
from inference.calibration import Gate
from inference.errors import LawbotError
from inference.models import EXPANSIONS, Models
from inference.runtime import download, load_tokenizer
from training import calibrate
from training.bundles import start_bundle, update_manifest
from training.coliee import read_coliee
from training.emergency import fit_emergency
from training.evaluation.cases import json_lines, read_cases
from training.expansions import from_pairs
from training.questions import FOLDER, Labelled, own_questions
from training.reader import train_reader
from training.reader_examples import Example, right_example, wrong_example
from training.reader_model import DEBERTA
from training.retriever import RetrieverTrainer
from training.statutes import statute
from training.tagger import train_tagger

log = logging.getLogger(__name__)

_MAIN_LAW = "jp-civil-2020"
_RATE_AFRESH, _RATE_FURTHER = 1.2e-3, 2e-4
_WRONG_SHARE, _UNCOVERED_SHARE = 0.25, 0.25


class Workshop:
    def __init__(self, source: Path, folder: Path, home: Path) -> None:
        start_bundle(source, folder)
        self._folder, self._home, self._work = folder, home, home / "training"
        self._work.mkdir(parents=True, exist_ok=True)

    def tagger(self, epochs: int) -> None:
        train_tagger(self._folder, epochs)

    def retriever(self, files: Sequence[Path], epochs: int) -> None:
        if files:
            laws = {law.id: law for law in Store(self._home).in_force()}
            rows = [row for path in files for row in _operator_questions(path, laws)]
            if not rows:
                raise LawbotError("No row has both a text and articles, and no bad rating.")
        else:
            rows = own_questions("train-*", "search-*")
            laws = {name: statute(name) for name in sorted({row.law for row in rows})}
            related = json.dumps(from_pairs(rows, laws), separators=(",", ":"))
            (self._folder / EXPANSIONS).write_text(related, encoding="utf-8")
        trainer = RetrieverTrainer(
            rows, laws, self._folder / "encoder.safetensors" if files else None
        )
        for _ in trainer.epochs(epochs, _RATE_FURTHER if files else _RATE_AFRESH):
            trainer.export(self._folder)
        fit_emergency(Models(self._folder).encoder, self._folder)
        log.info("Trained on %d questions. Serve %s, then /reload.", len(rows), self._folder)

    def entailment(self, coliee: Sequence[Path], epochs: int) -> None:
        examples = list(self.reader_examples(coliee))
        log.info("%d examples", len(examples))
        train_reader(examples, self._folder, self._work, epochs)
        # The old thresholds were another model's: no flat answers until it is calibrated.
        update_manifest(self._folder, verdict=Gate(), quote=Gate(), direction=1e9)
        log.info("Now run: lawbot train calibration --out %s", self._folder)

    def reader_examples(self, coliee: Sequence[Path]) -> Iterator[Example]:
        tokenizer = load_tokenizer(download(DEBERTA, "tokenizer.json"))
        rows = [
            row for row in own_questions("train-*") if not (row.held_out and row.law == _MAIN_LAW)
        ]
        yield from filter(None, (right_example(tokenizer, row, statute(row.law)) for row in rows))
        yield from self._wrong_examples(tokenizer, [row for row in rows if row.law == _MAIN_LAW])
        for pair in (
            pair for path in coliee for pair in read_coliee(path) if pair.answer and pair.articles
        ):
            row = Labelled(
                pair.text, pair.answer, "exam", "", tuple(a.number for a in pair.articles)
            )
            yield from filter(None, [right_example(tokenizer, row, Law("", "", pair.articles))])

    def calibration(self) -> None:
        cases = [
            case for path in sorted(FOLDER.glob("calibration*.jsonl")) for case in read_cases(path)
        ]
        names = {case.law for case in cases}
        calibrate.fit_fusion(self._libraries(names), cases, self._folder)
        calibrate.fit_gates(calibrate.read_all(self._libraries(names), cases), self._folder)

    def _libraries(self, names: set[str]) -> dict[str, Library]:
        models = Models(self._folder)
        return {name: Library([statute(name)], models, self._home) for name in names}

    def _wrong_examples(self, tokenizer: Tokenizer, rows: list[Labelled]) -> Iterator[Example]:
        """The search's nearest misses, which the reader must learn to turn down."""
        library = self._libraries({_MAIN_LAW})[_MAIN_LAW]
        for row in rows + own_questions("search-uncovered"):
            chooser = random.Random(f"wrong {row.text}")
            if chooser.random() < (_WRONG_SHARE if row.provisions else _UNCOVERED_SHARE):
                hits = counsel.search(library, row.text)
                wrong = [
                    hit.passage for hit in hits if hit.passage.article.number not in row.articles
                ]
                yield from filter(None, [wrong_example(tokenizer, row, chooser.choice(wrong[:3]))])


def _operator_questions(path: Path, laws: Mapping[str, Law]) -> Iterator[Labelled]:
    for number, row in json_lines(path):
        if (
            not isinstance(row, dict)
            or "text" not in row
            or not isinstance(row.get("articles"), list)
        ):
            raise LawbotError(
                f"{path}, line {number}: a row needs `text` and a list of `articles`."
            )
        if not row["text"] or not row["articles"] or row.get("rating") == "down":
            continue
        try:
            cited = [resolve(str(citation), laws.values()) for citation in row["articles"]]
        except LawbotError as error:
            raise LawbotError(f"{path}, line {number}: {error}") from error
        live = [c for c in cited if c.law is cited[0].law and not c.article.repealed]
        provisions = tuple(c.article.number + (f"({c.label})" if c.label else "") for c in live)
        yield from [Labelled(str(row["text"]), "", "", cited[0].law.id, provisions)] if live else []
