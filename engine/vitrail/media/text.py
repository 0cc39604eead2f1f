"""Sets text as a mask, in a font that has its letters."""

import logging
import os
import sys
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vitrail.media.sources import Frame
from vitrail.problem import Problem, suggest
from vitrail.show.library import FONTS

log = logging.getLogger(__name__)

_EM_PX = 320
_MAX_SIDE_PX, _MAX_PIXELS = 6000, 4_000_000
_SAMPLE_PX = 24
_FOLDERS = {
    "darwin": ("~/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts"),
    "win32": ("%LOCALAPPDATA%/Microsoft/Windows/Fonts", "%WINDIR%/Fonts"),
}.get(
    sys.platform, ("~/.local/share/fonts", "~/.fonts", "/usr/local/share/fonts", "/usr/share/fonts")
)
# By file name. Any other installed font comes after these.
_PREFERRED = (
    *("arialbold", "segoeuib", "dejavusansbold", "notosansbold", "liberationsansbold"),
    *("notosanscjkbold", "hiraginosansgb", "applesdgothicneo", "arialunicode"),
    *("msyhbd", "yugothb", "malgunbd", "nirmalab", "leelauib"),
)


def font_name(path: Path) -> str:
    """Raises Problem if it is no font."""
    try:
        return " ".join(filter(None, ImageFont.truetype(path, _SAMPLE_PX).getname()))
    except OSError as error:
        raise Problem(f"cannot read the font: {error}.", path) from None


def typeset(text: str, own: Path | None, name: str, align: str) -> Frame:
    """In the installed font of that `name`, or `own`, or else the first that covers the text."""
    # Typing a line break is hard in most OSC apps.
    lines = unicodedata.normalize("NFC", text).replace("\\n", "\n").expandtabs(4).splitlines()
    text = "\n".join(
        "".join(x for x in line if unicodedata.category(x) not in ("Cc", "Cs")) for line in lines
    )
    path = _choose(text, _named(name) or own)
    sample = _font(path, _SAMPLE_PX)
    pen = ImageDraw.Draw(Image.new("L", (1, 1)))
    left, top, right, bottom = pen.multiline_textbbox((0, 0), text, sample)
    width, height = (max(side, 1) / _SAMPLE_PX for side in (right - left, bottom - top))
    em = min(_EM_PX, _MAX_SIDE_PX / max(width, height), (_MAX_PIXELS / (width * height)) ** 0.5)
    font, spacing, margin = _font(path, max(int(em), 2)), em / 4, int(em / 8) + 1
    box = pen.multiline_textbbox((0, 0), text, font, spacing=spacing, align=align)
    # Odd sides: some drivers compile a program again for a texture whose side is a power of two.
    size = (int(box[2] - box[0] + 2 * margin) | 1, int(box[3] - box[1] + 2 * margin) | 1)
    mask = Image.new("L", size)
    at = (margin - box[0], margin - box[1])
    ImageDraw.Draw(mask).multiline_text(at, text, 255, font, spacing=spacing, align=align)
    return Frame((np.asarray(mask)[..., None],), em_px=int(font.size))


def _font(path: Path | None, size_px: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(path, size_px) if path else ImageFont.load_default(size_px)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font


def _fold(name: str) -> str:
    return "".join(filter(str.isalnum, name)).casefold()


@cache
def _installed() -> dict[str, Path]:
    folders = (Path(os.path.expandvars(each)).expanduser() for each in _FOLDERS)
    files = (x for each in folders for x in sorted(each.rglob("*")) if x.suffix.lower() in FONTS)
    return {_fold(path.stem): path for path in files}


def _named(name: str) -> Path | None:
    """Only ever an installed font: a name is not a path."""
    fonts = _installed() if name.strip() else {}
    found = fonts.get(_fold(name)) or fonts.get(_fold(name) + "regular")
    if name.strip() and not found:
        near = suggest(name, (path.stem for path in fonts.values()))
        log.warning('There is no installed font "%s".%s', name[:80], near)
    return found


def _candidates() -> Iterator[Path]:
    fonts = _installed()
    yield from (fonts[name] for name in _PREFERRED if name in fonts)
    # LastResort has a box for every letter.
    yield from (path for name, path in fonts.items() if name != "lastresort")


def _choose(text: str, wanted: Path | None) -> Path | None:
    letters = {x for x in text if unicodedata.category(x)[0] in "LNPS"}
    if wanted and all(_has(wanted, x) for x in letters):
        return wanted
    for each in _candidates():
        if all(_has(each, x) for x in (*letters, " ")):
            return each
    path = wanted or next(_candidates(), None)
    if missing := "".join(sorted(x for x in letters if not _has(path, x)))[:20]:
        log.warning('No installed font has all of this text. "%s" cannot be shown.', missing)
    return path


@lru_cache(maxsize=64)
def _sample(path: Path | None) -> ImageFont.FreeTypeFont:
    return _font(path, _SAMPLE_PX)


@lru_cache(maxsize=8192)
def _has(path: Path | None, letter: str) -> bool:
    """Pillow does not tell, so see whether it draws what it draws for a letter that no font has."""
    try:
        drawn, unknown = (_sample(path).getmask(x) for x in (letter, "\U0010ffff"))
    except OSError:  # broken, or of bitmaps only
        return False
    return letter == " " or (drawn.size, bytes(drawn)) != (unknown.size, bytes(unknown))
