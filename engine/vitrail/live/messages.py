"""What the processes of a running show say to each other, besides a Show, Changes and Sound."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from vitrail.param import Value
from vitrail.problem import Problem
from vitrail.settings import Settings

if TYPE_CHECKING:
    import socket

    import numpy as np
    from numpy.typing import NDArray

    from vitrail.glsl.shader import Shader
    from vitrail.media import shelf
    from vitrail.render.programs import Trial
    from vitrail.show.model import Show

Size = tuple[int, int]


@dataclass(frozen=True)
class Options:
    """What `vitrail play` was asked for."""

    settings: Settings
    target: str | None = None
    sets: tuple[str, ...] = ()
    window: Size | None = None
    size: Size | None = None
    fps: float | None = None
    headless: bool = False
    considerate: bool = False  # never cover the only screen unasked
    browser: bool = True
    fresh: bool = False
    restore: int = 0
    blackout: bool = False


class Screen(NamedTuple):
    name: str
    x: int
    y: int
    width: int
    height: int
    primary: bool = False
    rate_hz: float = 0.0
    mirrored: bool = False

    def __str__(self) -> str:
        rate = f" at {self.rate_hz:.4g} Hz" if self.rate_hz else ""
        notes = ", primary" * self.primary + ", mirrored" * self.mirrored
        return f"{self.name} ({self.width}x{self.height}{rate}{notes})"


# From the supervisor.


class Connect(NamedTuple):
    """A new line between the desk and the stage or the curtain."""

    peer: str
    socket: "socket.socket"


class StageDied(NamedTuple):
    by_itself: bool  # it crashed or hung; nobody ended it
    in_pass: frozenset[str]  # the shaders that it was waiting for, if it was wary


class Quit(NamedTuple):
    """In either direction. With a problem, the show could not start."""

    problem: Problem | None = None


class Crashed(NamedTuple):
    """To the parent, from a process that ends on a fault of its own."""

    traceback: str


# From the desk.


class Placement(NamedTuple):
    screen: Screen
    window: Size | None = None  # None covers the screen
    on_top: bool = False


class Epoch(NamedTuple):
    """The `perf_counter` reading at which show time was 0."""

    seconds: float


class Load(NamedTuple):
    """A shader that the probe has drawn."""

    path: str
    serial: int
    shader: "Shader"
    trials: "list[Trial]"
    seconds_per_megapixel: float


class Drop(NamedTuple):
    paths: list[str]


class Warm(NamedTuple):
    """Programs that the stage wants the probe to draw first, and the answer: those that it drew."""

    trials: "list[Trial]"
    lasting: bool = False  # or else the next wish replaces this one


class Wary(NamedTuple):
    """The last stage went down. Until this `perf_counter` reading, each pass is waited for."""

    until: float


class Begin(NamedTuple):
    """Every shader that is in play has been sent, or refused."""


class Samples(NamedTuple):
    samples: "NDArray[np.float32]"
    rate: int
    first_at: float


class Cued(NamedTuple):
    """What the cues would launch, to be pre-rolled."""

    media: "shelf.Cued"


class WantPreview(NamedTuple):
    private: bool
    show: "Show | None" = None  # of the private preview, if it has changed


# Between the desk and a probe.


class Try(NamedTuple):
    path: str
    canvas: Size
    thumbnail: bool = False
    # No picture is up, so an earlier verdict will do, even if the driver's cache has gone.
    is_start: bool = False


class Tried(NamedTuple):
    shader: "Shader"
    trials: "list[Trial]"
    seconds_per_megapixel: float
    thumbnail: bytes


class Entry(NamedTuple):
    name: str
    role: str = ""  # empty until the file has been read, and "none" if it is no shader
    description: str = ""
    tags: tuple[str, ...] = ()
    problem: str = ""
    stamp: str = ""  # changes when the file does


# From the stage and the curtain.


class Hello(NamedTuple):
    """What a stage already holds when a desk joins it."""

    show: "Show | None"
    epoch_s: float
    placement: Placement | None


class Loaded(NamedTuple):
    path: str
    serial: int
    problem: Problem | None = None


class Drawing(NamedTuple):
    paths: frozenset[str]
    canvas: Size


# What the stage's figures are, by the last part of their address.
STATUS = {
    "fps": "Frames a second.",
    "target_fps": "The frame rate that the stage aims for.",
    "frame_ms": "The work of one frame, without the wait for the screen.",
    "frame_times_ms": "The same, for each of the last 120 frames.",
    "longest_gap_ms": "The longest time between two of the last 120 frames.",
    "frames": "Frames drawn since the stage started.",
    "late_frames": "Those that came over one and a half periods after the one before.",
    "ms": "Its share of a frame's work.",
    "scale": "The part of full resolution that the governor allows it.",
    "size": "The canvas at full resolution.",
    "flash_guard": "Whether flashes are being limited.",
    "programs": "GPU programs that are loaded.",
    "textures": "GPU textures that are allocated.",
    "gpu": "What draws the picture.",
}


class Status(NamedTuple):
    values: dict[str, Value]


class Modulated(NamedTuple):
    numbers: dict[tuple[str, int], float]


class Log(NamedTuple):
    level: int
    text: str


class Key(NamedTuple):
    name: str
    down: bool


class Pointer(NamedTuple):
    address: str
    value: Value


class Wish(NamedTuple):
    """What the keys of the output window ask of its placement."""

    what: Literal["toggle", "leave"]


class Preview(NamedTuple):
    private: bool
    size: Size
    rgba: bytes  # bottom row first


class Screens(NamedTuple):
    screens: tuple[Screen, ...]
