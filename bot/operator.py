"""The operator's one file: contacts, notes, blocks, pins, saved questions and access."""

from collections.abc import Callable
from pathlib import Path

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from tomlkit.exceptions import TOMLKitError

from index.answer import Verdict
from index.glossary import Entry
from inference.errors import LawbotError

FILE_NAME = "operator.toml"
TEMPLATE = Path(__file__).with_name(FILE_NAME)


class _Strict(BaseModel):
    # A misspelt key must not silently leave a law open or a note off.
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Note(_Strict):
    provisions: list[str]
    text: str = Field(min_length=1)


class Pin(_Strict):
    question: str = Field(min_length=1)
    answer: str = Field(min_length=1)


class SavedQuestion(_Strict):
    question: str = Field(min_length=1)
    article: str = ""
    verdicts: list[Verdict] = []


class Operator(_Strict):
    name: str = ""
    referral: str = ""
    emergency: str = Field(default="", max_length=1500)
    verdicts: bool = True
    blocked: list[str] = []
    notes: list[Note] = []
    pins: list[Pin] = []
    checks: list[SavedQuestion] = []
    access: dict[str, list[str]] = {}
    glossary: dict[str, Entry] = {}

    @property
    def laws_named(self) -> set[str]:
        noted = [provision for note in self.notes for provision in note.provisions]
        provisions = [*self.blocked, *noted, *(check.article for check in self.checks)]
        return {*self.access, *(provision.partition(":")[0] for provision in provisions)}


def read_operator(home: Path) -> Operator:
    return _validated(_document(home), home)


def change_operator(home: Path, change: Callable[[tomlkit.TOMLDocument], None]) -> None:
    """Edit the file in place, comments and all. A change that makes it invalid is not written."""
    document = _document(home)
    change(document)
    _validated(document, home)
    home.mkdir(parents=True, exist_ok=True)
    staged = home / f"{FILE_NAME}.new"
    staged.write_text(document.as_string(), encoding="utf-8")
    staged.replace(home / FILE_NAME)


def _document(home: Path) -> tomlkit.TOMLDocument:
    path = home / FILE_NAME
    try:
        return tomlkit.parse((path if path.exists() else TEMPLATE).read_text(encoding="utf-8-sig"))
    except (TOMLKitError, OSError, UnicodeError) as error:
        raise LawbotError(f"Can't read {path}: {error}") from error


def _validated(document: tomlkit.TOMLDocument, home: Path) -> Operator:
    try:
        return Operator.model_validate(document.unwrap())
    except ValidationError as error:
        raise LawbotError(f"{home / FILE_NAME}: {faults(error)}") from error


def faults(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, e['loc']))}: {e['msg']}".lstrip(": ") for e in error.errors()
    )
