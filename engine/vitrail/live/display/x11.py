"""X11, and Wayland through XWayland."""

import ctypes
import time
from typing import Any

from vitrail.live.display.common import display, rectangle
from vitrail.live.messages import Placement, Screen

_SETTLE_S = 0.3


def screens() -> tuple[Screen, ...]:
    """pyglet's own query makes the server probe its cables, which stalls every window."""
    server = display()._display
    from pyglet.libs.x11 import xlib

    found = _outputs(server, xlib.XDefaultRootWindow(server))
    if not found:
        width, height = xlib.XDisplayWidth(server, 0), xlib.XDisplayHeight(server, 0)
        found = [Screen("screen", 0, 0, width, height)]
    has_primary, corners = any(x.primary for x in found), [(x.x, x.y) for x in found]
    return tuple(
        each._replace(
            primary=each.primary or (not has_primary and place == 0),
            mirrored=corners.count((each.x, each.y)) > 1,
        )
        for place, each in enumerate(found)
    )


def prepare(window: Any, backdrop: bool) -> None:
    from pyglet.libs.x11 import xlib

    def forget_released() -> None:
        """pyglet takes a key whose release went elsewhere for held, and drops its next press."""
        held = ctypes.create_string_buffer(32)
        xlib.XQueryKeymap(window._x_display, held)
        bits = int.from_bytes(held.raw, "little")
        keys: set[int] = getattr(window, "pressed_keys", set())
        keys -= {x for x in keys if not bits >> xlib.XKeysymToKeycode(window._x_display, x) & 1}

    window.push_handlers(on_activate=forget_released)


def place(window: Any, placement: Placement, backdrop: bool) -> None:
    window.set_mouse_visible(bool(placement.window))
    states = ["ABOVE"] * (placement.on_top and not backdrop)
    states += ["SKIP_TASKBAR", "SKIP_PAGER"] * backdrop
    if placement.window:
        _map(window, placement, states, backdrop)
        return
    _map(window, placement, [*states, "FULLSCREEN"], backdrop)
    deadline = time.perf_counter() + _SETTLE_S
    while (*window.get_location(), *window.get_size()) != rectangle(placement):
        if time.perf_counter() > deadline:
            # This window manager chose another screen. A borderless window stays where it is put.
            _map(window, placement, states, backdrop)
            return
        time.sleep(0.005)
        window.dispatch_events()


def lift(window: Any) -> None:
    from pyglet.libs.x11 import xlib

    xlib.XRaiseWindow(window._x_display, window._window)


def stir() -> None:
    """Holds off the X server's own screensaver, which no desktop service knows about."""
    from pyglet.libs.x11 import xlib

    xlib.XResetScreenSaver(display()._display)


def _outputs(server: Any, root: int) -> list[Screen]:
    try:
        from pyglet.libs.x11 import xrandr as library
    except ImportError:
        return []
    xrandr: Any = library
    if not (resources := xrandr.XRRGetScreenResourcesCurrent(server, root)):
        return []
    listed, found = resources.contents, []
    modes = {mode.id: mode for mode in listed.modes[: listed.nmode]}
    primary = xrandr.XRRGetOutputPrimary(server, root)
    for output in listed.outputs[: listed.noutput]:
        if not (info := xrandr.XRRGetOutputInfo(server, resources, output)):
            continue
        crtc = info.contents.crtc and xrandr.XRRGetCrtcInfo(server, resources, info.contents.crtc)
        if crtc:
            area, mode = crtc.contents, modes.get(crtc.contents.mode)
            name = ctypes.string_at(info.contents.name, info.contents.nameLen).decode()
            dots = mode.hTotal * mode.vTotal if mode else 0
            rate_hz = round(mode.dotClock / dots, 2) if mode and dots else 0.0
            if area.width:
                found.append(
                    Screen(
                        name, area.x, area.y, area.width, area.height, output == primary, rate_hz
                    )
                )
            xrandr.XRRFreeCrtcInfo(crtc)
        xrandr.XRRFreeOutputInfo(info)
    xrandr.XRRFreeScreenResources(resources)
    return found


def _map(window: Any, placement: Placement, states: list[str], backdrop: bool) -> None:
    """Window managers honour a position and a state best when a window is first shown."""
    from pyglet.libs.x11 import xlib

    server, handle = window._x_display, window._window
    x, y, width, height = rectangle(placement)
    if window._mapped:
        window.set_visible(False)
        xlib.XWithdrawWindow(server, handle, window._x_screen_id)
        xlib.XSync(server, False)
        time.sleep(0.02)  # the window manager clears the state of a window that it lets go
    motif = xlib.XInternAtom(server, b"_MOTIF_WM_HINTS", False)
    decorated = (ctypes.c_ulong * 5)(2, 0, bool(placement.window), 0, 0)
    data = ctypes.cast(decorated, ctypes.POINTER(ctypes.c_ubyte))
    xlib.XChangeProperty(server, handle, motif, motif, 32, xlib.PropModeReplace, data, 5)
    window._set_atoms_property("_NET_WM_STATE", [f"_NET_WM_STATE_{each}" for each in states])
    where = xlib.XSizeHints(
        flags=xlib.USPosition | xlib.USSize, x=x, y=y, width=width, height=height
    )
    xlib.XSetWMNormalHints(server, handle, ctypes.byref(where))
    focus = xlib.XWMHints(flags=xlib.InputHint, input=not backdrop)
    xlib.XSetWMHints(server, handle, ctypes.byref(focus))
    xlib.XMoveResizeWindow(server, handle, x, y, width, height)
    window._width, window._height = width, height
    window.set_visible(True)
    if not backdrop:
        window.activate()
