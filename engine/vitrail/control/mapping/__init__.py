"""Mapping files, and how they turn a control's messages into changes of the show."""

from vitrail.control.mapping.checking import DeadEnd, check_mapping, dead_ends
from vitrail.control.mapping.model import Mapping
from vitrail.control.mapping.reading import load_mapping

__all__ = ["DeadEnd", "Mapping", "check_mapping", "dead_ends", "load_mapping"]
