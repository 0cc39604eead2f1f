"""The sound check: plays every look of a show on this machine, and lists what to mend."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from vitrail import settings
from vitrail.check import rehearsal_rig as rig
from vitrail.check.rehearsal_looks import Look, Slot, crossfades, fresh, still_looks
from vitrail.check.shaders import music
from vitrail.glsl.flashes import AREA
from vitrail.live.pacing import Pacer
from vitrail.live.saving import about_strays
from vitrail.problem import Problem, suggest
from vitrail.render.gpu import Gpu
from vitrail.render.grouping import Fusion
from vitrail.render.offline import Offline
from vitrail.render.profile import finished_ms
from vitrail.render.targets import Size
from vitrail.show import cues, tempo
from vitrail.show.board import Board
from vitrail.show.reading import Document
from vitrail.show.sound import Sound
from vitrail.target import Opened

_NO_SCREEN = (1920, 1080)
_AS_REHEARSED = ("/autopilot/on=false", "/master/blackout=false", "/master/freeze=false")
# Flashing is a matter of areas, so it is watched for in a small picture.
_FLASH_LINES, _FLASH_S = 108, 1.5
_TIMED_FRAMES, _TIMED_MS = 9, 100
_NAMED = 3


@dataclass
class Rehearsed:
    kind: str
    name: str
    frame_ms: float
    flashes: bool


@dataclass
class Rehearsal:
    size: Size
    fps: float
    looks: list[Rehearsed] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    mend: list[str] = field(default_factory=list)  # the errors too, first
    about_strays: str = ""

    def summary(self) -> Iterator[str]:
        kinds = [look.kind for look in self.looks]
        counts = (f"{kinds.count(x)} {x}{'s' * (kinds.count(x) != 1)}" for x in ("scene", "cue"))
        width, height = self.size
        yield (
            f"Rehearsed {' and '.join(counts)} at {width}x{height}. "
            f"At {self.fps:.4g} fps a frame has {1000 / self.fps:.1f} ms."
        )
        for kind in ("scene", "cue", "crossfade"):
            if looks := [look for look in self.looks if look.kind == kind]:
                worst = max(looks, key=lambda look: look.frame_ms)
                yield f"Costliest {kind}: {worst.frame_ms:.1f} ms, {worst.name}."
        if self.about_strays:
            yield self.about_strays


def rehearse(
    gpu: Gpu,
    opened: Opened,
    size: Size | None = None,
    fps: float | None = None,
    mappings: Sequence[str] = (),
    announce: Callable[[str], None] = lambda name: None,
    screen_name: str = "",
    audio: str = "",
) -> Rehearsal:
    """The size and the rate are the output's, unless they are given."""
    machine, document, about_rig = settings.load(), opened.document, list[str]()
    screen = rig.output_screen(screen_name or machine.screen, about_rig)
    pacer = Pacer(fps, gpu.is_software)
    pacer.follow(screen.rate_hz if screen else 0)
    size = size or ((screen.width, screen.height) if screen else _NO_SCREEN)
    found = Rehearsal(size, 1 / pacer.period_s, errors=list(document.problems))
    found.about_strays = about_strays(document.show, document.cues, opened.library.base).strip()
    in_force = rig.mappings_in_force(
        mappings or machine.mappings, opened.library.base, found.errors
    )
    dead_ends, costs_ms, notices = rig.DeadEnds(in_force), dict[Slot, float](), list[str]()

    def play(look: Look) -> None:
        announce(look.name)
        small = (max(round(_FLASH_LINES * min(size[0] / size[1], 8)), 1), _FLASH_LINES)
        # As it is drawn in a fade, or before a program for this very look is ready.
        offline = Offline(gpu, fresh(opened), small, _AS_REHEARSED, Fusion.MIXER)
        try:
            offline.board.set("/master/flash_guard", True)
            look.set_up(offline.board)
            dead_ends.see(offline.board)
            flashes = look.kind != "crossfade" and _flashes(offline, found.fps)
            found.looks.append(Rehearsed(look.kind, look.name, _frame_ms(offline, size), flashes))
            if look.slot:
                costs_ms[look.slot] = found.looks[-1].frame_ms
            shaders = offline.renderer.shaders.values()
            notices.extend(f"{x.path.name}: {notice}" for x in shaders for notice in x.notices)
        except Problem as problem:
            found.errors.append(problem)
        finally:
            offline.release()
            gpu.trim((), ())

    for look in still_looks(document):
        play(look)
    for look in crossfades(document, costs_ms):
        play(look)
    announce("the devices")
    found.errors += [end.problem for end in dead_ends if end.verdict == "wrong"]
    shows = (document.show, *(cue.look for cue in document.cues))
    follows_sound = any(each.kind == "audio" for show in shows for each in show.modulators)
    lines = (
        *map(str, found.errors),
        *_about_flashing(found, bool(document.show.values.get("/master/flash_guard", True))),
        *_about_panic(fresh(opened).board(float)),
        *_about_added_layers(document),
        *about_rig,
        *rig.absent_devices(in_force, audio or machine.audio, follows_sound),
        *(str(end.problem) for end in dead_ends),
        *_about_time(found),
        *notices,
    )
    found.mend = list(dict.fromkeys(lines))
    return found


def _flashes(offline: Offline, fps: float) -> bool:
    steady, area = music(0), 0.0
    for frame in range(round(_FLASH_S * min(fps, 120)) + 1):
        now = frame / min(fps, 120)
        # A drum on every beat, for whatever follows the sound.
        beat = math.exp(-5 * (tempo.beat_at(offline.board.show, now) % 1))
        bands = tuple(min(1.5 * band * beat, 1) for band in steady.bands)
        offline.draw(now, Sound(bands, steady.wave, steady.fft, steady.shadertoy))
        area = max(area, offline.guard.flashing_area())
    return area > AREA


def _frame_ms(offline: Offline, size: Size) -> float:
    offline.renderer.resize(size)
    times: list[float] = []
    # The first frame makes the targets.
    while len(times) <= _TIMED_FRAMES and sum(times[1:]) < _TIMED_MS:
        now = offline.now + 0.4
        times.append(finished_ms(offline, now, music(now)))
    return round(statistics.median(times[1:]), 3)


def _some(names: list[str]) -> str:
    rest = f", and {len(names) - _NAMED} more" if names[_NAMED:] else ""
    return "; ".join(names[:_NAMED]) + rest


def _about_flashing(found: Rehearsal, is_guarded: bool) -> Iterator[str]:
    if names := [look.name for look in found.looks if look.flashes]:
        then = "The flash guard will hold it back." if is_guarded else "The flash guard is off!"
        yield f"More than three flashes a second: {_some(names)}. {then}"


def _about_panic(board: Board) -> Iterator[str]:
    if (safe := str(board.get("/cue/safe"))) and not cues.lookup(board, safe):
        yield f'Panic will not find its safe cue, "{safe}".'


def _about_added_layers(document: Document) -> Iterator[str]:
    """A cue adds a layer that the show lacks, and so it does for a slip in a name."""
    show = document.show
    for cue in (cue for cue in document.cues if cue.named is not None):
        unmeant = [x.name for x in show.layers if x.name and not cue.look.layer(x.key)]
        for layer in (x for x in cue.look.layers if not show.layer(x.key)):
            if mend := suggest(layer.name, unmeant):
                yield f'Cue "{cue.name}" adds a new layer, "{layer.name}".{mend}'


def _about_time(found: Rehearsal) -> Iterator[str]:
    budget_ms = 1000 / found.fps
    late = sorted((x for x in found.looks if x.frame_ms > budget_ms), key=lambda x: -x.frame_ms)
    for title, kinds in (("Too slow", ("scene",)), ("Too slow together", ("opening", "cue"))):
        if names := [f"{x.name} ({x.frame_ms:.0f} ms)" for x in late if x.kind in kinds]:
            yield f"{title} for full size: {_some(names)}."
    if fade := next((look for look in late if look.kind == "crossfade"), None):
        lines = found.size[1] * math.sqrt(budget_ms / fade.frame_ms)
        yield (
            f"The worst crossfade takes {fade.frame_ms:.0f} ms of {budget_ms:.1f}, so it will be "
            f"drawn with {lines:.0f} lines or fewer: {fade.name}."
        )
