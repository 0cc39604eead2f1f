"""Screens and windows. Only this package imports pyglet."""

import sys

import pyglet

# Before anything imports pyglet.gl. The shadow window needs a display, but without it Windows gives
# a legacy context. The error checks would cost time and report what moderngl left behind.
pyglet.options["shadow_window"] = sys.platform == "win32"
pyglet.options["debug_gl"] = False
pyglet.options["osx_alt_loop"] = sys.platform == "darwin"

# Each system has `screens`, `prepare`, `place`, `lift` and `stir`.
if sys.platform == "darwin":
    from vitrail.live.display import macos as native
elif sys.platform == "win32":
    from vitrail.live.display import windows as native
else:
    from vitrail.live.display import x11 as native

__all__ = ["native"]
