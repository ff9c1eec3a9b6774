"""Rules drawn as pictures that read on a phone. Each part has a colour, a shape and a word."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from bot.present.layout import Row, keyword_shown
from bot.wording import spoken, tr
from index.language import MAIN
from inference.errors import LawbotError
from inference.spans import SpanKind

# Slack and Telegram each take ten pictures in one message.
MOST_PICTURES = 10
WIDTH, TALLEST = 1080, 2160

_MARGIN, _PADDING, _GAP, _INDENT, _KEY_WIDTH, _DEEPEST = 40, 22, 10, 48, 176, 3
_LABEL_WIDTH, _JOINER_GAP = 104, 50
_BODY, _KEY, _TITLE, _SMALL = 43, 31, 60, 33
_INK, _MUTED, _PAPER, _LINE = "#1b1f27", "#555d6b", "#ffffff", "#d5d9e0"
_FOOT = 150
_CAUTION = "Laid out by a program: check it against the text. Not legal advice."


@dataclass(frozen=True)
class Script:
    """What a writing system needs: two font files, and the pieces between which a line may end."""

    # Each is a package, and a path within it.
    regular: tuple[str, str]
    bold: tuple[str, str]
    pieces: re.Pattern[str]
    # By this share of its size, the font hangs lower than the layout allows for.
    drop: float = 0


@dataclass(frozen=True)
class Section:
    """A paragraph: its heading, and the rows of each of its rules."""

    heading: str
    rules: Sequence[Sequence[Row]]


@dataclass(frozen=True)
class _Look:
    name: str
    strong: str
    tint: str
    rounding: int


@dataclass(frozen=True)
class _Strip:
    """What goes on a page in one piece: a heading, or some lines of a row."""

    lines: tuple[str, ...]
    row: Row | None
    above: int
    # How many of the last lines are our remark.
    ours: int = 0

    @property
    def height(self) -> int:
        keys = len(_key_lines(self.row.keyword)) * _leading(_KEY) if self.row else 0
        text = max(len(self.lines) * _leading(_BODY), keys + 8)
        return text + (2 * _PADDING - 8 if self.row else 0)


# In Japanese a line may end anywhere but after an opening bracket, before a stop, a closing
# bracket or a small kana, or inside a Latin word or a number.
_JAPANESE_PIECE = (
    r"[（「『(]*(?:[!-'*-~]+|\S)[、。，．）」』)・ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ]* *"
)
SCRIPTS = {
    "en": Script(
        ("font_source_sans_pro", "files/SourceSansPro-Regular.ttf"),
        ("font_source_sans_pro", "files/SourceSansPro-Bold.ttf"),
        re.compile(r"\S+ *"),
    ),
    "ja": Script(
        ("noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
        ("noto_cjk_sans_jp_bold", "NotoSansCJKjp-Bold.otf"),
        re.compile(_JAPANESE_PIECE),
        drop=0.16,
    ),
}
# Blue, green and orange from the palette of Okabe and Ito, darkened to carry white letters.
_LOOKS: dict[SpanKind, _Look] = {
    "requisite": _Look("condition", "#0a62a3", "#e4f0fa", 26),
    "effectuation": _Look("effect", "#08704f", "#e2f4ea", 4),
    "exception": _Look("exception", "#ad4700", "#fdeedd", 12),
}


def draw_pictures(
    title: str, notes: Sequence[str], sections: Sequence[Section], language: str
) -> tuple[list[bytes], bool]:
    """PNG files, and whether they hold it all: past MOST_PICTURES the rest is left out."""
    # Every script's font has the Latin letters too.
    pen = _Pen(SCRIPTS[spoken() if language == MAIN else language])
    head = [(line, _TITLE) for line in pen.wrap(title, _TITLE, WIDTH - 2 * _MARGIN, True)[:2]]
    small = (line for note in notes for line in pen.wrap(note, _SMALL, WIDTH - 2 * _MARGIN)[:3])
    head += [(line, _SMALL) for line in small][:9]
    top = _MARGIN + sum(_leading(size) for _, size in head) + 12
    room = TALLEST - top - _FOOT
    pages, whole = _paged(_runs(pen, sections, room), room)
    numbers = [
        tr("{number} of {count}", number=i, count=len(pages)) * (len(pages) > 1)
        for i in range(1, len(pages) + 1)
    ]
    numbers[-1] += tr(", and the text goes on") * (not whole)
    return [pen.page(head, top, *page) for page in zip(pages, numbers, strict=True)], whole


def _runs(pen: "_Pen", sections: Sequence[Section], room: int) -> Iterator[list[_Strip]]:
    """The strips of each rule, with its heading if it has one."""
    most = (room - 5 * _leading(_BODY)) // _leading(_BODY)
    for section in sections:
        for number, rows in enumerate(section.rules, 1):
            count = tr("Rule {number} of {count}", number=number, count=len(section.rules)) * (
                len(section.rules) > 1
            )
            heading = " · ".join(filter(None, (section.heading, count)))
            run = [_Strip((heading,), None, 26)] if heading else []
            for row in rows:
                width = WIDTH - _MARGIN - _PADDING - _text_left(row)
                # Beside a keyword, a label has no room in the margin.
                words = f"{row.label} {row.words}" if row.keyword else row.words
                ours = pen.wrap(row.aside, _BODY, width)
                lines = [*pen.wrap(words, _BODY, width), *ours] or [""]
                for start in range(0, len(lines), most):
                    shown = tuple(lines[start : start + most])
                    remarked = max(0, start + len(shown) - len(lines) + len(ours))
                    run.append(_Strip(shown, row, _JOINER_GAP if row.joiner else _GAP, remarked))
            yield run


def _paged(runs: Iterator[list[_Strip]], room: int) -> tuple[list[list[_Strip]], bool]:
    """A rule starts a new page rather than be cut, unless no page could hold it."""
    pages: list[list[_Strip]] = [[]]
    for run in runs:
        for i, strip in enumerate(run):
            together = [strip] if i else run if _height(run) <= room else run[:2]
            if pages[-1] and _height([*pages[-1], *together]) > room:
                if len(pages) == MOST_PICTURES:
                    return pages, False
                carried = (
                    tr("{heading}, continued", heading=run[0].lines[0])
                    if run[0].row is None
                    else tr("Continued")
                )
                pages.append([_Strip((carried,), None, 26)] * bool(i))
            pages[-1].append(strip)
    return pages, True


class _Pen:
    def __init__(self, script: Script) -> None:
        self._script = script

    def wrap(self, text: str, size: int, width: int, bold: bool = False) -> list[str]:
        font, lines, used = self._font(size, bold), [""], 0.0
        for piece in self._script.pieces.findall(re.sub(r"\s", " ", text)):
            for part in piece if _length(font, piece) > width else [piece]:
                if used + _length(font, part.rstrip()) > width:
                    lines.append("")
                    used = 0
                lines[-1] += part
                used += _length(font, part)
        return [line.rstrip() for line in lines if line.strip()]

    def page(
        self, head: Sequence[tuple[str, int]], top: int, strips: Sequence[_Strip], number: str
    ) -> bytes:
        image = Image.new("RGB", (WIDTH, top + _height(strips) + _FOOT), _PAPER)
        canvas, y = ImageDraw.Draw(image), _MARGIN - 10
        for line, size in head:
            large = size == _TITLE
            canvas.text((_MARGIN, y), line, _INK if large else _MUTED, self._font(size, large))
            y += _leading(size)
        y = top
        for strip in strips:
            self._strip(canvas, strip, y + strip.above)
            y += strip.above + strip.height
        self._foot(canvas, y + 26, number)
        file = io.BytesIO()
        image.save(file, "PNG", compress_level=3)
        return file.getvalue()

    def _strip(self, canvas: ImageDraw.ImageDraw, strip: _Strip, y: int) -> None:
        if strip.row is None:
            canvas.text((_MARGIN, y + 6), strip.lines[0], _INK, self._font(_BODY - 5, True))
            return
        look, left = _LOOKS[strip.row.part], _left(strip.row)
        canvas.rounded_rectangle((left, y, WIDTH - _MARGIN, y + strip.height), 14, look.tint)
        if strip.row.joiner:
            between = (left + _PADDING, y - _JOINER_GAP / 2)
            canvas.text(
                between,
                keyword_shown(strip.row.joiner),
                look.strong,
                self._font(_KEY + 2, True),
                "lm",
            )
        y += _PADDING - 6
        if keys := _key_lines(strip.row.keyword):
            bottom = y + 12 + len(keys) * _leading(_KEY)
            box = (left + 14, y + 2, left + _KEY_WIDTH - 16, bottom)
            # A word that only joins is drawn hollow, so that IF, THEN and UNLESS stand out.
            joins = strip.row.keyword in ("AND", "OR")
            fill, ink = (_PAPER, look.strong) if joins else (look.strong, _PAPER)
            canvas.rounded_rectangle(box, look.rounding, fill, look.strong, 3)
            for i, key in enumerate(keys):
                middle = ((box[0] + box[2]) / 2, y + 7 + (i + 0.5) * _leading(_KEY))
                canvas.text(middle, key, ink, self._font(_KEY, True), "mm")
        else:
            size = _BODY - 4 if len(strip.row.label) <= 4 else _KEY - 3
            at = (left + _PADDING, y + _BODY - 1)
            canvas.text(at, strip.row.label, look.strong, self._font(size, True), "ls")
        for i, line in enumerate(strip.lines):
            ink = _MUTED if i >= len(strip.lines) - strip.ours else _INK
            at = (_text_left(strip.row), y + i * _leading(_BODY) - round(self._script.drop * _BODY))
            canvas.text(at, line, ink, self._font(_BODY))

    def _foot(self, canvas: ImageDraw.ImageDraw, y: int, number: str) -> None:
        font, x = self._font(_SMALL), float(_MARGIN)
        top = y + 14 - self._script.drop * _SMALL
        canvas.line((_MARGIN, y, WIDTH - _MARGIN, y), _LINE, 2)
        for look in _LOOKS.values():
            canvas.rounded_rectangle((x, y + 24, x + 36, y + 50), look.rounding // 2, look.strong)
            canvas.text((x + 46, top), tr(look.name), _MUTED, font)
            x += 74 + _length(font, tr(look.name))
        canvas.text((WIDTH - _MARGIN, top), number, _INK, font, "ra")
        canvas.text((_MARGIN, top + 46), tr(_CAUTION), _MUTED, font)

    def _font(self, size: int, bold: bool = False) -> ImageFont.FreeTypeFont:
        return _font(self._script.bold if bold else self._script.regular, size)


@cache
def _font(file: tuple[str, str], size: int) -> ImageFont.FreeTypeFont:
    try:
        path = str(files(file[0]) / file[1])
    except ModuleNotFoundError as error:
        raise LawbotError(
            tr("Pictures in Japanese need a font: pip install -c constraints.txt '.[ja]'")
        ) from error
    # The other engine depends on a library of the system's, so pictures would vary by machine.
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(4096)
def _length(font: ImageFont.FreeTypeFont, text: str) -> float:
    return font.getlength(text)


def _key_lines(keyword: str) -> list[str]:
    shown = keyword_shown(keyword)
    return re.findall(r"\S.{0,6}(?= |$)", shown) if shown.isascii() else shown.split()


def _leading(size: int) -> int:
    return round(size * 1.28)


def _height(strips: Sequence[_Strip]) -> int:
    return sum(strip.above + strip.height for strip in strips)


def _left(row: Row) -> int:
    return _MARGIN + _INDENT * min(row.depth, _DEEPEST)


def _text_left(row: Row) -> int:
    return _left(row) + (_KEY_WIDTH if row.keyword else _LABEL_WIDTH if row.label else _PADDING)
