"""The window that the audience sees, with its keys and its pointer."""

import sys
import time
from collections.abc import Callable
from typing import Any

import moderngl

from vitrail.live.display import native, windowing
from vitrail.live.messages import Key, Placement, Pointer, Quit, Size, Wish

ESCAPE_HOLD_S = 1.0
_ZOOM_PER_NOTCH = 1.1


class Output:
    """Raises NoDisplay. `tell` is given what the user does."""

    def __init__(self, tell: Callable[[object], None]) -> None:
        self._tell = tell
        self._window = windowing.new_window("Vitrail", backdrop=False)
        from pyglet import gl, window

        # By itself moderngl looks for libGL.so, which only development packages have.
        library: Any = {"libgl": "libGL.so.1"} if sys.platform == "linux" else {}
        self.ctx = moderngl.create_context(require=330, **library)
        # Unlike moderngl's, this call lets other threads run meanwhile.
        self.finish: Callable[[], None] = gl.glFinish
        self.placement: Placement | None = None
        self.canvas: Size = (1, 1)
        self._keys: Any = window.key
        self._held: dict[int, str] = {}
        self._escape_since: float | None = None
        self._window.push_handlers(self)

    @property
    def size(self) -> Size:
        width, height = self._window.get_framebuffer_size()
        return max(width, 1), max(height, 1)

    @property
    def may_be_held(self) -> bool:
        """Whether a button held down on the title bar can keep `step` from being called."""
        return sys.platform != "linux" and bool(self.placement and self.placement.window)

    def place(self, placement: Placement) -> None:
        if placement != self.placement:
            self.placement = placement
            windowing.place(self._window, placement, backdrop=False)
        elif not placement.window:
            native.lift(self._window)  # a backdrop that came late has landed on top

    def flip(self) -> None:
        self._window.flip()
        # Or the driver would queue frames, and a knob would answer several frames late.
        self.finish()

    def run(self, step: Callable[[], float | None]) -> None:
        """Calls `step` after each wait that it returns, until it returns None."""

        def tick() -> float | None:
            if self._escape_since and time.perf_counter() - self._escape_since >= ESCAPE_HOLD_S:
                self._escape_since = None
                self._tell(Wish("leave"))
            return step()

        windowing.run(tick, precision_s=0.001)

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        keys = self._keys
        command = modifiers & (keys.MOD_CTRL | keys.MOD_COMMAND)
        if symbol == keys.ESCAPE:
            self._escape_since = time.perf_counter()
        elif symbol == keys.Q and command:
            self._tell(Quit())
        elif symbol == keys.F and not command:
            self._tell(Wish("toggle"))
        elif symbol is not None:  # macOS has keys that pyglet does not know
            held = (
                ("ctrl+", command),
                ("alt+", modifiers & (keys.MOD_ALT | keys.MOD_OPTION)),
                ("shift+", modifiers & keys.MOD_SHIFT),
            )
            name = keys.symbol_string(symbol).lower().lstrip("_").removeprefix("num_")
            self._held[symbol] = "".join(word for word, is_held in held if is_held) + name
            self._tell(Key(self._held[symbol], True))
        return True  # or pyglet would close the window on Esc

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        if symbol == self._keys.ESCAPE:
            self._escape_since = None
        elif symbol in self._held:
            self._tell(Key(self._held.pop(symbol), False))

    def on_deactivate(self) -> None:
        # Their releases will go to another window.
        for symbol in (self._keys.ESCAPE, *self._held):
            self.on_key_release(symbol, 0)

    def on_close(self) -> bool:
        self._tell(Quit())
        return True

    def on_resize(self, width: int, height: int) -> bool:
        return True  # the stage sets its own viewport

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._point(x, y)
        self._tell(Pointer("/pointer/down", True))

    def on_mouse_drag(self, x: int, y: int, *_: int) -> None:
        self._point(x, y)

    def on_mouse_release(self, *_: int) -> None:
        self._tell(Pointer("/pointer/down", False))

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self._tell(Pointer("/pointer/zoom", _ZOOM_PER_NOTCH**scroll_y))

    def _point(self, x: int, y: int) -> None:
        """In the canvas, which may be letterboxed."""
        (width, height), (across, up) = self._window.get_size(), self.canvas
        scale = min(width / across, height / up)
        place = (0.5 + (x - width / 2) / (across * scale), 0.5 + (y - height / 2) / (up * scale))
        self._tell(Pointer("/pointer", place))
