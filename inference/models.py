"""The models of one bundle, each loaded when first used."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from inference.bundle import MANIFEST, Bundle, Role, open_bundle
from inference.emergency import EmergencyDetector
from inference.encoder import Encoder
from inference.errors import LawbotError
from inference.reader import Reader
from inference.runtime import load_model
from inference.tagger import Tagger

EXPANSIONS = "expansions.json"
ASKED = "asked.json"
EMERGENCY = "emergency.json"


class _ReaderSource:
    """One reader for a bundle and its parts, which must not refer back to the bundle's models."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle

    @cached_property
    def reader(self) -> Reader:
        return Reader(load_model(self.bundle, "reader"))


class Models:
    def __init__(
        self, folder: Path, tagger: type[Tagger] = Tagger, main: _ReaderSource | None = None
    ) -> None:
        self.bundle, self._tagger = open_bundle(folder), tagger
        self._parts: dict[str, Models | None] = {}
        self.calibration = self.bundle.manifest.calibration
        wanted = self.calibration.second_reader
        self._first = _ReaderSource(self.bundle)
        self._second = (
            main if wanted and main and main.bundle.model_version("reader") == wanted else None
        )
        if wanted and not self._second:
            self.calibration = self.calibration.without_verdicts()
        self.expansions: dict[str, dict[str, float]] = self._json(EXPANSIONS)
        self.asked: dict[str, dict[str, int]] = self._json(ASKED)
        self.emergency = EmergencyDetector(**self._json(EMERGENCY))

    def part(self, name: str, tagger: type[Tagger]) -> "Models | None":
        """Another language's bundle in the sub-folder `name`, if it has all that serving needs."""
        if name not in self._parts:
            folder = self.bundle.folder / name
            self._parts[name] = (
                Models(folder, tagger, self._first) if _is_complete(folder) else None
            )
        return self._parts[name]

    def _json(self, name: str) -> Any:
        if name not in self.bundle.manifest.files:
            raise LawbotError(f"The model bundle {self.bundle.folder} has no {name}.")
        return json.loads((self.bundle.folder / name).read_bytes())

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(load_model(self.bundle, "encoder"))

    @cached_property
    def tagger(self) -> Tagger:
        return self._tagger(load_model(self.bundle, "tagger"))

    @property
    def reader(self) -> Reader:
        return self._first.reader

    @property
    def second_reader(self) -> Reader | None:
        return self._second.reader if self._second else None


def _is_complete(folder: Path) -> bool:
    if not (folder / MANIFEST).exists():
        return False
    manifest = open_bundle(folder).manifest
    return {*get_args(Role), EXPANSIONS, ASKED, EMERGENCY} <= {*manifest.models, *manifest.files}
