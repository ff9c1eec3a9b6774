import io
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from index.readers import Skipped, files, read_law, read_laws
from inference.errors import LawbotError

LAW = b"Article 1 A passenger must pay."


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "laws"
    (folder / "sea").mkdir(parents=True)
    (folder / "sea/ferries.txt").write_bytes(LAW)
    (folder / "notes.txt").write_text("Buy milk.")
    (folder / ".hidden").write_text("Not shown.")
    return folder


def packed(folder, kind):
    return Path(shutil.make_archive(str(folder), kind, folder))


def names(path):
    return sorted(
        f"skipped {Path(found.name).name}" if isinstance(found, Skipped) else found.id
        for found in read_laws(path)
    )


@pytest.mark.parametrize("kind", [None, "zip", "tar", "gztar", "bztar", "xztar"])
def test_a_bad_member_is_skipped(folder, kind):
    assert names(packed(folder, kind) if kind else folder) == ["ferries", "skipped notes.txt"]


def test_an_archive_in_a_folder_is_read(folder):
    packed(folder / "sea", "zip")
    assert names(folder) == ["ferries", "ferries", "skipped notes.txt"]


@pytest.mark.parametrize(
    ("name", "cause"), [("notes.txt", "No articles"), ("gone", "No such file")]
)
def test_a_lone_bad_file_raises(folder, name, cause):
    with pytest.raises(LawbotError, match=f"{name}: {cause}"):
        names(folder / name)


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_a_truncated_archive_raises(folder, kind):
    path = packed(folder, kind)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(LawbotError, match="truncated"):
        names(path)


def test_an_archive_neither_writes_nor_follows_paths(folder):
    outside, link = tarfile.TarInfo("../outside.txt"), tarfile.TarInfo("link.txt")
    outside.size, link.type, link.linkname = len(LAW), tarfile.SYMTYPE, "sea/ferries.txt"
    with tarfile.open(folder / "laws.tar", "w") as archive:
        archive.addfile(outside, io.BytesIO(LAW))
        archive.addfile(link)
    assert names(folder / "laws.tar") == ["outside", "skipped link.txt"]
    assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_ARCHIVE_BYTES"])
def test_archive_limits(folder, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 1)
    with pytest.raises(LawbotError, match="over the limit"):
        names(packed(folder, "zip"))


def test_the_file_limit(folder, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", len(LAW) - 1)
    assert "skipped ferries.txt" in names(packed(folder, "zip"))
    with pytest.raises(LawbotError, match="over the limit"):
        read_law(folder / "sea/ferries.txt")


def test_format_libraries_are_imported_only_when_needed():
    libraries = "{'lxml', 'markdown_it', 'pypdfium2'}"
    code = f"import sys, index.readers; assert not {libraries} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[1])
