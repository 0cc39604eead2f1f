"""MIDI, OSC, keys and audio: what moves the show."""
