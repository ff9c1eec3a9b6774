"""Statutes in Word files, with their automatic numbers written out."""

import io
import re
import zipfile
from collections.abc import Iterator

from index.law import Law
from index.readers.dialects import Element
from index.readers.files import damage_reported, read_zipped
from index.readers.numbering import Numbering, setting
from index.readers.provisions import OMISSION, collapse, row_lines
from index.readers.text import read_lines
from index.readers.xml import parse_xml
from inference.errors import LawbotError

_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-", "footnoteReference": "\0"}
# Contents, and the United Kingdom template's signatures.
_NOT_LAW_STYLE = re.compile(r"toc ?\d|SigBlock", re.I)
_QUOTATION_STYLE = "LQ"
# "1.—(1)": the second number is a field inside the paragraph.
_INLINE_NUMBER = re.compile(r"LISTNUM .*\\l (\d)")


def read_docx(data: bytes) -> Law:
    with damage_reported(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "word/document.xml" not in archive.namelist():
            raise LawbotError("It is an archive inside an archive. Unpack the outer one first.")
        body, styles, numbering = (_part(archive, n) for n in ("document", "styles", "numbering"))
    lines: list[str] = []
    for line in _Document(styles, Numbering(numbering)).lines(body):
        if line != OMISSION:
            lines.append(line)
        elif lines and not lines[-1].endswith(OMISSION):
            lines[-1] += f" {OMISSION}"
    return read_lines(lines, wrapped=False)


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    path = f"word/{name}.xml"
    return parse_xml(read_zipped(archive, path) if path in archive.namelist() else b"<none/>")


class _Document:
    def __init__(self, styles: Element, numbering: Numbering) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iter("style")}
        self._numbering = numbering

    def lines(self, parent: Element) -> Iterator[str]:
        for child in parent:
            if child.tag == "p":
                yield from filter(None, [self._paragraph(child)])
            elif child.tag == "tr":
                yield from row_lines([list(self.lines(cell)) for cell in child.findall("tc")])
            else:
                yield from self.lines(child)

    def _paragraph(self, paragraph: Element) -> str:
        style = setting(self._styles.get(setting(paragraph, "pPr/pStyle")), "name") or ""
        if _NOT_LAW_STYLE.match(style) or paragraph.find("pPr/rPr/del") is not None:
            return ""
        if style.startswith(_QUOTATION_STYLE):
            return OMISSION
        list_id, level = (self._inherited(paragraph, name) for name in ("numId", "ilvl"))
        pieces = [self._numbering.next_label(list_id, int(level or 0)), " "]
        for piece in paragraph.iterfind(".//r/*"):
            if piece.tag == "t":
                pieces.append(piece.text or "")
            elif piece.tag == "instrText" and (field := _INLINE_NUMBER.search(piece.text or "")):
                pieces.append(self._numbering.next_label(list_id, int(field[1]) - 1))
            else:
                pieces.append(_CHARACTERS.get(str(piece.tag), ""))
        return collapse(re.sub(r"\(\0\)|\0", "", "".join(pieces)))

    def _inherited(self, paragraph: Element, name: str) -> str:
        chain = [paragraph]
        style = self._styles.get(setting(paragraph, "pPr/pStyle"))
        while style is not None and style not in chain:
            chain.append(style)
            style = self._styles.get(setting(style, "basedOn"))
        return next(filter(None, (setting(link, f"pPr/numPr/{name}") for link in chain)), "")
