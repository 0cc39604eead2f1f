"""Where the canvas lands on a screen: fit, corner pin, rotation and flips. No GL calls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vitrail.render.targets import Size
from vitrail.show.output import CORNERS

Matrix = NDArray[np.float64]
Box = tuple[float, float, float, float]  # left, bottom, width, height
SQUARE = tuple(CORNERS.values())


@dataclass(frozen=True)
class Placement:
    """The frame is the part of the canvas that an unpinned screen shows, as 0..1 with y up."""

    to_screen: Matrix  # from the frame to the screen's pixels
    crop: Box  # the frame within the canvas, as 0..1
    size_px: tuple[float, float]  # of the frame before it is pinned

    def bounds(self, screen: Size) -> tuple[int, int, int, int]:
        """The pixels that it touches."""
        corners = np.array([(*corner, 1.0) for corner in SQUARE]) @ self.to_screen.T
        points = np.clip((corners[:, :2] / corners[:, 2:]).round(6), 0, screen)
        low, high = np.floor(points.min(0)).astype(int), np.ceil(points.max(0)).astype(int)
        return int(low[0]), int(low[1]), int(high[0] - low[0]), int(high[1] - low[1])

    def from_viewport(self, viewport: Box) -> Matrix:
        """From 0..1 across those pixels to the frame."""
        return np.asarray(np.linalg.solve(self.to_screen, _box(viewport[:2], viewport[2:])), float)


def place(
    canvas: Size, screen: Size, settings: Mapping[str, Any], corners: Sequence[Sequence[float]]
) -> Placement | None:
    """None if it misses the screen. All but the turns and flips is as the audience sees it."""
    turns = int(settings["rotate"]) // 90
    view = np.array(screen[::-1] if turns % 2 else screen, float)
    ratios = view / canvas
    scale = {"fit": ratios.min(), "fill": ratios.max(), "stretch": ratios}.get(settings["fit"], 1)
    size = np.maximum(np.rint(np.multiply(canvas, scale)), 1)
    start = (view - size) // 2
    if settings["fit"] == "pixels":
        right, down = np.rint(settings["offset"])
        start = np.array([right, view[1] - size[1] - down])
    low, high = np.maximum(start, 0), np.minimum(start + size, view)
    if (high <= low).any():
        return None
    mirror = np.array([settings["flip_x"], settings["flip_y"]], float)
    quarter = np.array([[0.0, 1, 0], [-1, 0, 1], [0, 0, 1]])
    to_screen = (
        _box((0, 0), screen)
        @ np.linalg.matrix_power(quarter, turns)
        @ _box(mirror, 1 - 2 * mirror)
        @ _box(low / view, (high - low) / view)
        @ _pin(corners)
    )
    (left, bottom), (width, height) = (low - start) / size, (high - low) / size
    return Placement(to_screen, (left, bottom, width, height), tuple(high - low))


def is_convex(corners: Sequence[Sequence[float]]) -> bool:
    """Only then is there a perspective that takes the picture's corners to them."""
    edges = np.roll(corners, -1, axis=0) - np.array(corners)
    following = np.roll(edges, -1, axis=0)
    bends = edges[:, 0] * following[:, 1] - edges[:, 1] * following[:, 0]
    return bool((bends > 1e-6).all() or (bends < -1e-6).all())


def _box(start: Any, size: Any) -> Matrix:
    return np.array([[size[0], 0, start[0]], [0, size[1], start[1]], [0, 0, 1]], float)


def _pin(corners: Sequence[Sequence[float]]) -> Matrix:
    rows = []
    for (u, v), (x, y) in zip(SQUARE, corners, strict=True):
        rows += [[u, v, 1, 0, 0, 0, -u * x, -v * x], [0, 0, 0, u, v, 1, -u * y, -v * y]]
    return np.append(np.linalg.solve(rows, np.ravel(corners)), 1).reshape(3, 3)
