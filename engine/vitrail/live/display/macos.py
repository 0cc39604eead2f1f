"""macOS. The output is a borderless window, so no display is captured."""

import ctypes
import signal
from typing import Any

import pyglet
from pyglet.libs.darwin import cocoapy as _cocoapy

from vitrail.live.display.common import pyglet_screens, rectangle
from vitrail.live.messages import Placement, Screen

cocoapy: Any = _cocoapy
_ABOVE_MENU_BAR = 25  # NSStatusWindowLevel
_ACCESSORY = 1  # NSApplicationActivationPolicyAccessory: no Dock icon
_TITLED = 0b1111  # with close, minimise and resize
_NO_BARS = cocoapy.NSApplicationPresentationHideDock | cocoapy.NSApplicationPresentationHideMenuBar
# NSWindowCollectionBehavior: CanJoinAllSpaces, Stationary and FullScreenAuxiliary.
_ON_EVERY_SPACE = 1 | 1 << 4 | 1 << 8
_WIDE_AWAKE = 0xFF00FFFFFF  # NSActivityUserInitiated and NSActivityLatencyCritical


def screens() -> tuple[Screen, ...]:
    with cocoapy.AutoReleasePool():
        main = ctypes.c_uint32(cocoapy.quartz.CGMainDisplayID())
        return pyglet_screens(bool(cocoapy.quartz.CGDisplayIsInMirrorSet(main)))


def prepare(window: Any, backdrop: bool) -> None:
    # pyglet has made both end the process with code 0, which means that the user quit.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with cocoapy.AutoReleasePool():
        if backdrop:
            _application().setActivationPolicy_(_ACCESSORY)
            _application().setDelegate_(None)  # pyglet's takes the keyboard from the output
        window._nswindow.setCanHide_(False)
        window._nswindow.setBackgroundColor_(cocoapy.ObjCClass("NSColor").blackColor())
        # App Nap slows the timers of a process whose windows are covered, until it looks hung.
        process = cocoapy.ObjCClass("NSProcessInfo").processInfo()
        process.beginActivityWithOptions_reason_(_WIDE_AWAKE, cocoapy.get_NSString("Show")).retain()


def place(window: Any, placement: Placement, backdrop: bool) -> None:
    x, y, width, height = rectangle(placement)
    native, quartz = window._nswindow, cocoapy.quartz
    native.setStyleMask_(_TITLED if placement.window else 0)
    native.setHasShadow_(bool(placement.window))
    # On the only screen, other programs must be able to come to the front.
    native.setLevel_(_ABOVE_MENU_BAR + (not backdrop) if placement.on_top else 0)
    native.setCollectionBehavior_(_ON_EVERY_SPACE if placement.on_top else 0)
    # Quartz counts down from the top of the main screen, and Cocoa up from its bottom.
    bottom = quartz.CGDisplayBounds(quartz.CGMainDisplayID()).size.height - y - height
    content = cocoapy.NSMakeRect(x, bottom, width, height)
    native.setFrame_display_(native.frameRectForContentRect_(content), True)
    if backdrop:
        native.orderFrontRegardless()
    else:
        _application().setPresentationOptions_(
            0 if placement.window or placement.on_top else _NO_BARS
        )
        window.set_caption(window.caption)  # a change of style resets this and the next
        native.makeFirstResponder_(window._nsview)
        window.set_visible(True)
        window.activate()
        window.set_mouse_visible(bool(placement.window))
    window.context.update_geometry()
    # pyglet's timer would rest while a menu is open.
    loop: Any = pyglet.app.platform_event_loop
    cocoapy.ObjCClass("NSRunLoop").currentRunLoop().addTimer_forMode_(
        loop._timer, cocoapy.NSEventTrackingRunLoopMode
    )


def lift(window: Any) -> None:
    window._nswindow.orderFrontRegardless()


def stir() -> None:
    """wakepy holds off the screensaver too."""


def _application() -> Any:
    return cocoapy.ObjCClass("NSApplication").sharedApplication()
