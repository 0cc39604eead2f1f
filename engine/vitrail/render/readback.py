"""Fetches pictures from the GPU with neither a wait nor a copy in the frame loop."""

import ctypes
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import moderngl

from vitrail.render.targets import Size, Target

_BUFFERS = 5
# By then the GPU has filled a buffer, so mapping it does not wait.
_FRAMES_LATER = 2
_COPY_READ_BUFFER, _MAP_READ_BIT = 0x8F36, 1


@dataclass
class Shot:
    """One picture on its way. Whoever is handed it, on any thread, sets `is_done`."""

    buffer: moderngl.Buffer
    size: Size
    number: int
    age: int = 0
    rgba: memoryview | None = None  # the driver's own memory, bottom row first
    is_done: bool = False


class Readback:
    def __init__(self, ctx: moderngl.Context, hand_over: Callable[[Shot], None]) -> None:
        self._ctx, self._hand_over = ctx, hand_over
        self._free: list[moderngl.Buffer] = []
        self._shots: deque[Shot] = deque()

        # moderngl can only copy out of a buffer, and holds the GIL while it does.
        def function(name: str, *types: Any) -> Any:
            return ctypes.PYFUNCTYPE(*types)(ctx.mglo._context.load_opengl_function(name))

        word, length = ctypes.c_uint, ctypes.c_ssize_t
        self._bind = function("glBindBuffer", None, word, word)
        self._map = function("glMapBufferRange", ctypes.c_void_p, word, length, length, word)
        self._unmap = function("glUnmapBuffer", ctypes.c_ubyte, word)

    @property
    def is_idle(self) -> bool:
        return not self._shots

    def shoot(self, picture: Target, number: int) -> bool:
        """False if every buffer is still in use."""
        if len(self._shots) >= _BUFFERS:
            return False
        size = picture.texture.size
        length = size[0] * size[1] * 4
        buffer = self._free.pop() if self._free else self._ctx.buffer(reserve=length, dynamic=True)
        if buffer.size != length:
            buffer.orphan(length)
        picture.framebuffer.read_into(buffer, components=4)
        self._shots.append(Shot(buffer, size, number))
        return True

    def advance(self, hurry: bool = False) -> None:
        """To be called once a frame."""
        while self._shots and self._shots[0].is_done:
            shot = self._shots.popleft()
            if shot.rgba is not None:
                self._bind(_COPY_READ_BUFFER, shot.buffer.glo)
                self._unmap(_COPY_READ_BUFFER)
            self._free.append(shot.buffer)
        for shot in self._shots:
            shot.age += 1
            if shot.rgba is None and not shot.is_done and (hurry or shot.age >= _FRAMES_LATER):
                self._bind(_COPY_READ_BUFFER, shot.buffer.glo)
                if address := self._map(_COPY_READ_BUFFER, 0, shot.buffer.size, _MAP_READ_BIT):
                    shot.rgba = memoryview((ctypes.c_char * shot.buffer.size).from_address(address))
                    self._hand_over(shot)
                else:
                    shot.is_done = True

    def release(self) -> None:
        """Only once nobody reads a shot any more."""
        for buffer in (*self._free, *(shot.buffer for shot in self._shots)):
            buffer.release()
        self._free.clear()
        self._shots.clear()
