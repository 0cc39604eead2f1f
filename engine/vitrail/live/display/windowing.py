"""Making, placing and running a window: what the output and its backdrop share."""

import logging
from collections.abc import Callable
from typing import Any

import pyglet

from vitrail.live.display import native
from vitrail.live.display.common import display
from vitrail.live.messages import Placement
from vitrail.problem import Problem

log = logging.getLogger(__name__)


def new_window(caption: str, backdrop: bool) -> Any:
    """Hidden, until it is placed. It is never made again, so its GL objects last."""
    display()
    try:
        from pyglet import gl, window

        config = gl.Config(
            double_buffer=True, major_version=3, minor_version=3, forward_compatible=True
        )  # type: ignore[abstract]
        made: Any = window.Window(
            640, 360, caption, resizable=True, visible=False, vsync=True, config=config
        )
    except Exception as error:  # each system fails in its own way
        cause = str(error) or type(error).__name__
        raise Problem(
            f"OpenGL 3.3 is not available ({cause}). Update the graphics driver."
        ) from None
    # pyglet's own redraws would flip to a buffer that nobody has drawn.
    made.draw = lambda _: None
    try:
        native.prepare(made, backdrop)
    except Exception:
        log.exception("The window cannot be set up fully. Please report this:")
    return made


def place(window: Any, placement: Placement, backdrop: bool) -> None:
    try:
        native.place(window, placement, backdrop)
    except Exception:
        log.exception("The window cannot be placed, so move it by hand. Please report this:")
        window.set_visible(not backdrop)
    window.switch_to()


def run(step: Callable[[], float | None], precision_s: float) -> None:
    """Calls `step` after each wait that it returns, until it returns None."""
    faults: list[BaseException] = []

    # A scheduled function is all that runs while a window is dragged on Windows.
    def tick(_: float) -> None:
        try:
            wait_s = step()
        except BaseException as fault:  # the system's loop would swallow it, and call no more
            faults.append(fault)
            wait_s = None
        if wait_s is None:
            pyglet.app.exit()
        else:
            pyglet.clock.get_default().update_time()
            pyglet.clock.schedule_once(tick, wait_s)

    pyglet.clock.schedule_once(tick, 0)
    # macOS's loop looks at the clock at this interval, or without one 10,000 times a second.
    pyglet.app.run(precision_s if pyglet.options["osx_alt_loop"] else None)
    if faults:
        raise faults[0]
