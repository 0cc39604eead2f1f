"""What placing a window has in common on every system."""

from typing import Any

import pyglet

from vitrail.live.messages import Placement, Screen


class NoDisplay(Exception):
    pass


def display() -> Any:
    try:
        return pyglet.display.get_display()
    except Exception as error:  # no server, or no X libraries at all
        raise NoDisplay(str(error)) from None


def rectangle(placement: Placement) -> tuple[int, int, int, int]:
    """x, y, width and height: the whole screen, or a window in its middle."""
    screen = placement.screen
    width, height = placement.window or (screen.width, screen.height)
    spare_x, spare_y = max(screen.width - width, 0), max(screen.height - height, 0)
    return screen.x + spare_x // 2, screen.y + spare_y // 2, width, height


def pyglet_screens(mirrored: bool) -> tuple[Screen, ...]:
    """Windows and macOS list a set of mirrored screens as one."""
    found, names = [], []
    for each in sorted(display().get_screens(), key=lambda x: (x.x, x.y) != (0, 0)):
        # Windows has no name for a laptop's own screen, nor for one behind some adapters.
        name = each.get_monitor_name().strip() or str(each.get_display_id()).strip("\\.")
        names.append(name)
        if names.count(name) > 1:
            name = f"{name} {names.count(name)}"
        primary = (each.x, each.y) == (0, 0)
        rate_hz = float(each.get_mode().rate or 0)
        found.append(
            Screen(
                name,
                each.x,
                each.y,
                each.width,
                each.height,
                primary,
                rate_hz,
                mirrored and primary,
            )
        )
    return tuple(found)
