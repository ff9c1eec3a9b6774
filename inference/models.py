"""The models of one bundle, each loaded when first used."""

import json
from functools import cached_property
from pathlib import Path

from inference.bundle import open_bundle
from inference.encoder import Encoder
from inference.reader import Reader
from inference.runtime import load_model
from inference.tagger import Tagger

EXPANSIONS = "expansions.json"


class Models:
    def __init__(self, folder: Path) -> None:
        self.bundle = open_bundle(folder)
        self.calibration = self.bundle.manifest.calibration
        related = folder / EXPANSIONS
        listed = EXPANSIONS in self.bundle.manifest.files
        self.expansions: dict[str, dict[str, float]] = json.loads(related.read_bytes()) if listed else {}

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(load_model(self.bundle, "encoder"))

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(load_model(self.bundle, "tagger"))

    @cached_property
    def reader(self) -> Reader:
        return Reader(load_model(self.bundle, "reader"))
