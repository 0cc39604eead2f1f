"""The show's ears."""

from vitrail.control.audio.file_listener import FileListener
from vitrail.control.audio.process import input_names

__all__ = ["FileListener", "input_names"]
