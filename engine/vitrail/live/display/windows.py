"""Windows. The output is a borderless window, since that is what lands on a second screen."""

from typing import Any

from pyglet.display.win32 import Win32Screen
from pyglet.libs.win32 import _user32, constants

from vitrail.live.display.common import display, pyglet_screens, rectangle
from vitrail.live.messages import Placement, Screen

_WS_EX_NOACTIVATE = 0x08000000


def screens() -> tuple[Screen, ...]:
    paths = Win32Screen._query_active_display_paths()
    return pyglet_screens(mirrored=len(paths) > len(display().get_screens()))


def place(window: Any, placement: Placement, backdrop: bool) -> None:
    x, y, width, height = rectangle(placement)
    # pyglet reads these two to convert between a window's inner and outer size.
    window._ws_style = constants.WS_OVERLAPPEDWINDOW if placement.window else constants.WS_POPUP
    window._ex_ws_style = constants.WS_EX_TOOLWINDOW | _WS_EX_NOACTIVATE if backdrop else 0
    _user32.SetWindowLongW(window._hwnd, constants.GWL_STYLE, window._ws_style)
    _user32.SetWindowLongW(window._hwnd, constants.GWL_EXSTYLE, window._ex_ws_style)
    if placement.window:
        width, height = window._client_to_window_size_dpi(width, height)
    elif backdrop:
        height += 1  # a GL window of exactly a screen's size may take the screen over, and flicker
    order = (
        constants.HWND_TOPMOST if placement.on_top and not backdrop else constants.HWND_NOTOPMOST
    )
    flags = constants.SWP_FRAMECHANGED | constants.SWP_SHOWWINDOW | constants.SWP_NOACTIVATE
    # Twice: on reaching a screen of another density, pyglet resizes the window.
    for _ in range(2):
        _user32.SetWindowPos(window._hwnd, order, x, y, width, height, flags)
    if not backdrop:
        window.set_visible(True)
        # pyglet switches the swap interval off for every window that is not its own fullscreen.
        window.context.set_vsync(True)


def stir() -> None:
    """wakepy holds off the screensaver too."""
