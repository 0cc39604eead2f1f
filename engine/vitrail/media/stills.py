"""Reads a picture file for a scene: upright, in sRGB, and no larger than is of use."""

import io
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms

from vitrail.media.pictures import open_picture, test_card
from vitrail.media.sources import Frame, Size, Still
from vitrail.problem import Problem

_ORIENTATION = 0x0112
_ALWAYS_KEPT_PX = 2048


def inspect(path: Path) -> tuple[Still, bool, bool]:
    """From the header alone. Also whether it has alpha, and whether it is an animation."""
    try:
        with Image.open(path) as image:
            # A PNG's `getexif` would decode all of it.
            exif = Image.Image.getexif(image)
            is_turned = exif.get(_ORIENTATION, 1) in (5, 6, 7, 8) and image.format != "TIFF"
            size = (image.height, image.width) if is_turned else image.size
            moves = image.format in ("GIF", "PNG", "WEBP") and getattr(image, "is_animated", False)
            return Still(path, path.stat().st_mtime_ns, size), image.has_transparency_data, moves
    except (OSError, ValueError, EOFError, Image.DecompressionBombError) as error:
        raise Problem(f"cannot read the picture: {error}", path) from None


def load(still: Still, canvas: Size) -> Frame:
    """Premultiplied, so that scaling gives no dark fringe. Raises Problem."""
    image = open_picture(still.path)
    if profile := image.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):  # one for grey or CMYK, which the pixels no longer are
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb) or image
    image = image.convert("RGBa")
    image = image.resize(useful_size(image.size, canvas), Image.Resampling.LANCZOS, reducing_gap=2)
    return Frame((np.frombuffer(image.tobytes(), np.uint8).reshape(image.height, image.width, 4),))


def useful_size(size: Size, canvas: Size) -> Size:
    part = max(canvas[0] / size[0], canvas[1] / size[1], _ALWAYS_KEPT_PX / max(size))
    return size if part >= 1 else (round(size[0] * part) | 1, round(size[1] * part) | 1)


def stand_in() -> Frame:
    return Frame((np.ascontiguousarray(test_card(640, 360)[::-1]),))
