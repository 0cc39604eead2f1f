"""Where a clip, picture, camera or text lies on the canvas."""

from typing import NamedTuple

from vitrail.media.sources import Size, Turn

FITS = ("fit", "fill", "stretch")
_TEXT_MARGIN = 0.02


class Placing(NamedTuple):
    """Both are parts of the canvas, with y up."""

    centre: tuple[float, float]
    extent: tuple[float, float]

    def covers(self, canvas: Size) -> bool:
        """To within a pixel, so that rounding in a clip's size leaves no see-through line."""
        sides = zip(self.extent, self.centre, canvas, strict=True)
        return all(part / 2 - abs(centre - 0.5) > 0.5 - 1 / px for part, centre, px in sides)

    def numbers(self, turn: Turn, canvas: Size) -> tuple[float, ...]:
        """A 3x2 matrix from the canvas to the texture, by columns; then the lengths of the
        texture's two sides on the canvas, in pixels."""
        (x, y), (width, height) = self.centre, self.extent
        if min(width * canvas[0], height * canvas[1]) < 0.01:
            return (0, 0, 0, 0, -1, -1, 1, 1)  # outside it, everywhere
        across, up = (turn[0] / width, turn[1] / width), (-turn[2] / height, -turn[3] / height)
        origin = (0.5 - a * x - b * y for a, b in zip(across, up, strict=True))
        lengths = (width * canvas[0], height * canvas[1])
        return (*across, *up, *origin, *lengths[:: 1 if turn[0] else -1])


def fitted(shape: float, canvas: Size, fit: str, scale: float) -> tuple[float, float]:
    wide = shape * canvas[1] / canvas[0]
    part = max(wide, 1) if fit == "fit" else min(wide, 1)
    return (scale, scale) if fit == "stretch" else (wide / part * scale, scale / part)


def set_in(ems: tuple[float, float], canvas: Size, em: float) -> tuple[float, float]:
    """Text keeps its size until it would not fit."""
    width, height = ems[0] * em * canvas[1] / canvas[0], ems[1] * em
    excess = max(max(width, height) / (1 - 2 * _TEXT_MARGIN), 1)
    return width / excess, height / excess
