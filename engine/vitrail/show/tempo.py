"""Reads the show's one musical clock. `conductor` is its only writer.

`Show.clocks[BEAT]` is the grid: where the music is believed to be. The grid may jump. The beat that
is drawn may not, so each jump leaves a difference under `SLEW` that glides to nothing.
"""

import math

from vitrail.param import Value, choice, number, whole
from vitrail.show.model import BEAT, Clock, Show

BPM = "/tempo/bpm"
# The VJ's tempo, while `BPM` is one that a source gave. 0 when they are the same.
OWN_BPM = "/tempo/bpm/own"
SLEW = "/tempo/slew"
PHRASE = "/tempo/phrase"  # a beat of the grid on which a phrase starts
# In the order in which `auto` prefers them.
SOURCES = ("link", "midi", "osc", "audio")

FIELDS = {
    "bpm": number(120, 20, 400, "Beats a minute."),
    "source": choice(
        "auto", ("auto", "manual", *SOURCES), "What sets the beat; auto follows whatever arrives."
    ),
    "beats_per_bar": whole(4, 1, 16, "The length of a bar."),
    "bars_per_phrase": whole(8, 1, 64, "The length of a phrase."),
    "quantize": choice("off", ("off", "beat", "bar", "phrase"), "What launches and cues wait for."),
    "offset": number(
        0, -0.5, 0.5, "Seconds that the picture runs ahead, for the projector's delay."
    ),
}


def setting(show: Show, name: str) -> float:
    return FIELDS[name].numbers(show.values.get(f"/tempo/{name}", FIELDS[name].default))[0]


def own_bpm(show: Show) -> Value:
    """What a save writes."""
    return show.values.get(OWN_BPM) or setting(show, "bpm")


def clock(show: Show) -> Clock:
    """The beat as it is heard."""
    return show.clock(BEAT, setting(show, "bpm") / 60)


def beat_at(show: Show, now: float) -> float:
    """The beat as it is drawn."""
    slew = show.read(SLEW, 0.0, now)
    assert isinstance(slew, float)
    return clock(show).read(now + setting(show, "offset")) + slew


def moment_of(show: Show, beat: float) -> float:
    """When a beat is drawn, if the tempo holds."""
    grid = clock(show)
    moment = grid.at + (beat - grid.value) / grid.rate - setting(show, "offset")
    slew = show.glides.get(SLEW)
    if slew is None or moment >= slew.start + slew.seconds:
        return moment
    first, last = beat_at(show, slew.start), beat_at(show, slew.start + slew.seconds)
    return slew.start + slew.seconds * (beat - first) / (last - first)


def beats_in(show: Show, span: str) -> float:
    bar = setting(show, "beats_per_bar")
    return {"beat": 1.0, "bar": bar, "phrase": bar * setting(show, "bars_per_phrase")}[span]


def start_of(show: Show, span: str, beat: float) -> float:
    """The start of the beat, bar or phrase that `beat` is in."""
    length, bar = beats_in(show, span), beats_in(show, "bar")
    origin = round(show.clock(PHRASE, 0.0).value / bar) * bar
    return origin + math.floor((beat - origin) / length) * length
