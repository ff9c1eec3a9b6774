"""lawbot against the same job on the stock libraries, on the same questions, in one run.

The stock pipeline searches by BM25 and all-mpnet-base-v2, then gives the best article to the large
DeBERTa model, in PyTorch. The two take turns on each question, so a busy machine slows both.
"""

import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from scipy.stats import zscore
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from index import counsel
from index.answer import Query
from index.law import Law
from index.library import Library
from index.ngrams import NgramIndex, NgramOptions
from inference.bundle import SHIPPED
from inference.models import Models
from inference.runtime import cache_folder
from training.evaluation.cases import default_files, read_cases
from training.evaluation.run import summary
from training.reader_model import DEBERTA
from training.statutes import statute


class Stock:
    def __init__(self, law: Law) -> None:
        self._texts = [f"{a.caption}. {a.text}" for a in law.articles if not a.repealed]
        self._terms = NgramOptions().terms
        self._words = NgramIndex([Counter(self._terms(text)) for text in self._texts], "bm25")
        self._encoder = SentenceTransformer("sentence-transformers/all-mpnet-base-v2")
        vectors = cache_folder() / f"stock-{law.id}.npy"
        if not vectors.exists():
            seconds, embedded = timed(partial(self._encoder.encode, self._texts, batch_size=8))
            print(f"The stock encoder embedded the law in {seconds:.0f} s.")
            np.save(vectors, embedded)
        self._vectors = np.load(vectors)
        base = {"pretrained_model_name_or_path": DEBERTA.repository, "revision": DEBERTA.revision}
        self._tokenizer = AutoTokenizer.from_pretrained(**base)
        self._model = AutoModelForSequenceClassification.from_pretrained(**base).float()

    @torch.inference_mode()
    def lean(self, text: str) -> str:
        by_words = self._words.scores(dict.fromkeys(self._terms(text), 1))
        by_meaning = self._vectors @ self._encoder.encode(text)
        article = self._texts[np.argmax(2 * zscore(by_meaning) + zscore(by_words))]
        pair = self._tokenizer(article, text, truncation="only_first", return_tensors="pt")
        logits, labels = self._model(**pair).logits[0], self._model.config.label2id
        return "yes" if logits[labels["entailment"]] > logits[labels["contradiction"]] else "no"


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = job()
    return time.perf_counter() - started, result


def time_calls(owner: object, method: str, spent: list[float]) -> None:
    """From now on each call adds its seconds to `spent`. A second call would find a cache."""
    call = getattr(owner, method)

    def timed_call(*arguments: Any) -> Any:
        seconds, result = timed(partial(call, *arguments))
        spent.append(seconds)
        return result

    setattr(owner, method, timed_call)


def main(library: Library, stock: Stock) -> None:
    parts: dict[str, list[float]] = {"search": [], "reading": []}
    time_calls(library.models.encoder, "encode", parts["search"])
    time_calls(library.searcher, "search", parts["search"])
    time_calls(library.models.reader, "read", parts["reading"])
    systems = {"stock": stock.lean, "lawbot": lambda text: counsel.ask(library, Query(text)).lean}
    for lean in systems.values():
        lean("A minor may rescind a contract.")
    for path in default_files():
        cases = [case for case in read_cases(path) if case.answer in ("yes", "no")]
        seconds, right = defaultdict(list), defaultdict(list)
        for case in cases:
            for spent in parts.values():
                spent.clear()
            for name, lean in systems.items():
                taken, given = timed(partial(lean, case.text))
                seconds[name].append(taken)
                right[name].append(given == case.answer)
            for name, spent in parts.items():
                seconds[name].append(sum(spent))
            rest = seconds["lawbot"][-1] - sum(map(sum, parts.values()))
            seconds["checklist and the rest"].append(rest)
        medians = {name: round(statistics.median(own), 3) for name, own in seconds.items()}
        print(path.name, "median seconds:", medians)
        print("  times faster:", round(medians["stock"] / medians["lawbot"], 1))
        for name in systems:
            slow = np.quantile(seconds[name], 0.95)
            print(f"  {name}: 95th percentile {slow:.2f} s, lean right", summary(right[name]))


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        code = statute("jp-civil-2020")
        main(Library([code], Models(SHIPPED), Path(home)), Stock(code))
