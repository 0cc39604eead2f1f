"""Draws a show at chosen times, in this process: for `render`, `bench`, `check` and tests."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from vitrail.glsl.errors import explain
from vitrail.glsl.fuse import alone
from vitrail.glsl.shader import Shader
from vitrail.render.flash_guard import FlashGuard
from vitrail.render.frame import SILENCE, Renderer
from vitrail.render.gpu import Gpu
from vitrail.render.grouping import Fusion
from vitrail.render.plan import Draw
from vitrail.render.programs import CompileError
from vitrail.render.targets import Size
from vitrail.show.board import Board
from vitrail.show.model import MASTER, Show
from vitrail.show.sound import Sound
from vitrail.target import Opened

# On the way to a late first frame, the autopilot is given its turns this often.
_CATCH_UP_S = 0.25


def compile_shader(gpu: Gpu, shader: Shader) -> None:
    """Raises a Problem at the user's own file and line."""
    try:
        for step in shader.passes:
            gpu.programs.get(alone(step))
    except CompileError as error:
        raise explain(str(error), shader) from None


class Offline:
    """A board and a renderer on a clock that the caller moves. Any broken file raises a Problem."""

    def __init__(
        self,
        gpu: Gpu,
        opened: Opened,
        size: Size,
        settings: Sequence[str] = (),
        fusion: Fusion = Fusion.WHOLE,
    ) -> None:
        for problem in opened.document.problems:
            raise problem
        self.now = 0.0
        self.board = opened.board(lambda: self.now, settings)
        self.renderer = Renderer(gpu, size, fusion)
        self.guard = FlashGuard(gpu)
        # Loaded empty first, so that a trigger given with `--set` fires.
        self.renderer.load(Show(), {})
        # Gives the sound at each time, and may move the board's beat.
        self.listen: Callable[[Board, float], Sound] | None = None

    def draw(
        self, now: float, sound: Sound = SILENCE, after: Callable[[Draw], None] | None = None
    ) -> None:
        board, renderer = self.board, self.renderer
        while board.show.values.get("/autopilot/on") and self.now + _CATCH_UP_S < now:
            if self.listen:
                self.listen(board, self.now)
            board.tick()
            self.now += _CATCH_UP_S
        self.now = now
        sound = self.listen(board, now) if self.listen else sound
        board.tick()
        changes = board.take_changes()
        if isinstance(changes, Show):
            shaders = {unit.path: board.library.load(unit.path) for unit in changes.units()}
            for shader in shaders.values():
                compile_shader(renderer.gpu, shader)
            renderer.load(changes, shaders)
        else:
            renderer.apply(changes)
        renderer.draw(now, sound, after=after)
        switches = (renderer.signals.is_on(f"{MASTER}/{x}") for x in ("flash_guard", "blackout"))
        self.guard.apply(renderer.canvas, now, *switches)

    def release(self) -> None:
        self.renderer.release()
        self.guard.release()

    def picture(self, now: float, sound: Sound = SILENCE) -> NDArray[np.uint8]:
        """Draws one frame, and returns it as RGB with the top row first."""
        self.draw(now, sound)
        return self.renderer.read()
