"""The record that every loader returns, whatever the format.

A pass's text is GLSL 330 core with three things left out, which `glsl.program` puts in front:
the `#version` line, the declarations of the pass's `uniforms` and `samplers`, and the stage's
own variables. A fragment stage is given `in vec2 vt_uv` (0..1, y up) and `out vec4 vt_color`
(straight alpha). A vertex stage is given `in vec2 vt_position` (a corner of the frame, -1..1;
points have only `gl_VertexID`) and `out vec2 vt_uv`. Names that start with `vt` are the host's.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from vitrail.param import Param

Role = Literal["scene", "effect", "transition"]

# Stands before every global name in `Shader.inline`; each use in a fused program replaces it.
INLINE_PREFIX = "vtP_"

# One component of a uniform: a constant, or the name of a signal.
#   of the pass    width height aspect; width:SAMPLER height:SAMPLER (that texture's size)
#   of the shader  time time_delta frame_index progress; param:NAME:COMPONENT; phase:NAME
#   of the frame   year month (from 1) month0 (from 0) day day_seconds frame_rate
#   the pointer    pointer_x pointer_y (0..1) pointer_down pointer_zoom; in the pass's pixels,
#                  pointer_px pointer_py, and Shadertoy's imouse_x imouse_y imouse_z imouse_w
#   the music      beat (wraps at 1024) beat_phase bar_phase bpm level bass mid high onset
#   of media       placing:N, from `media.placing`
Signal = float | str
PLACING_NUMBERS = 8


@dataclass(frozen=True, slots=True)
class Uniform:
    name: str
    type: str  # a GLSL scalar, vector or matrix type
    signals: tuple[Signal, ...]  # every component of every element, in order
    length: int = 0  # of an array; 0 if it is none


Source = Literal[
    "input",  # an effect's picture, or a transition's first
    "second",  # a transition's second picture
    "buffer",  # `ref` names one of the shader's buffers
    "image",  # `ref` names an image input, which the show may feed; else `files` or a stand-in
    "picture",  # `files`, or if there are none the stand-in that `ref` names
    "media",  # `ref` names a plane of the clip, camera or text that the shader shows
    "wave",  # ISF audio, `width` columns
    "fft",  # ISF audioFFT, `width` columns
    "sound",  # Shadertoy's 512x2 sound texture
]


@dataclass(frozen=True, slots=True)
class Sampler:
    name: str
    source: Source
    ref: str = ""
    files: tuple[Path, ...] = ()  # one picture, or a cube's six faces
    type: Literal["sampler2D", "samplerCube", "sampler3D"] = "sampler2D"
    filter: Literal["linear", "nearest", "mipmap"] = "linear"
    repeat: bool = False
    upright: bool = True  # the file's top row is at y = 1
    width: int = 0


@dataclass(frozen=True, slots=True)
class Buffer:
    name: str
    persistent: bool = False
    depth: Literal["u8", "f16", "f32"] = "u8"
    width: str = "$WIDTH"  # expressions, for `glsl.sizes.evaluate`
    height: str = "$HEIGHT"
    # It holds data by pixel: a resize copies it unscaled, and the governor leaves it alone.
    by_pixel: bool = False


@dataclass(frozen=True, slots=True)
class Pass:
    fragment: str
    uniforms: tuple[Uniform, ...] = ()
    samplers: tuple[Sampler, ...] = ()  # only those that the text uses
    vertex: str | None = None
    target: str | None = None  # a buffer's name; the last pass is the output either way
    points: str | None = None  # an expression: draw that many points instead of the frame


@dataclass(frozen=True, slots=True)
class Inline:
    """A shader's only pass again, for a fused program. Every global name, uniform and sampler
    starts with INLINE_PREFIX."""

    fragment: str  # its `vec4 vtP_run(vec4 first, vec4 second)` returns the colour at `vt_uv`
    vertex: str = ""  # its `void vtP_main()` sets varyings, and moves no corner
    varyings: int = 0  # how many floats those take
    hoisted: "Inline | None" = None  # a quicker form, for a program with varyings to spare


@dataclass(frozen=True, slots=True)
class Rate:
    """The signal `phase:PARAM` is the running sum of a float parameter, wrapped at `period`."""

    param: str
    period: float


@dataclass(frozen=True, slots=True)
class Shader:
    path: Path
    format: str
    role: Role
    passes: tuple[Pass, ...]
    params: dict[str, Param] = field(default_factory=dict)  # in the file's order
    rates: tuple[Rate, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    # A scene whose alpha is taken as 1, or an effect that keeps an opaque picture opaque.
    opaque: bool = False
    inline: Inline | None = None
    # `inline` takes its input pictures as its two arguments, and has no samplers for them.
    per_pixel: bool = False
    files: tuple[Path, ...] = ()  # all that it was read from, `path` first
    description: str = ""
    categories: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()  # what the user should know, such as a stand-in for missing media
    media: object = None  # the `media.sources.Media` that its "media" samplers show
