"""Train every Japanese tagger on the project's labels, and print the benchmarks' table.

OMP_NUM_THREADS=1 python -m benchmarks.taggers_ja    about three minutes; needs the statutes
"""

import time
from collections.abc import Sequence

from inference.japanese.tagger import JapaneseTagger
from training.japanese_tagging.labels import Sentence, labelled_sentences
from training.japanese_tagging.recipe import Recipe
from training.tagging.scoring import Pair, score

VARIANTS = {
    "CRF over words": Recipe("words", "iob"),
    "CRF over head and function words": Recipe("reduced", "iob"),
    "CRF over bunsetsu, IOB": Recipe("bunsetsu", "iob"),
    "CRF over bunsetsu, IOE": Recipe("bunsetsu", "ioe"),
    "CRF over bunsetsu, FILC": Recipe("bunsetsu", "filc"),
    "CRF over bunsetsu, FIL": Recipe("bunsetsu", "fil"),
    "IOE, reranked": Recipe("reranked"),
    "IOE, with clusters": Recipe("bunsetsu", clusters=True),
    "BiLSTM-CRF": Recipe("bilstm", clusters=False),
    "BiLSTM-CRF, with clusters": Recipe("bilstm"),
    "Ensemble, with clusters": Recipe(clusters=True),
}


def print_row(name: str, pairs: Sequence[Pair], test: Sequence[Sentence], note: str) -> None:
    no_items = [pair for pair, one in zip(pairs, test, strict=True) if not one.is_item]
    print(f"| {name} | {score(pairs).f1:.1f} | {score(no_items).f1:.1f} | {note} |", flush=True)


def main() -> None:
    test = [one for one in labelled_sentences() if one.split == "test"]
    print("| Tagger | F1 | Without list items | CPU time |\n|---|---|---|---|")
    for name, recipe in VARIANTS.items():
        corpus, started = recipe.own_corpus(), time.process_time()
        print_row(name, recipe.run(corpus), test, f"{time.process_time() - started:.0f} s")
    tagger, started = JapaneseTagger.load(), time.process_time()
    found = tagger.logical_parts([one.text for one in test])
    each = 1000 * (time.process_time() - started) / len(test)
    pairs = [(one.parts, parts) for one, parts in zip(test, found, strict=True)]
    print_row("Ensemble, as shipped", pairs, test, f"{each:.1f} ms to tag a sentence")


if __name__ == "__main__":
    main()
