"""Windows. The output is a borderless window, since that is what lands on a second screen."""

import ctypes
from typing import Any

from pyglet.display.win32 import Win32Screen
from pyglet.libs.win32 import _user32, constants

from vitrail.live.display.common import display, pyglet_screens, rectangle
from vitrail.live.messages import Placement, Screen


def screens() -> tuple[Screen, ...]:
    paths = Win32Screen._query_active_display_paths()
    return pyglet_screens(mirrored=len(paths) > len(display().get_screens()))


def prepare(window: Any, backdrop: bool) -> None:
    # pyglet shows the cursor whenever the focus is elsewhere, as it is while the console is used.
    set_visible = window.set_mouse_platform_visible
    set_visible(True)  # gives the window its arrow
    window.set_mouse_platform_visible = lambda *_: set_visible(window._mouse_visible)
    # An input method, as for Japanese, would take the letter keys.
    ctypes.windll.imm32.ImmAssociateContext(ctypes.c_void_p(window._hwnd), None)  # type: ignore[attr-defined,unused-ignore]


def place(window: Any, placement: Placement, backdrop: bool) -> None:
    x, y, width, height = rectangle(placement)
    # pyglet reads these two to convert between a window's inner and outer size.
    window._ws_style = constants.WS_OVERLAPPEDWINDOW if placement.window else constants.WS_POPUP
    window._ex_ws_style = (constants.WS_EX_TOOLWINDOW | constants.WS_EX_NOACTIVATE) * backdrop
    # Losing WS_VISIBLE this way would leave the last picture where the window was.
    kept = _user32.GetWindowLongW(window._hwnd, constants.GWL_STYLE) & constants.WS_VISIBLE
    style = window._ws_style | kept | constants.WS_CLIPSIBLINGS
    _user32.SetWindowLongW(window._hwnd, constants.GWL_STYLE, style)
    _user32.SetWindowLongW(window._hwnd, constants.GWL_EXSTYLE, window._ex_ws_style)
    # The backdrop too, or the taskbar would show over it.
    order = constants.HWND_TOPMOST if placement.on_top else constants.HWND_NOTOPMOST
    flags = constants.SWP_FRAMECHANGED | constants.SWP_SHOWWINDOW | constants.SWP_NOACTIVATE
    # Twice: on reaching a screen of another density, the window and its borders change size.
    for _ in range(2):
        # A GL window of exactly a screen's size may take the screen over, and flicker.
        outer = (width, height + backdrop)
        if placement.window:
            outer = window._client_to_window_size_dpi(width, height)
        _user32.SetWindowPos(window._hwnd, order, x, y, *outer, flags)
    window.set_mouse_visible(bool(placement.window))
    if not backdrop:
        window.set_visible(True)
        # pyglet switches the swap interval off for every window that is not its own fullscreen.
        window.context.set_vsync(True)


def lift(window: Any) -> None:
    flags = constants.SWP_NOMOVE | constants.SWP_NOSIZE | constants.SWP_NOACTIVATE
    extended = _user32.GetWindowLongW(window._hwnd, constants.GWL_EXSTYLE)
    order = constants.HWND_TOPMOST if extended & constants.WS_EX_TOPMOST else constants.HWND_TOP
    _user32.SetWindowPos(window._hwnd, order, 0, 0, 0, 0, flags)


def stir() -> None:
    """wakepy holds off the screensaver too."""
