"""The show's one musical clock: `Show.clocks[BEAT]` counts beats on show time."""

from typing import TYPE_CHECKING

from vitrail.param import choice, number, whole
from vitrail.show.control import Control, Section, stored
from vitrail.show.model import BEAT, Clock, Show

if TYPE_CHECKING:
    from vitrail.show.board import Board

FIELDS = {
    "bpm": number(120, 20, 400, "Beats a minute."),
    "beats_per_bar": whole(4, 1, 16, "The length of a bar."),
    "bars_per_phrase": whole(8, 1, 64, "The length of a phrase."),
    "quantize": choice("off", ("off", "beat", "bar", "phrase"), "What launches and cues wait for."),
    "offset": number(
        0, -0.5, 0.5, "Seconds that the picture runs ahead, for the projector's delay."
    ),
}


def setting(show: Show, name: str) -> float:
    return FIELDS[name].numbers(show.values.get(f"/tempo/{name}", FIELDS[name].default))[0]


def clock(show: Show) -> Clock:
    """The beat as it is heard."""
    return show.clock(BEAT, setting(show, "bpm") / 60)


def beat_at(show: Show, now: float) -> float:
    """The beat as it is drawn."""
    return clock(show).read(now + setting(show, "offset"))


def beats_in(show: Show, span: str) -> float:
    bar = setting(show, "beats_per_bar")
    return {"beat": 1.0, "bar": bar, "phrase": bar * setting(show, "bars_per_phrase")}[span]


def section(board: "Board") -> Section:
    controls = stored("/tempo", FIELDS)
    controls["bpm"] = Control(FIELDS["bpm"], "/tempo/bpm", clock=BEAT, clock_scale=1 / 60)
    return controls
