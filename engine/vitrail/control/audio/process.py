"""What the desk and the listening process say to each other.

PortAudio lives only there: it can crash or hang, and it sees new devices only when it starts.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vitrail import pipes
from vitrail.control.audio.levels import Gain
from vitrail.problem import Problem, suggest
from vitrail.show.conductor import Pulse
from vitrail.show.sound import Samples, Sound

DEFAULT = "default"
WORKER = "vitrail.control.audio.worker"


class Orders(NamedTuple):
    source: str | Path  # a device's name, or a file
    gain: Gain
    samples: bool  # whether to send the sound itself too


class Report(NamedTuple):
    """Times are those of `perf_counter`, which all processes share."""

    sound: Sound | None
    pulses: list[Pulse]
    samples: Samples | None
    first_sample_at: float


def input_names() -> list[str]:
    """The default input is first. Raises Problem if the system cannot be asked."""
    names: list[str] | None = pipes.ask(WORKER, "--list")
    if names is None:
        raise Problem("the sound system did not list its inputs.")
    return names


def choose(wanted: str, names: Sequence[str]) -> str:
    """The input of that name, or else the first with `wanted` in its name, in any letter case."""
    folded = wanted.strip().casefold()
    if names and folded == DEFAULT:
        return DEFAULT
    for name in sorted(names, key=lambda name: name.casefold() != folded):
        if folded in name.casefold():
            return name
    mend = suggest(wanted, names) or f" Inputs: {', '.join(names) or 'none'}."
    raise Problem(f'there is no audio input "{wanted[:80]}".{mend}')
