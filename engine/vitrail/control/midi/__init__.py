"""MIDI ports and messages."""

from vitrail.control.midi.ports import port_names

__all__ = ["port_names"]
