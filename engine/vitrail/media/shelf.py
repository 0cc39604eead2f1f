"""What the show may launch, decoded ahead within a budget, so that a trigger shows at once."""

import logging
import math
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from vitrail.glsl.shader import Shader
from vitrail.media import stills, text
from vitrail.media.camera import Capturing
from vitrail.media.playhead import Cut
from vitrail.media.reel import Reel, Span, span_of
from vitrail.media.scenes import LOADERS
from vitrail.media.sources import Camera, Clip, Frame, Media, Size, Source, Still, Text
from vitrail.param import Value
from vitrail.problem import Problem
from vitrail.show.model import Cue

log = logging.getLogger(__name__)

BUDGET_BYTES = 512 * 2**20
# Enough to play from while the file is opened and the decoder catches up.
HEAD_S = 0.3
_TEXT_BYTES = 2**20
_MAX_CUED = 256
_SETTINGS = {Text: ("text", "font", "align"), Camera: ("device", "size")}
# Each file that a cue plays, with those of its values that decide the first picture.
Cued = list[tuple[str, tuple[tuple[str, Value], ...]]]
# Clips are pre-rolled one at a time, to leave the processor to the show.
_TURNSTILE = threading.Lock()


class Wish(NamedTuple):
    """A source, and the settings that decide its first picture."""

    source: Source
    settings: tuple[float | str, ...] = ()


def wish_for(shader: Shader, values: Mapping[str, Value], unit_key: str = "") -> Wish:
    def value(name: str) -> Any:
        return values.get(f"{unit_key}/param/{name}", shader.params[name].default)

    assert isinstance(shader.media, Media)
    source = shader.media.source
    if isinstance(source, Clip):
        cut, speed = Cut.of(value("in"), value("out"), "loop", source.seconds), value("speed")
        return Wish(source, (cut.entry(speed), -1.0 if speed < 0 else 1.0))
    return Wish(source, tuple(map(value, _SETTINGS.get(type(source), ()))))


def cued(cues: Iterable[Cue]) -> Cued:
    """For the stage, which has no cues."""
    names = [f"/param/{name}" for name in ("in", "out", "speed", *_SETTINGS[Text])]
    found = (
        (unit.path, tuple((x, values[unit.key + x]) for x in names if unit.key + x in values))
        for cue in cues
        for values in [cue.look.values]
        for unit in cue.look.units()
        if Path(unit.path).suffix.lower() in LOADERS
    )
    return list(islice(dict.fromkeys(found), _MAX_CUED))


class Head:
    """A clip's first frames, from a time and in a direction."""

    def __init__(self, clip: Clip, entry_s: float, direction: float) -> None:
        self.reel = Reel(clip, _TURNSTILE)
        self._entry_s, self._direction = entry_s, direction
        self.span: Span = (entry_s, entry_s)
        self.reel.ask([self.span])

    @property
    def frame(self) -> Frame | None:
        return self.reel.at(self._entry_s)

    @property
    def is_settled(self) -> bool:
        return bool(self.frame or self.reel.problem)

    def fit(self, most_bytes: float) -> None:
        # An in point far from a key frame takes longer to reach.
        wanted_s = max(HEAD_S, 1.5 * self.reel.first_frame_took_s)
        seconds = span_of(self.reel.clip, wanted_s, most_bytes, 1) * self._direction
        other = max(self._entry_s + seconds, 0)
        span = (min(self._entry_s, other), max(self._entry_s, other))
        if span != self.span:
            self.span = span
            self.reel.ask([(self._entry_s, self._entry_s), span])

    def close(self) -> None:
        self.reel.close()


class Job:
    """A picture or a text, made on a thread."""

    def __init__(self, future: "Future[Frame]") -> None:
        self.future = future

    @property
    def frame(self) -> Frame | None:
        is_made = self.future.done() and not self.future.cancelled() and not self.future.exception()
        return self.future.result() if is_made else None

    @property
    def is_settled(self) -> bool:
        return self.future.done()

    def close(self) -> None:
        self.future.cancel()


Item = Head | Job | Capturing


class Shelf:
    def __init__(self, is_live: bool) -> None:
        self.items: dict[Wish, Item] = {}
        self.canvas: Size = (1, 1)  # the largest so far
        self._is_live = is_live
        self._workers = ThreadPoolExecutor(2, "media")

    def get(self, wish: Wish) -> Item:
        if wish not in self.items:
            self.items[wish] = self._make(*wish)
        return self.items[wish]

    def stock(self, needed: Iterable[Wish], likely: Iterable[Wish]) -> None:
        """Keeps what is `needed`, and as much that is `likely` as fits. Each gets its first
        picture before any gets more."""
        wishes = dict.fromkeys(needed)
        spare = BUDGET_BYTES - sum(map(self._first_bytes, wishes))
        for wish in likely:
            if wish not in wishes and (cost := self._first_bytes(wish)) <= spare:
                wishes[wish], spare = None, spare - cost
        for wish in [each for each in self.items if each not in wishes]:
            self.items.pop(wish).close()
        heads = [item for item in map(self.get, wishes) if isinstance(item, Head)]
        for head in heads:
            head.fit(head.reel.clip.frame_bytes + spare / len(heads))

    def close(self) -> None:
        self.stock((), ())
        self._workers.shutdown(wait=False)

    def _first_bytes(self, wish: Wish) -> int:
        match wish.source:
            case Clip() as clip:
                return clip.frame_bytes
            case Still(size=size):
                return 4 * math.prod(stills.useful_size(size, self.canvas))
        return _TEXT_BYTES

    def _make(self, source: Source, settings: tuple[float | str, ...]) -> Item:
        match source, settings:
            case Clip(), (float(entry_s), float(direction)):
                return Head(source, entry_s, direction)
            case Still(), _:
                return self._job(lambda: stills.load(source, self.canvas))
            case Text(), (str(words), str(font), str(align)):
                return self._job(lambda: text.typeset(words, source.font, font, align))
            case Camera(), (str(device), str(size)) if self._is_live:
                return Capturing(device, size)
        # A render is the same every time, and a trial must not take the camera from the show.
        return self._job(stills.stand_in)

    def _job(self, make: Callable[[], Frame]) -> Job:
        def run() -> Frame:
            try:
                return make()
            except (Problem, OSError) as error:
                if self._is_live:
                    log.error("%s", error)
                raise error if isinstance(error, Problem) else Problem(str(error)) from None

        return Job(self._workers.submit(run))
