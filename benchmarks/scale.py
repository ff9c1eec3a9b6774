"""A country's law on one machine.

Times are given as CPU and wall seconds. Each part keeps its files in --folder.

  civil    REAL models. `lawbot add` of the Civil Code into an empty home.
  growth   STAND-INS. Adds 1, 10 and 50 Civil Codes, each copy with other words.
  build    STAND-INS. Adds the 961 Canadian Acts; with --real, the real models (an hour or more).
  search   REAL encoder for the questions, on the store that `build` left. Latency and memory.
  cold     REAL models, on that store. New processes for search, show and ask, then a small add.
  recall   REAL encoder. Embeds Canadian passages for --seconds, then compares the two indexes.

The stand-ins give each passage a random vector of the encoder's size, and no tags. So they time
all of `add` but the models, and make a store as large and as slow to search as the real one.
"""

import argparse
import hashlib
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

from bot import groups
from bot.dialogue import Dialogue
from bot.incoming import Incoming
from bot.intake import Batch, Intake
from bot.settings import Settings
from bot.terminal import PERSON
from index.law import Law
from index.passage import passages_in_force
from index.store import SAMPLE_FILE, Store
from index.vectors import Part, Vectors, codes_for
from inference.models import Models
from inference.runtime import Floats
from training.questions import FOLDER
from training.statutes import shared_folder, statute

CANADA = shared_folder() / "statutes/canada/all-acts.tar.gz"
CIVIL = shared_folder() / "statutes/text/jp-civil-code-2020-en.txt"
QUESTION = "Can my employer dismiss me without notice while I am on sick leave?"
QUESTIONS = 200
# Recall is measured on this many Acts in turn, the largest of the sample.
ONE_LAW_FILTERS = 5


class RandomVectors:
    def __init__(self, size: int) -> None:
        self._size = size

    def encode(self, text: str) -> Floats:
        seed = int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])
        vector = np.random.default_rng(seed).standard_normal(self._size, np.float32)
        unit: Floats = vector / np.linalg.norm(vector)
        return unit


class NoTags:
    def __init__(self, tasks: Collection[str]) -> None:
        self.tasks = tasks

    def parts(self, task: str, sentences: Sequence[str]) -> list[tuple[()]]:
        return [()] * len(sentences)


@contextmanager
def stand_ins(settings: Settings) -> Iterator[None]:
    real = Models(settings.bundle)
    encoder, tagger = RandomVectors(len(real.encoder.encode("size"))), NoTags(real.tagger.tasks)
    with patch.object(Models, "encoder", encoder), patch.object(Models, "tagger", tagger):
        yield


@contextmanager
def timed(label: str) -> Iterator[None]:
    cpu, wall = time.process_time(), time.perf_counter()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    report(label, time.process_time() - cpu, time.perf_counter() - wall, peak)


def report(label: str, cpu: float, wall: float, kilobytes: int) -> None:
    print(f"{label}: {cpu:.1f} s CPU, {wall:.1f} s wall, peak {kilobytes / 1e6:.2f} GB", flush=True)


def command(home: Path, *arguments: str) -> None:
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-c", "from bot.cli import main; main()", *arguments],
        env=os.environ | {"LAWBOT_HOME": str(home)},
        stdout=subprocess.DEVNULL,
    )
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"lawbot {arguments[0]} failed.")
    wall = time.perf_counter() - started
    report(f"lawbot {arguments[0]}", used.ru_utime + used.ru_stime, wall, used.ru_maxrss)


def emptied(home: Path) -> Settings:
    shutil.rmtree(home, ignore_errors=True)
    return Settings(home=home)


def questions() -> list[str]:
    """Model-written, and about several laws. Only their words are used."""
    lines = (line for path in sorted(FOLDER.glob("search-*.jsonl")) for line in path.open("rb"))
    return random.Random(0).sample([json.loads(line)["text"] for line in lines], QUESTIONS)


def civil(options: argparse.Namespace) -> None:
    command(emptied(options.folder / "civil").home, "add", str(CIVIL), "--date", "2020-04-01")


def growth(options: argparse.Namespace) -> None:
    code = statute("jp-civil-2020")

    def copy(number: int) -> Law:
        # Otherwise the cache would do the work of every copy but the first.
        articles = tuple(
            replace(a, text="\n".join(f"{line} copy{number}" for line in a.text.split("\n")))
            for a in code.articles
        )
        return replace(code, id=f"civil-{number}", articles=articles, date="2020-04-01")

    for times in (1, 10, 50):
        settings, laws = emptied(options.folder / "growth"), [copy(n) for n in range(times)]
        with stand_ins(settings), timed(f"{times} x the Civil Code"):
            Intake(settings).keep(Batch(laws))


def build(options: argparse.Namespace) -> None:
    intake = Intake(settings := emptied(options.folder / "canada"))
    with timed("Read"):
        batch = intake.read([str(CANADA)], "statute", {})
    started = time.process_time()

    def announce(_: str) -> None:
        print(f"Searchable by words after {time.process_time() - started:.1f} s CPU", flush=True)

    with nullcontext() if options.real else stand_ins(settings), timed("Indexed and stored"):
        intake.keep(batch, announce)
    size = sum(path.stat().st_size for path in settings.home.rglob("*") if path.is_file())
    print(f"{len(batch.laws)} laws, {size / 1e6:.0f} MB on disk")


def search(options: argparse.Namespace) -> None:
    with timed("Start, with every model loaded"):
        dialogue = Dialogue(Settings(home=options.folder / "canada"))
    edition, texts = dialogue.edition, questions()
    print(f"{len(edition.library.searcher.passages):,} passages")
    for label, laws in (("all laws", edition.laws(None)), ("one law", edition.laws(["l-2"]))):
        spent = []
        for text in texts:
            cpu, wall = time.process_time(), time.perf_counter()
            groups.search(edition, text, laws)
            spent.append((time.process_time() - cpu, time.perf_counter() - wall))
        (cpu, wall), (slow_cpu, slow_wall) = 1000 * np.percentile(spent, [50, 95], axis=0)
        print(
            f"Search of {label}: median {cpu:.0f} ms CPU, {wall:.0f} ms wall; "
            f"95th percentile {slow_cpu:.0f} ms CPU, {slow_wall:.0f} ms wall"
        )
    with timed("One answer"):
        dialogue.respond(Incoming("1", PERSON, "chat", QUESTION))
    with timed("/reload"):
        print(dialogue.respond(Incoming("2", PERSON, "chat", "/reload")).text)


def cold(options: argparse.Namespace) -> None:
    home = options.folder / "canada"
    command(home, "search", QUESTION)
    command(home, "show", "l-2:240")
    command(home, "ask", QUESTION)
    command(home, "add", str(SAMPLE_FILE), "--id", "small", "--date", "2020-01-01")
    command(home, "remove", "small")


def recall(options: argparse.Namespace) -> None:
    encoder, saved = Models(Settings().bundle).encoder, options.folder / "recall.npz"
    if not saved.exists():
        acts = Store(options.folder / "canada").in_force()
        random.Random(0).shuffle(acts)
        deadline, rows = time.process_time() + options.seconds, []
        # A few hundred from each Act in turn, so that a passage has its usual close neighbours.
        for number, act in enumerate(acts):
            for passage in islice(passages_in_force(act), 300):
                if time.process_time() < deadline:
                    rows.append((number, encoder.encode(passage.search_text)))
        asked = [encoder.encode(text) for text in questions()]
        np.savez(saved, [number for number, _ in rows], [vector for _, vector in rows], asked)
    laws, vectors, asked = np.load(saved).values()
    with patch("index.vectors.APPROXIMATE_FROM", 0):
        index = Vectors([Part(vectors, codes_for(vectors), np.arange(len(laws)))], len(laws))
    largest = np.argsort(-np.bincount(laws))[:ONE_LAW_FILTERS]
    print(f"{len(laws):,} real vectors from {len(set(laws))} Acts, {len(asked)} questions")
    for label, masks in (("all laws", [laws >= 0]), ("one law", [laws == n for n in largest])):
        # The search asks for 100. Asking for 10 shows what the codes find by themselves.
        for count in (100, 10):
            shares = [
                np.isin(
                    np.argsort(-np.where(mask, vectors @ vector, -1))[:10],
                    index.nearest(vector, count, mask)[:10],
                ).mean()
                for mask in masks
                for vector in asked
            ]
            print(f"Recall@10 in {label}, asking for {count}: {np.mean(shares):.4f}")


def main() -> None:
    parts = {part.__name__: part for part in (civil, growth, build, search, cold, recall)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()) / "lawbot-scale")
    parser.add_argument("--real", action="store_true", help="for build")
    parser.add_argument("--seconds", type=float, default=330, help="of CPU time, for recall")
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
