"""Choose a reader by a file's content, and fill in what the file leaves unsaid."""

import re
from dataclasses import replace
from datetime import date
from pathlib import PurePosixPath

from index.law import Kind, Law
from index.readers.encoding import composed, decode
from index.readers.jsonl import read_jsonl
from index.readers.language import guess_language
from index.readers.policy import read_policy_text
from index.readers.provisions import with_unique_numbers
from index.readers.text import read_text
from inference.errors import LawbotError

# e-Gov names a download after the law, the day that this text came into force, and the amendment.
_E_GOV_NAME = re.compile(r"\d{3}[A-Z0-9]{12}_(\d{8})_[A-Z0-9]{15}")
_HTML = re.compile(rb"<(?:!doctype html|html)[\s>]", re.I)
_MARKDOWN_HEADING = re.compile(r"^#{1,6} \S", re.M)


def read_bytes(data: bytes, name: str, kind: Kind = "statute") -> Law:
    path = PurePosixPath(composed(name))
    law = _read(data, path.suffix.lower(), kind == "policy")
    if not law.articles and kind == "policy":
        raise LawbotError("No headings with text under them were found. Give each its own line.")
    if not law.articles:
        raise LawbotError(
            'No articles were found. Each must start a line with its number, such as "Article 1", '
            '"Section 1", "§ 1" or "1.". For a handbook with headings only, use --kind policy.'
        )
    named = _E_GOV_NAME.fullmatch(path.stem)
    return replace(
        law,
        id=_slug(law.id) or _slug(path.stem) or "law",
        kind=kind,
        title=law.title or path.stem.encode(errors="replace").decode(),
        articles=tuple(with_unique_numbers(law.articles)),
        date=_iso_date(law.date or (named[1] if named else "")),
        language=law.language or guess_language(law),
    )


def _read(data: bytes, suffix: str, policy: bool) -> Law:
    """A format's library is imported only when a file needs it, so that answering starts fast."""
    # Without their marks and zeros, the first characters are the same in UTF-8 and UTF-16.
    head = data[:2000].lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\0", b"").lstrip()
    if head.startswith(b"%PDF"):
        from index.readers.pdf import read_pdf, read_pdf_policy

        return read_pdf_policy(data) if policy else read_pdf(data)
    if head.startswith(b"PK\x03\x04"):
        from index.readers.docx import read_docx, read_docx_policy

        return read_docx_policy(data) if policy else read_docx(data)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise LawbotError("It is an encrypted or old Word file. Save it as .docx, unencrypted.")
    if head.startswith(b"<") and (_HTML.search(head) or suffix in (".html", ".htm")):
        from index.readers.html import read_html, read_html_policy

        return read_html_policy(data) if policy else read_html(data)
    if head.startswith(b"<") and suffix != ".md":
        from index.readers.xml import read_xml

        return read_xml(data)
    text = decode(data)
    if head.startswith(b"{") or suffix == ".jsonl":
        return read_jsonl(text)
    if suffix == ".md" or len(_MARKDOWN_HEADING.findall(text)) > 1:
        from index.readers.markdown import read_markdown

        return read_markdown(text, policy)
    return read_policy_text(text) if policy else read_text(text)


def _slug(name: str) -> str:
    return re.sub(r"(?:[^\w.]|_)+", "-", name.lower()).strip("-.")


def _iso_date(stated: str) -> str:
    try:
        day = date.fromisoformat(stated)
    except ValueError:
        return ""
    # Drafting tools write 9999-01-01 where the date is still unknown.
    return day.isoformat() if 1000 < day.year < 3000 else ""
