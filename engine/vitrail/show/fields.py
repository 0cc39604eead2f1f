"""The plain settings of layers, effects and modulators. Each is an address and a show-file key."""

from vitrail.glsl.blend import BLEND_MODES
from vitrail.param import Param, choice, number, switch, text, whole

DISSOLVE = "dissolve"
MAX_FADE_S = 600

LAYER = {
    "opacity": number(1, 0, 1, "How much of the layer shows."),
    "blend": choice("normal", BLEND_MODES, "How it combines with the layers below."),
    "side": choice("both", ("a", "both", "b"), "Its side of the crossfader."),
    "speed": number(1, 0, 4, "How fast its scenes and effects run."),
    "fade": number(1, 0, 60, "Seconds that a change of scene takes."),
    "fade_beats": number(0, 0, 64, "The same in beats; 0 uses `fade`."),
    "mute": switch(False, "Hides the layer."),
    "solo": switch(False, "Hides every layer that is not soloed."),
    "lock": switch(False, "Makes cues and the autopilot leave the layer alone."),
    "alpha": choice(
        "auto", ("false", "true", "auto"), "Whether the scene's alpha counts; auto goes by format."
    ),
    "mask_invert": switch(False, "Shows the layer where its mask is dark."),
}

EFFECT = {
    "mix": number(1, 0, 1, "From the untouched picture to the full effect."),
    "bypass": switch(False, "Switches the effect off and keeps its mix."),
}

MASTER = {
    "crossfader": number(0, 0, 1, "From side a to side b."),
    "brightness": number(1, 0, 1, "Dims the output."),
    "blackout": switch(False, "Black at once; the show runs on behind it."),
    "freeze": switch(False, "Holds the picture; the show runs on behind it."),
    "flash_guard": switch(True, "Limits flashing to three flashes a second."),
}
MASTER_IN_A_LOOK = {"crossfader": MASTER["crossfader"]}
# They answer to the moment, so a show file may set them but a save never records them.
NEVER_SAVED = ("blackout", "freeze")

PAD_STATE = choice("loaded", ("loaded", "queued", "playing"), "What its pad should show.")

POINTER = Param("point", (0.5, 0.5), ((0, 1), (0, 1)), "x and y, with y up.")
POINTER_FIELDS = {
    "down": switch(False, "Whether the button is held."),
    "zoom": number(1, 0.25, 4, "The wheel's zoom."),
}

CUES = {
    "fade": number(1, 0, 60, "The morph time, in seconds, that new cues are stored with."),
    "safe": text("", "The name or number of the cue that `/master/panic` goes to."),
}

AUTOPILOT = {
    "on": switch(False, "Steps through the show by itself, until a manual launch."),
    "plays": choice("scenes", ("scenes", "cues"), "Each layer's scene list, or the cues."),
    "every": whole(8, 1, 3600, "How long each one plays."),
    "unit": choice("bars", ("bars", "seconds"), "What `every` counts."),
    "shuffle": switch(False, "Plays each one once a round, in a random order."),
    "resume": number(0, 0, 3600, "Idle seconds after which it goes on again; 0 is never."),
}

SHAPES = ("sine", "triangle", "saw", "ramp", "square", "random", "noise")
BANDS = ("level", "bass", "mid", "high", "onset")
_DEPTH = {"depth": number(1, 0, 1, "Scales all of its routes.")}
_TIMES = {
    "attack": number(0.01, 0, 4, "Seconds to rise."),
    "release": number(0.25, 0, 8, "Seconds to fall."),
}
MODULATORS = {
    "lfo": {
        "shape": choice("sine", SHAPES, "Saw rises, ramp falls, random steps, noise wanders."),
        "rate": number(0.25, 0, 20, "Cycles a second."),
        "beats": number(0, 0, 256, "Beats a cycle; 0 uses `rate`."),
        "phase": number(0, 0, 1, "Where in its cycle it starts."),
        **_DEPTH,
    },
    "audio": {"band": choice("bass", BANDS, "What it follows."), **_TIMES, **_DEPTH},
    "envelope": {
        "on": choice("fire", ("fire", "onset", "beat", "bar"), "What sets it off besides `fire`."),
        **_TIMES,
        **_DEPTH,
    },
    "steps": {
        "steps": text("1 0 0.5 0", "Up to 64 levels, 0 to 1, between spaces."),
        "beats": number(1, 0.0625, 64, "Beats a step."),
        "smooth": number(0, 0, 1, "The part of each step spent sliding to the next."),
        **_DEPTH,
    },
    "macro": {"value": number(0, 0, 1, "The macro's knob."), **_DEPTH},
}
ROUTE = {"depth": number(0.5, -1, 1, "The swing, as a part of the address's range.")}
