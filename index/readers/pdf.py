"""Statutes in PDF files that have a text layer."""

import pypdfium2  # type: ignore[import-untyped]

from index.law import Law
from index.readers.text import read_text
from inference.errors import LawbotError

# PDFium joins a word that was broken at a hyphen, and leaves this in the hyphen's place.
_HYPHEN_MARK = "\ufffe"


def read_pdf(data: bytes) -> Law:
    try:
        with pypdfium2.PdfDocument(data) as document:
            pages = [page.get_textpage().get_text_range() for page in document]
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise LawbotError("The PDF is encrypted. Save a copy without its password.") from error
        raise LawbotError("The PDF is truncated or damaged. Download it again.") from error
    blank = sum(not page.strip() for page in pages)
    if blank > len(pages) / 2:
        raise LawbotError(
            f"The PDF is a scan: {blank} of its {len(pages)} pages have no text. Run OCR on it."
        )
    return read_text("\f".join(pages).replace(_HYPHEN_MARK, "-"))
