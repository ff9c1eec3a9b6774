"""What each `lawbot train` command does, from the data to a bundle that /reload can use."""

import logging
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tokenizers import Tokenizer

from index import counsel
from index.citations import resolve
from index.law import Law
from index.library import Library
from index.search import SearchOptions
from index.store import Store
from inference.calibration import Gate
from inference.errors import LawbotError
from inference.models import ASKED, EXPANSIONS, Models
from inference.runtime import download, load_tokenizer
from training import calibrate
from training.augment import METHODS, Augmented, augmented
from training.baselines import train_baseline
from training.baselines.pairs import training_pairs
from training.bundles import start_bundle, update_manifest, write_json
from training.coliee import read_coliee
from training.emergency import fit_emergency
from training.evaluation.cases import json_lines, read_cases
from training.expansions import asked_words, from_pairs
from training.questions import FOLDER, Labelled, held_out, own_questions
from training.reader import train_reader
from training.reader_examples import Example, augmented_example, right_example, wrong_example
from training.reader_model import DEBERTA
from training.retriever import RetrieverTrainer
from training.spans import labelled_sentences
from training.statutes import statute
from training.tagger import train_tagger

log = logging.getLogger(__name__)

_MAIN_LAW = "jp-civil-2020"
RETRIEVER_RATE, _RATE_FURTHER = 1.5e-3, 2e-4
_AUGMENTED_A_METHOD = 30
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
            known, added = Models(self._folder).asked, asked_words(rows, laws)
            merged = {key: words + Counter(known.get(key)) for key, words in added.items()}
            write_json(self._folder, ASKED, known | merged)
        else:
            rows = own_questions("train-*", "search-*")
            laws = {name: statute(name) for name in sorted({row.law for row in rows})}
            self.word_lists(rows, laws)
        trainer = RetrieverTrainer(
            rows, laws, self._folder / "encoder.safetensors" if files else None
        )
        for _ in trainer.epochs(epochs, _RATE_FURTHER if files else RETRIEVER_RATE):
            trainer.export(self._folder)
        fit_emergency(Models(self._folder).encoder, self._folder)
        log.info("Trained on %d questions. Serve %s, then /reload.", len(rows), self._folder)

    def word_lists(self, rows: list[Labelled], laws: Mapping[str, Law]) -> None:
        """These cost no training time, so they also take the questions that the encoder skips."""
        rows = rows + own_questions("asked-*")
        familiar = [row for row in rows if row.law in (_MAIN_LAW, "sample")]
        write_json(self._folder, EXPANSIONS, from_pairs([r for r in rows if r.law in laws], laws))
        write_json(
            self._folder, ASKED, asked_words(familiar, {**laws, "sample": statute("sample")})
        )

    def entailment(
        self,
        coliee: Sequence[Path],
        epochs: int,
        model: str = "deberta",
        augment: bool = True,
        filter_sentences: int = 0,
    ) -> None:
        if model != "deberta":
            pairs = training_pairs(coliee, augment, Models(self._folder).tagger)
            train_baseline(model, pairs, self._folder, epochs, filter_sentences)
            log.info("Trained on %d pairs. Serve %s, then /reload.", len(pairs), self._folder)
            return
        if filter_sentences or not augment:
            raise LawbotError("--filter and --no-augment are for the baselines: add --model.")
        examples = list(self.reader_examples(coliee))
        log.info("%d examples", len(examples))
        train_reader(examples, self._folder, self._work, epochs)
        # The old thresholds were another model's: no flat answers until it is calibrated.
        update_manifest(self._folder, verdict=Gate(), quote=Gate(), direction=1e9)
        log.info("Now run: lawbot train calibration --out %s", self._folder)

    def reader_examples(self, coliee: Sequence[Path]) -> Iterator[Example]:
        tokenizer = load_tokenizer(download(DEBERTA, "tokenizer.json"))
        rows = [
            row
            for row in own_questions("train-*")
            if row.law != _MAIN_LAW or not held_out(row.articles[0])
        ]
        yield from filter(None, (right_example(tokenizer, row, statute(row.law)) for row in rows))
        yield from self._wrong_examples(tokenizer, [row for row in rows if row.law == _MAIN_LAW])
        yield from (augmented_example(tokenizer, made) for made in _some_augmented())
        pairs = [pair for path in coliee for pair in read_coliee(path)]
        for pair in (pair for pair in pairs if pair.answer and pair.articles):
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
        # In calibration the sample stands for a law that nobody has asked about yet.
        options = {name: SearchOptions(use_asked=name == _MAIN_LAW) for name in names}
        return {
            name: Library([statute(name)], models, self._home, options=options[name])
            for name in names
        }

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


def _some_augmented() -> Iterator[Augmented]:
    """A few of each kind: written cases teach this model more for the same time."""
    sentences = [s for s in labelled_sentences() if s.law == _MAIN_LAW and not held_out(s.article)]
    short = [sentence for sentence in sentences if len(sentence.text) < 260]
    made = list(augmented(statute(_MAIN_LAW), short))
    for method in METHODS:
        own = [pair for pair in made if pair.method == method]
        yield from random.Random(0).sample(own, min(_AUGMENTED_A_METHOD, len(own)))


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
