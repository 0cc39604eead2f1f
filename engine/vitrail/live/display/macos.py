"""macOS. The output is a borderless window above the menu bar, so no display is captured."""

import ctypes
from typing import Any

from pyglet.libs.darwin import cocoapy as _cocoapy

from vitrail.live.display.common import display, pyglet_screens, rectangle
from vitrail.live.messages import Placement, Screen

cocoapy: Any = _cocoapy
_ABOVE_MENU_BAR = 25  # NSStatusWindowLevel
_ACCESSORY = 1  # NSApplicationActivationPolicyAccessory: no Dock icon
_TITLED = 0b1111  # with close, minimise and resize


def screens() -> tuple[Screen, ...]:
    with cocoapy.AutoReleasePool():
        main = display().get_default_screen().get_display_id()
        return pyglet_screens(bool(cocoapy.quartz.CGDisplayIsInMirrorSet(ctypes.c_uint32(main))))


def place(window: Any, placement: Placement, backdrop: bool) -> None:
    x, y, width, height = rectangle(placement)
    native = window._nswindow
    native.setStyleMask_(_TITLED if placement.window else 0)
    native.setHasShadow_(bool(placement.window))
    native.setLevel_(0 if placement.window else _ABOVE_MENU_BAR + (not backdrop))
    # Quartz counts down from the top of the main screen, and Cocoa up from its bottom.
    bottom = display().get_default_screen().height - y - height
    content = cocoapy.NSMakeRect(x, bottom, width, height)
    native.setFrame_display_(native.frameRectForContentRect_(content), True)
    if backdrop:
        cocoapy.ObjCClass("NSApplication").sharedApplication().setActivationPolicy_(_ACCESSORY)
        native.orderFrontRegardless()
    else:
        native.makeFirstResponder_(window._nsview)  # a change of style resets it
        window.set_visible(True)
        window.activate()
    window.context.update_geometry()


def stir() -> None:
    """wakepy holds off the screensaver too."""
