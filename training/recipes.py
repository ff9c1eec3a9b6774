"""What each `lawbot train` command does, from the data to a bundle that /reload can use."""

import logging
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import load_file

from index.citations import resolve
from index.law import Law, fingerprint
from index.library import Library
from index.search import SearchOptions
from index.store import Store
from inference.bundle import SHIPPED, open_bundle
from inference.encoder import Encoder
from inference.errors import LawbotError
from inference.models import ASKED, EXPANSIONS, Models
from inference.runtime import download, load_model, load_tokenizer
from training import calibrate
from training.baselines import train_baseline
from training.baselines.pairs import training_pairs
from training.bundles import start_bundle, update_manifest, write_json
from training.curricula import ENGLISH, Curriculum
from training.emergency import fit_emergency
from training.evaluation.cases import json_lines, read_cases
from training.expansions import asked_words, from_pairs
from training.questions import FOLDER, Labelled
from training.reader import export_reader, train_reader
from training.reader_data import coliee_examples
from training.reader_model import pretrained_reader
from training.retriever import RETRIEVER_RATE, RetrieverTrainer
from training.statutes import statute

log = logging.getLogger(__name__)

_RATE_FURTHER = 2e-4
_REHEARSED = 2000
_AS_NEW = ", as new"


class Workshop:
    def __init__(
        self, source: Path, folder: Path, home: Path, curriculum: Curriculum = ENGLISH
    ) -> None:
        start_bundle(source, folder)
        self._root, self._folder, self._curriculum = folder, folder / curriculum.folder, curriculum
        self._home, self._work = home, home / "training"
        self._folder.mkdir(exist_ok=True)
        self._work.mkdir(parents=True, exist_ok=True)

    def retriever(self, files: Sequence[Path], epochs: int) -> None:
        curriculum = self._curriculum
        if files:
            laws = {law.id: law for law in Store(self._home).in_force()}
            rows = [row for path in files for row in _operator_questions(path, laws)]
            laws = {name: law for name, law in laws.items() if law.language == curriculum.code}
            rows = [row for row in rows if row.law in laws]
            if not rows:
                raise LawbotError("No row has both a text and articles, and no bad rating.")
            known, added = Models(self._folder).asked, asked_words(rows, laws)
            merged = {key: words + Counter(known.get(key)) for key, words in added.items()}
            write_json(self._folder, ASKED, known | merged)
        else:
            rows = self.word_lists()
            laws = {name: statute(name) for name in sorted({row.law for row in rows})}
            # In calibration the sample stands for a law that the encoder has never met.
            rows = [row for row in rows if row.law != "sample"]
        start = self._folder / "encoder.safetensors" if files else None
        trainer = RetrieverTrainer(rows, laws, start, curriculum.encoder)
        for _ in trainer.epochs(epochs, _RATE_FURTHER if files else RETRIEVER_RATE):
            trainer.export(self._folder)
        self.emergency()
        log.info("Trained on %d questions. Serve %s, then /reload.", len(rows), self._root)

    def word_lists(self) -> list[Labelled]:
        """Write them, and give the questions that they were made from."""
        own, borrowed = self._curriculum.questions(), self._curriculum.borrowed()
        laws = {row.law: statute(row.law) for row in own + borrowed}
        familiar = [row for row in own if row.law in (self._curriculum.main_law, "sample")]
        write_json(self._folder, EXPANSIONS, from_pairs(borrowed, laws) | from_pairs(own, laws))
        write_json(self._folder, ASKED, asked_words(familiar, laws))
        return own + borrowed

    def emergency(self) -> None:
        encoder = Encoder(load_model(open_bundle(self._folder), "encoder"))
        fit_emergency(encoder, self._folder, self._curriculum.prefix)

    def entailment(
        self,
        coliee: Sequence[Path],
        epochs: int,
        model: str = "deberta",
        augment: bool = True,
        filter_sentences: int = 0,
    ) -> None:
        curriculum, main = self._curriculum, self._curriculum.main_law
        if curriculum is not ENGLISH and (coliee or model != "deberta"):
            raise LawbotError("COLIEE files and the baselines are for the English models.")
        if model != "deberta":
            pairs = training_pairs(coliee, augment, Models(self._folder).tagger)
            train_baseline(model, pairs, self._folder, epochs, filter_sentences)
            log.info("Trained on %d pairs. Serve %s, then /reload.", len(pairs), self._folder)
            return
        if filter_sentences or not augment:
            raise LawbotError("--filter and --no-augment are for the baselines: add --model.")
        tokenizer = load_tokenizer(download(curriculum.reader, "tokenizer.json"))
        examples = list(curriculum.examples(tokenizer, lambda: self._libraries({main})[main]))
        torch.manual_seed(0)
        reader = pretrained_reader(curriculum.reader)
        if coliee:
            reader.load_state_dict(load_file(SHIPPED / "reader.safetensors"), strict=False)
            rehearsed = random.Random(0).sample(examples, _REHEARSED)
            examples = [*coliee_examples(tokenizer, coliee), *rehearsed]
        log.info("%d examples", len(examples))
        run = fingerprint(repr([open_bundle(SHIPPED).version, examples]))
        train_reader(reader, examples, self._work / f"reader-{run}", epochs, curriculum.reader_rate)
        export_reader(reader, curriculum.reader, self._folder)
        calibration = open_bundle(self._folder).manifest.calibration
        update_manifest(self._folder, **dict(calibration.without_verdicts()))
        log.info(
            "Now run: lawbot train calibration --language %s --out %s", curriculum.code, self._root
        )

    def calibration(self) -> None:
        paths = sorted(FOLDER.glob(f"{self._curriculum.prefix}calibration*.jsonl"))
        cases = [case for path in paths for case in read_cases(path)]
        if self._curriculum is not ENGLISH:
            main_reader = open_bundle(self._root).model_version("reader")
            update_manifest(self._folder, second_reader=main_reader)
            # With few other laws to go by, some questions meet the main one as if it were new.
            cases[::3] = [replace(case, law=case.law + _AS_NEW) for case in cases[::3]]
        names = {case.law for case in cases}
        calibrate.fit_fusion(self._libraries(names), cases, self._folder)
        seen = calibrate.read_all(self._libraries(names), cases)
        calibrate.fit_gates(seen, self._folder, self._curriculum.precision)

    def _libraries(self, names: set[str]) -> dict[str, Library]:
        models, libraries = Models(self._root), {}
        for name in names:
            # In calibration the other laws stand for those that nobody has asked about yet.
            law = statute(name.removesuffix(_AS_NEW))
            options = SearchOptions(use_asked=name == self._curriculum.main_law)
            library = Library([law], models, self._home, options=options)
            if not (own := library.in_language(self._curriculum.code)):
                raise LawbotError(
                    f"{self._folder} needs its tagger, retriever and entailment first."
                )
            libraries[name] = own
        return libraries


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
