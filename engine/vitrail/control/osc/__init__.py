"""OSC in and out, and the address tree as OSCQuery describes it."""

from vitrail.control.osc.server import OscServer

__all__ = ["OscServer"]
