"""Train every variant of the tagger on the project's labels, and print the benchmarks' table.

python -m benchmarks.taggers prepare FILE    needs the statutes and spaCy
python -m benchmarks.taggers run FILE        needs neither, and gives each variant a core
"""

import pickle
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import torch

from inference.spans import RULE, RULE_LAYERS, Scheme, rule_layers
from training.tagging.corpus import Corpus, row_of
from training.tagging.recipe import Recipe
from training.tagging.scoring import row_pairs, score
from training.tagging.syntax import with_features
from training.tagging.tasks import Labelled
from training.tagging.vectors import load_vectors

EPOCHS, MOST_SECONDS = 10, 140


class Variant(NamedTuple):
    model: str
    vectors: bool = True
    features: bool = True
    scheme: Scheme = "iob"


VARIANTS = [
    Variant("crf", vectors=False, features=False),
    Variant("crf", vectors=False),
    Variant("single"),
    Variant("cascade"),
    Variant("multilayer"),
    Variant("mlp1"),
    Variant("mlp2", vectors=False, features=False),
    Variant("mlp2", features=False),
    Variant("mlp2"),
    Variant("mlp2", scheme="ioe"),
    Variant("mlp2", scheme="iobes"),
    Variant("encoder", vectors=False, features=False),
    Variant("encoder", vectors=False),
]


def prepare(path: Path) -> None:
    from training.spans import labelled_sentences

    sentences = labelled_sentences()
    sets = (
        [row_of(Labelled(s.text, rule_layers(s.spans))) for s in sentences if s.split == split]
        for split in ("train", "development", "test")
    )
    path.write_bytes(pickle.dumps(with_features(Corpus(*sets), True)))


def table_row(path: Path, variant: Variant) -> str:
    torch.set_num_threads(1)
    corpus = with_features(pickle.loads(path.read_bytes()), variant.features)
    vectors = load_vectors("minilm") if variant.vectors else None
    recipe = Recipe(
        variant.model, variant.scheme, vectors, afresh=True, epochs=EPOCHS, seconds=MOST_SECONDS
    )
    started = time.monotonic()
    # The small models run no faster on a GPU that they all share.
    trainer = recipe.train(corpus, None if variant.model == "encoder" else "cpu")
    seconds, pairs = time.monotonic() - started, row_pairs(trainer.tagger(), RULE, corpus.test)
    scores = [*(score(pairs, layer).f1 for layer in (*RULE_LAYERS, "")), score(pairs).whole_f1]
    cells = [
        f"`{variant.model}`",
        *("yes" if used else "" for used in (variant.vectors, variant.features)),
        variant.scheme.upper(),
        *(f"{f1:.1f}" for f1 in scores),
        f"{seconds:.0f} s",
    ]
    return f"| {' | '.join(cells)} |"


def run(path: Path) -> None:
    print(
        "| Model | Vectors | Features | Scheme | Layer 1 | 2 | 3 | All | Whole spans | Training |"
    )
    print("|---" * 10 + "|")
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for row in pool.map(partial(table_row, path), VARIANTS):
            print(row, flush=True)


if __name__ == "__main__":
    {"prepare": prepare, "run": run}[sys.argv[1]](Path(sys.argv[2]))
