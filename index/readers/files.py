"""Bytes from files, folders and archives, within limits. Nothing is unpacked on to the disk."""

import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from lzma import LZMAError
from pathlib import Path, PurePosixPath

from inference.errors import LawbotError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_ARCHIVE_BYTES = 2_000 * MEGABYTE
MAX_MEMBERS = 20_000

_ZIP = b"PK\x03\x04"
_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ")
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    LZMAError,
    EOFError,
    OSError,
    NotImplementedError,
)


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    read: Callable[[], bytes]


def read_file(path: Path) -> bytes:
    try:
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise LawbotError(f"{error.strerror}.") from error


def folder_files(folder: Path) -> list[Path]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in paths if not _is_hidden(path.relative_to(folder).as_posix())]


def is_archive(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(262)
        if not head.startswith(_ZIP):
            return head.startswith(_COMPRESSED) or head.endswith(b"ustar")
        with zipfile.ZipFile(path) as archive:
            return "word/document.xml" not in archive.namelist()
    except _DAMAGE:
        # Reading it as one file will name the cause.
        return False


def archive_members(path: Path) -> Iterator[Member]:
    total = 0
    with damage_reported():
        members = _zip_members(path) if zipfile.is_zipfile(path) else _tar_members(path)
        for count, member in enumerate(members, 1):
            total += member.size
            if count > MAX_MEMBERS or total > MAX_ARCHIVE_BYTES:
                raise LawbotError(
                    f"The archive is over the limit of {MAX_MEMBERS:,} files or "
                    f"{MAX_ARCHIVE_BYTES // MEGABYTE:,} MB unpacked. Add it in parts."
                )
            if not _is_hidden(member.name):
                yield member


@contextmanager
def damage_reported() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise LawbotError("The file is truncated or damaged. Download it again.") from error


def read_zipped(archive: zipfile.ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    _check_size(entry.file_size)
    if entry.flag_bits & 1:
        raise LawbotError("The file is encrypted. Unpack it with its password first.")
    with damage_reported(), archive.open(entry) as file:
        return file.read(entry.file_size)


def _zip_members(path: Path) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                read = partial(read_zipped, archive, entry.filename)
                yield Member(entry.filename, entry.file_size, read)


def _tar_members(path: Path) -> Iterator[Member]:
    with tarfile.open(path) as archive:
        for entry in archive:
            if not entry.isdir():
                yield Member(entry.name, entry.size, partial(_read_tarred, archive, entry))


def _read_tarred(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> bytes:
    _check_size(entry.size)
    with damage_reported():
        file = archive.extractfile(entry) if entry.isfile() else None
        if file is None:
            raise LawbotError("It is a link or a device, not a file.")
        return file.read()


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LawbotError(f"The file is over the limit of {MAX_FILE_BYTES // MEGABYTE} MB.")


def _is_hidden(name: str) -> bool:
    return any(part.startswith(".") and part != ".." for part in PurePosixPath(name).parts)
