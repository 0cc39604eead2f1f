"""A contact sheet: one labelled picture for each file."""

import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from vitrail.check.report import Report
from vitrail.problem import Problem
from vitrail.show.library import stem

TILE = (192, 108)
_LABEL_PX, _GAP_PX = 16, 4
_FINE, _ODD, _FAILED = "#d8d8d8", "#ffc040", "#ff6060"


def prepare(path: Path) -> None:
    """Refuses a sheet that could not be written, before the long wait for it."""
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise Problem("the sheet's name must end in .png or .jpg.", path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Problem(f"cannot write it: {error.strerror}.", path) from None


def write(reports: Sequence[Report], path: Path) -> None:
    columns = max(math.ceil(math.sqrt(len(reports) * 0.8)), 1)
    rows = max(math.ceil(len(reports) / columns), 1)
    cell = (TILE[0] + _GAP_PX, TILE[1] + _LABEL_PX + _GAP_PX)
    sheet = Image.new("RGB", (columns * cell[0] + _GAP_PX, rows * cell[1] + _GAP_PX), "#242424")
    for index, report in enumerate(reports):
        tile = Image.new("RGB", (TILE[0], TILE[1] + _LABEL_PX), "#242424")
        pen = ImageDraw.Draw(tile)
        colour = _FAILED if report.error else _ODD if report.warnings else _FINE
        if report.picture is not None:
            picture = Image.fromarray(report.picture)
            tile.paste(picture, ((TILE[0] - picture.width) // 2, (TILE[1] - picture.height) // 2))
        if word := "failed" if report.error else "NaN" if report.nan else "black" * report.black:
            pen.text((4, 3), word, colour)
        pen.text((1, TILE[1] + 2), _label(report.path), colour)
        sheet.paste(
            tile, (index % columns * cell[0] + _GAP_PX, index // columns * cell[1] + _GAP_PX)
        )
    try:
        sheet.save(path)
    except OSError as error:
        raise Problem(f"cannot write it: {error.strerror or error}.", path) from None


def _label(path: Path) -> str:
    return stem(str(path)).encode(errors="replace").decode()
