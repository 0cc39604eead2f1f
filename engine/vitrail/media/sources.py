"""What a media scene shows, as plain records, and the pictures that come out of them."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

Size = tuple[int, int]
Turn = tuple[float, ...]  # a 2x2 matrix from the shown picture to the stored one, with y down
UPRIGHT = (1.0, 0.0, 0.0, 1.0)
Planes = tuple[NDArray[Any], ...]  # each is rows, columns and components, top row first


class Layout(NamedTuple):
    """How a clip's frames reach the GPU: as luma and chroma, or as one plane of four bytes."""

    pixel_format: str  # FFmpeg's name
    bits: int = 8
    has_alpha: bool = False
    chroma: Size | None = None  # that plane's size
    order: str = "rgb"  # of the first three components: "yuv", "gbr", "rgb" or "bgr"


@dataclass(frozen=True)
class Clip:
    path: Path
    version: int  # its modification time, so that a replaced file is another clip
    size: Size
    layout: Layout
    seconds: float
    fps: float  # on average
    first_pts: int
    decoder: str
    is_intra: bool  # every frame can be decoded alone
    can_seek: bool

    @property
    def frame_bytes(self) -> int:
        layout, pixels = self.layout, math.prod(self.size)
        if layout.chroma is None:
            return 4 * pixels
        samples = pixels * (1 + layout.has_alpha) + 2 * math.prod(layout.chroma)
        return samples * (1 if layout.bits == 8 else 2)


@dataclass(frozen=True)
class Still:
    path: Path
    version: int
    size: Size  # upright


@dataclass(frozen=True)
class Text:
    font: Path | None  # None chooses among the installed ones


@dataclass(frozen=True)
class Camera:
    pass


Source = Clip | Still | Text | Camera


@dataclass(frozen=True)
class Media:
    """A shader's `media`."""

    source: Source
    shape: float  # width over height as it is shown; 0 if only its pictures tell
    is_solid: bool  # it has no alpha
    turn: Turn = UPRIGHT


@dataclass(frozen=True, eq=False)
class Frame:
    planes: Planes
    start_s: float = 0.0
    end_s: float = math.inf
    em_px: int = 1  # of text
