"""Changing a layer's scene."""

from functools import partial
from typing import TYPE_CHECKING

from vitrail.glsl.shader import Role
from vitrail.problem import Problem
from vitrail.show import fields, tempo
from vitrail.show.control import stored
from vitrail.show.library import stem
from vitrail.show.model import MAX_SCENES, WAITING, Clock, Launch, Layer, Unit
from vitrail.show.units import in_list, listed

if TYPE_CHECKING:
    from vitrail.show.board import Board

# Every scene in a pile of unfinished fades is drawn, so the pile is bounded.
MAX_LAUNCHES = 8


def launch_name(board: "Board", layer: Layer, name: str) -> None:
    """A name, or a number typed as text; nothing clears the layer."""
    is_place = name.isdecimal() and len(name) < 6 and 0 < int(name) <= len(layer.scenes)
    if is_place and in_list(layer, name) is None:
        request(board, layer, layer.scenes[int(name) - 1])
    else:
        request(board, layer, scene_named(board, layer, name) if name else None)


def scene_named(board: "Board", layer: Layer, name: str) -> Unit:
    unit = in_list(layer, name)
    if unit is None:
        path = board.library.find(name, "scene")
        check_usable(board, path, "scene")
        if len(layer.scenes) >= MAX_SCENES:
            raise Problem(f"a layer lists at most {MAX_SCENES} scenes.")
        unit = listed(layer, stem(path), path)
        board.restructured(layer)
    return unit


def check_usable(board: "Board", path: str, role: Role) -> None:
    board.library.load(path, role)
    board.is_ready(path)


def request(board: "Board", layer: Layer, scene: Unit | None) -> None:
    """A launch by hand: it stops the autopilot, and waits for the beat if the show says so."""
    if scene:
        check_usable(board, scene.path, "scene")
    board.autopilot.interrupt()

    def go() -> None:
        if layer in board.show.layers and (scene is None or scene in layer.scenes):
            board.history.checkpoint(gesture=True)
            launch(board, layer, scene)

    board.schedule.on_beat(layer.key, scene, go)


def step(board: "Board", layer: Layer, by: int) -> None:
    queued = board.schedule.waiting(layer.key)
    if scene := neighbour(board, layer, queued if isinstance(queued, Unit) else layer.scene, by):
        request(board, layer, scene)


def neighbour(board: "Board", layer: Layer, scene: Unit | None, by: int) -> Unit | None:
    """The nearest scene along the list that can play."""
    scenes = layer.scenes
    start = scenes.index(scene) if scene is not None and scene in scenes else min(-by, 0)
    ring = (scenes[(start + by * count) % len(scenes)] for count in range(1, len(scenes) + 1))
    return next(filter(partial(can_play, board), ring), None)


def can_play(board: "Board", scene: Unit) -> bool:
    try:
        check_usable(board, scene.path, "scene")
    except Problem:
        return False
    return True


def launch(board: "Board", layer: Layer, scene: Unit | None, seconds: float | None = None) -> None:
    """Fades to `scene` from whatever the layer shows now, unfinished fades included."""
    if scene is layer.scene:
        return
    if seconds is None:
        times = (stored(layer.key, fields.LAYER)[name] for name in ("fade", "fade_beats"))
        seconds = fade_seconds(board, *(x.param.numbers(board.read(x))[0] for x in times))
    layer.launches = [each for each in layer.launches if each.start != WAITING]
    if scene is not layer.scene:
        layer.launches.append(Launch(scene, WAITING, seconds, layer.transition))
        _start_if_ready(board, layer)
    _bound_pile(layer.launches, board.now)
    board.restructured(layer)


def arrive(board: "Board", layer: Layer, scene: Unit | None, seconds: float) -> None:
    """As `launch`, and a slower fade to that very scene is overtaken."""
    launch(board, layer, scene, seconds)
    for last in layer.launches[-1:]:
        if last.start == WAITING:
            last.seconds = seconds
        elif last.scene is scene and last.start + last.seconds > board.now + seconds:
            layer.launches.append(Launch(scene, board.now, seconds))
            _bound_pile(layer.launches, board.now)


def fade_seconds(board: "Board", seconds: float, beats: float) -> float:
    return beats * 60 / tempo.setting(board.show, "bpm") if beats else seconds


def restart(board: "Board", layer: Layer) -> None:
    if layer.scene:
        at = board.show.layer_time(layer.key, board.now)
        board.set_clock(f"{layer.scene.key}/time", Clock(at=at))


def state(board: "Board", layer: Layer, scene: Unit) -> str:
    started = [each.scene for each in layer.launches if each.start != WAITING]
    if started and started[-1] is scene:
        return "playing"
    queued = scene is layer.scene or board.schedule.waiting(layer.key) is scene
    return "queued" if queued else "loaded"


def tidy(board: "Board") -> None:
    """Starts launches whose scene has become ready, and drops what has faded away."""
    now = board.now
    for layer in board.show.chains:
        before = len(layer.launches), len(layer.effects)
        started = _start_if_ready(board, layer)
        done = [n for n, each in enumerate(layer.launches) if each.progress(now) >= 1]
        del layer.launches[: max(done, default=0)]
        for effect in [effect for effect in layer.effects if effect.leaves <= now]:
            layer.effects.remove(effect)
            board.show.forget(effect.key)
        if started or before != (len(layer.launches), len(layer.effects)):
            board.restructured(layer)


def _start_if_ready(board: "Board", layer: Layer) -> bool:
    if not layer.launches or layer.launches[-1].start != WAITING:
        return False
    *earlier, last = layer.launches
    try:
        if last.scene and not board.is_ready(last.scene.path):
            return False
    except Problem:
        # Whoever refused the shader has said why; the layer keeps what it had.
        layer.launches.pop()
        return False
    last.start = board.now
    if all(each.scene is not last.scene for each in earlier):
        restart(board, layer)
    return True


def _bound_pile(launches: list[Launch], now: float) -> None:
    """Drops the faintest."""
    if len(launches) <= MAX_LAUNCHES:
        return
    weights: list[float] = []
    for each in launches[:-1]:
        progress = each.progress(now)
        weights = [*(weight * (1 - progress) for weight in weights), progress]
    faintest = weights.index(min(weights))
    del launches[faintest]
    if faintest == 0:
        launches[0] = Launch(launches[0].scene)
