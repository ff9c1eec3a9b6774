"""Vectors and spans: a cache over the stored text, marked with the model that made each value."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sqlite_utils import Database
from tqdm import tqdm

from index.database import transaction
from index.passage import Passage
from inference.models import Models
from inference.runtime import Floats
from inference.spans import Span
from inference.tagger import Tagger

# Work is saved this often, so that an interrupted run resumes.
_CHUNK = 200


def _create_table(database: Database) -> None:
    database.table("computed").create(
        {"model": str, "hash": str, "value": bytes}, pk=("model", "hash")
    )


def tag_passage(tagger: Tagger, passage: Passage) -> tuple[Span, ...]:
    sentences = [(start, passage.text[start:end]) for start, end in passage.sentences]
    return tuple(span.shifted(start) for start, text in sentences for span in tagger.tag(text))


class Computed:
    def __init__(self, home: Path, models: Models) -> None:
        self._path, self._models = home / "computed.db", models

    def vectors(self, passages: Sequence[Passage]) -> Floats:
        def embed(passage: Passage) -> bytes:
            return self._models.encoder.encode(passage.search_text).tobytes()

        version = self._models.bundle.model_version("encoder")
        values = self._cached(version, {p: p.search_text for p in passages}, embed, "Indexing")
        vectors = np.frombuffer(b"".join(values), np.float32)
        return vectors.reshape(len(passages), -1) if passages else vectors.reshape(0, 1)

    def spans(self, passages: Sequence[Passage]) -> list[tuple[Span, ...]]:
        """Offsets count from the start of each passage."""

        def tag(passage: Passage) -> bytes:
            spans = tag_passage(self._models.tagger, passage)
            return json.dumps([(span.kind, span.ranges) for span in spans]).encode()

        version = self._models.bundle.model_version("tagger")
        values = self._cached(version, {p: p.text for p in passages}, tag, "Tagging")
        return [
            tuple(Span(kind, tuple(map(tuple, ranges))) for kind, ranges in json.loads(value))
            for value in values
        ]

    def _cached(
        self, model: str, texts: dict[Passage, str], compute: Callable[[Passage], bytes], label: str
    ) -> list[bytes]:
        hashes = {p: hashlib.sha256(text.encode()).hexdigest()[:32] for p, text in texts.items()}
        with transaction(self._path, [_create_table]) as database:
            known = dict(
                database.execute("SELECT hash, value FROM computed WHERE model = ?", [model])
            )
        missing = list({digest: p for p, digest in hashes.items() if digest not in known}.items())
        with tqdm(desc=label, total=len(missing), delay=1, leave=False, disable=None) as progress:
            for start in range(0, len(missing), _CHUNK):
                rows = []
                for digest, passage in missing[start : start + _CHUNK]:
                    known[digest] = compute(passage)
                    rows.append({"model": model, "hash": digest, "value": known[digest]})
                    progress.update()
                with transaction(self._path, [_create_table]) as database:
                    database.table("computed").insert_all(rows, replace=True)
        return [known[digest] for digest in hashes.values()]
