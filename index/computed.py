"""Vectors and spans: a cache over the stored text, marked with the model that made each value."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal

import numpy as np
from sqlite_utils import Database
from tqdm import tqdm

from index.database import transaction
from index.law import Law
from index.passage import Passage
from index.progress import progress
from index.shard import characters_in, code_version, digest_of
from index.workers import mapped
from inference.errors import LawbotError
from inference.models import Models
from inference.runtime import Floats
from inference.spans import RULE, Part, Span, rule_spans
from inference.tagger import Tagger

# Work is saved this often, so that an interrupted run resumes.
_SAVED_EVERY = 200
# One worker's share at a time.
_CHUNK = 25

# A value as it is stored: the model that made it, its text's hash, and its bytes.
Row = tuple[str, str, bytes]


def _create_table(database: Database) -> None:
    database.table("computed").create(
        {"model": str, "hash": str, "value": bytes}, pk=("model", "hash")
    )


def _create_finished(database: Database) -> None:
    database.table("finished").create({"law": bytes, "work": str, "model": str}, pk=("law", "work"))


def _create_relations(database: Database) -> None:
    database.table("relations").create({"law": bytes, "model": str, "value": bytes}, pk="law")


_MIGRATIONS = (_create_table, _create_finished, _create_relations)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def tag_passage(tagger: Tagger, passage: Passage) -> tuple[Span, ...]:
    return rule_spans(passage_parts(tagger, RULE, [passage])[0])


def passage_parts(tagger: Tagger, task: str, passages: Sequence[Passage]) -> list[list[Part]]:
    """Offsets count from the start of each passage."""
    found = iter(tagger.parts(task, [p.text[a:b] for p in passages for a, b in p.sentences]))
    return [
        [
            Part(label, tuple((start + a, start + b) for a, b in ranges))
            for start, _ in passage.sentences
            for label, ranges in next(found)
        ]
        for passage in passages
    ]


class Computed:
    def __init__(self, home: Path, models: Models) -> None:
        self._path, self._models = home / "computed.db", models

    def vectors(self, passages: Sequence[Passage]) -> Floats:
        def embed(chunk: list[Passage]) -> list[bytes]:
            return [self._models.encoder.encode(p.search_text).tobytes() for p in chunk]

        version = self._models.bundle.model_version("encoder")
        values = self._cached(version, [(p, p.search_text) for p in passages], embed, "encoder")
        vectors = np.frombuffer(b"".join(values), np.float32)
        return vectors.reshape(len(passages), -1) if passages else vectors.reshape(0, 1)

    def spans(self, passages: Sequence[Passage]) -> list[tuple[Span, ...]]:
        return [rule_spans(parts) for parts in self.parts(RULE, passages)]

    def parts(self, task: str, passages: Sequence[Passage]) -> list[tuple[Part, ...]]:
        values = self.tagged(
            task, passages, lambda chunk: passage_parts(self._models.tagger, task, chunk)
        )
        return [
            tuple(Part(label, tuple(map(tuple, ranges))) for label, ranges in value)
            for value in values
        ]

    def tagged(
        self, name: str, passages: Sequence[Passage], compute: Callable[[list[Passage]], list[Any]]
    ) -> list[Any]:
        """Any JSON value for each passage, kept until its text, the tagger or `name` changes."""

        def as_json(chunk: list[Passage]) -> list[bytes]:
            return [json.dumps(value).encode() for value in compute(chunk)]

        version = self._tagger_version(name)
        values = self._cached(version, [(p, p.text) for p in passages], as_json, "tagger")
        return [json.loads(value) for value in values]

    def once_each(self, name: str, laws: Sequence[Law], work: Callable[[Law], object]) -> None:
        """Tag whole laws, and note which, so that a start need not look at their passages."""
        if not laws:
            return
        model = self._tagger_version(code_version())
        with self._open() as database:
            rows = database.table("finished").rows_where("work = ? AND model = ?", [name, model])
            finished = {row["law"] for row in rows}
        waiting = [law for law in laws if digest_of(law) not in finished]
        with progress(f"Finding {name}", sum(map(characters_in, waiting)), "characters") as done:
            for law in waiting:
                work(law)
                with self._open() as database:
                    row = digest_of(law), name, model
                    database.execute("INSERT OR REPLACE INTO finished VALUES (?, ?, ?)", row)
                done(characters_in(law))

    def relations(self, law: Law, find: Callable[[], bytes]) -> bytes:
        """A whole law's, kept until the law, the tagger or the code changes."""
        key = digest_of(law), self._tagger_version(code_version())
        with self._open() as database:
            query = "SELECT value FROM relations WHERE law = ? AND model = ?"
            if kept := database.execute(query, key).fetchone():
                return bytes(kept[0])
        value = find()
        with self._open() as database:
            database.execute("INSERT OR REPLACE INTO relations VALUES (?, ?, ?)", [*key, value])
        return value

    def keep_relations_of(self, laws: Iterable[Law]) -> None:
        """They hold a law's own words, which should not outlast it."""
        wanted = set(map(digest_of, laws))
        with self._open() as database:
            held = database.execute("SELECT law FROM relations")
            gone = [row for row in held if row[0] not in wanted]
            database.conn.executemany("DELETE FROM relations WHERE law = ?", gone)

    def lacking(self, passages: Sequence[Passage]) -> list[Passage]:
        """Those with no vector or no spans yet."""
        hashes = [(_hash(p.search_text), _hash(p.text)) for p in passages]
        vectors = self._known(self._models.bundle.model_version("encoder"), [h for h, _ in hashes])
        spans = self._known(self._tagger_version(RULE), [h for _, h in hashes])
        pairs = zip(passages, hashes, strict=True)
        return [p for p, (searched, own) in pairs if searched not in vectors or own not in spans]

    def rows(self) -> list[Row]:
        """Everything, for another machine to `store`."""
        with self._open() as database:
            return list(database.execute("SELECT model, hash, value FROM computed"))

    def store(self, rows: Sequence[Row]) -> None:
        with self._open() as database:
            database.conn.executemany("INSERT OR REPLACE INTO computed VALUES (?, ?, ?)", rows)

    @contextmanager
    def _open(self) -> Iterator[Database]:
        try:
            with transaction(self._path, _MIGRATIONS) as database:
                yield database
        except LawbotError as error:
            # A full disk or a lock raises a subclass, and is no reason to lose the work.
            if type(error.__cause__) is sqlite3.DatabaseError:
                raise LawbotError(
                    f"{error}. Delete it: it is a cache, and is made again."
                ) from error
            raise

    def _tagger_version(self, name: str) -> str:
        return f"{self._models.bundle.model_version('tagger')} {name}"

    def _known(self, model: str, hashes: list[str]) -> dict[str, bytes]:
        with self._open() as database:
            return dict(
                database.execute(
                    "SELECT hash, value FROM computed WHERE model = ?"
                    " AND hash IN (SELECT value FROM json_each(?))",
                    [model, json.dumps(hashes)],
                )
            )

    def _cached(
        self,
        model: str,
        texts: list[tuple[Passage, str]],
        compute: Callable[[list[Passage]], list[bytes]],
        role: Literal["encoder", "tagger"],
    ) -> list[bytes]:
        hashes = [_hash(text) for _, text in texts]
        known = self._known(model, hashes)
        missing = {h: pair for h, pair in zip(hashes, texts, strict=True) if h not in known}
        if missing:
            # Workers would each load a copy, and Ctrl-C would wait for their downloads.
            getattr(self._models, role)
        # Texts of like length need little padding, and with the longest first workers end together.
        digests = sorted(missing, key=lambda digest: -len(missing[digest][1]))
        passages = [missing[digest][0] for digest in digests]
        chunks = (passages[start : start + _CHUNK] for start in range(0, len(passages), _CHUNK))
        values = zip(digests, chain.from_iterable(mapped(compute, chunks)), strict=True)
        label = "Indexing" if role == "encoder" else "Tagging"
        with tqdm(desc=label, total=len(missing), delay=1, leave=False, disable=None) as bar:
            while done := dict(islice(values, _SAVED_EVERY)):
                self.store([(model, digest, value) for digest, value in done.items()])
                known |= done
                bar.update(len(done))
        return [known[digest] for digest in hashes]
