"""What feeds a uniform that a file declares: a signal known by its name, or a parameter."""

import math
import re
from dataclasses import replace

from vitrail.glsl.arithmetic import formula
from vitrail.glsl.shader import Signal, Uniform
from vitrail.glsl.tokens import SourceError, closing, split, words
from vitrail.param import Kind, Param
from vitrail.problem import Problem

Ranges = tuple[tuple[float, float], ...]

# There in every format, declared or not.
EVERYWHERE = {
    "POINTER": Uniform("POINTER", "vec2", ("pointer_x", "pointer_y")),
    **{
        name: Uniform(name, "float", (name.removeprefix("AUDIO_").lower(),))
        for name in (
            *("POINTER_DOWN", "POINTER_ZOOM", "BEAT", "BEAT_PHASE", "BAR_PHASE", "BPM"),
            *("AUDIO_LEVEL", "AUDIO_BASS", "AUDIO_MID", "AUDIO_HIGH", "AUDIO_ONSET"),
        )
    },
}
IMOUSE = ("imouse_x", "imouse_y", "imouse_z", "imouse_w")
# By the name without its "u_", "u" or "i", its underscores and its capitals.
_HABITS: dict[str, tuple[Signal, ...]] = {
    **dict.fromkeys(("time", "globaltime", "elapsedtime", "fglobaltime"), ("time",)),
    **dict.fromkeys(("delta", "timedelta", "deltatime"), ("time_delta",)),
    **dict.fromkeys(("frame", "frameindex", "framecount"), ("frame_index",)),
    **dict.fromkeys(("aspect", "aspectratio"), ("aspect",)),
    **dict.fromkeys(
        ("resolution", "rendersize", "screensize", "v2resolution"), ("width", "height", 1.0, 1.0)
    ),
    **dict.fromkeys(("pixelratio", "pixeldensity"), (1.0,)),
    "framerate": ("frame_rate",),
    "samplerate": (44100.0,),
    "date": ("year", "month0", "day", "day_seconds"),
    # What MadMapper sets on a surface that is shown as it is.
    "modulationcolor": (1.0, 1.0, 1.0, 1.0),
    "ignorealpha": (0.0,),
    "surfacesize": ("aspect", 1.0),
}
_COMPONENTS = {"float": 1, "int": 1, "uint": 1, "bool": 1} | {
    f"{kind}vec{size}": size for kind in ("", "i", "u", "b") for size in (2, 3, 4)
}
_NUMBER = r"[-+]?(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_RANGE = re.compile(rf"\[\s*({_NUMBER})\s*,\s*({_NUMBER})\s*\]|({_NUMBER})\s*\.\.\s*({_NUMBER})")
_DEFAULT = re.compile(
    r"(?:^|(?<=\s))=\s*((?:#\w+|\w+\s*\([^;]*?\)|[-+]?[\w.]+(?:[-+]\d+)?)"
    rf"(?:\s*,\s*(?:\w+\s*\([^;]*?\)|{_NUMBER}|true|false))*)\s*;?"
)
_COLOUR = re.compile(r"colou?r|tint", re.IGNORECASE)


def by_habit(name: str, type: str) -> tuple[Signal, ...] | None:
    """The signals that other hosts give a uniform of this name and type."""
    if name in EVERYWHERE and EVERYWHERE[name].type == type:
        return EVERYWHERE[name].signals
    size = _COMPONENTS.get(type, 0)
    plain = name.replace("_", "").lower()
    for key in (plain, plain[1:] if plain[:1] in "ui" else plain):
        signals = _HABITS.get(key, ())
        if key == "mouse" and size > 1:
            in_pixels = name in ("u_mouse", "iMouse")
            xy = ("pointer_px", "pointer_py") if in_pixels else ("pointer_x", "pointer_y")
            return IMOUSE if size == 4 else (*xy, "pointer_down")[:size]
        if signals and (size == len(signals) or 1 < size < len(signals)):
            return signals[:size]
    return None


def has_default(comment: str, type: str) -> bool:
    noted = _DEFAULT.search(comment)
    return bool(noted and constant(words(noted[1]), _COMPONENTS[type]))


def parameter(
    name: str, type: str, value: list[str], comment: str, position: int, unset: float
) -> Param | None:
    """From `uniform TYPE name = value; // = default [low, high] words`; None if it cannot be one.

    The name is the declaration's `position`-th. A float with no default starts at `unset`.
    """
    size = _COMPONENTS.get(type)
    if size is None or type.startswith("bvec"):
        return None
    noted, bounds = _DEFAULT.search(comment), _RANGE.search(comment)
    description = " ".join(_RANGE.sub("", _DEFAULT.sub("", comment, 1), 1).split())
    coloured = type in ("vec3", "vec4") and bool(_COLOUR.search(name))
    numbers = constant(value, size)
    if value and numbers is None and not noted:
        return None
    if noted and noted[1].startswith("#") and size > 2:
        coloured, numbers = True, _hex(name, noted[1], size)
    elif noted:
        parts = split(words(noted[1]))
        listed = [token for part in parts for token in (*part, ",")][:-1]
        whole = constant([type, "(", *listed, ")"], size) if len(parts) == size > 1 else None
        numbers = whole or constant(parts[min(position, len(parts) - 1)], size) or numbers
    low, high = sorted(float(n) for n in bounds.groups() if n) if bounds else (0.0, 1.0)
    integral = type[0] in "iu"
    if numbers is None:
        start = 0.0 if type == "bool" else float(unset > 0) if integral or coloured else unset
        numbers = (low + start * (high - low) if bounds else start,) * size
    kind: Kind = "color" if coloured else "point" if size == 2 else "vector"
    if size == 1:
        kind = "bool" if type == "bool" else "int" if integral else "float"
    ranges = tuple((low, high) if bounds else guess_range(n, integral) for n in numbers)
    if coloured and not bounds:
        ranges = tuple((min(n, 0.0), max(n, 1.0)) for n in numbers)
    param = Param(kind, ranges=ranges, description=description, guessed=not bounds)
    return replace(param, default=param.coerce(numbers))


def guess_range(default: float, integral: bool = False) -> tuple[float, float]:
    """0 to 1, or wider, so that a knob has room on both sides of a default outside that."""
    usual = 10.0 if integral else 1.0
    if default < 0:
        return min(2 * default, -usual), max(-2 * default, usual)
    return 0.0, usual if default <= usual else 2 * default


def uniform_for(name: str, type: str, param: Param) -> Uniform:
    count = len(param.ranges) if param.is_tuple else 1
    return Uniform(name, type, tuple(f"param:{name}:{index}" for index in range(count)))


def constant(tokens: list[str], size: int) -> tuple[float, ...] | None:
    """The components of a literal, a sum of literals or a constructor; None if it is none."""
    try:
        numbers = _components(tokens)
    except (ValueError, KeyError, ArithmeticError, TypeError, SourceError):
        return None
    numbers = numbers * size if len(numbers) == 1 else numbers
    return tuple(numbers) if len(numbers) == size and all(map(math.isfinite, numbers)) else None


def _components(tokens: list[str]) -> list[float]:
    if tokens[1:2] == ["("] and tokens[0] in _COMPONENTS and closing(tokens, 1) == len(tokens) - 1:
        inner = [number for part in split(tokens[2:-1]) for number in _components(part)]
        return inner * _COMPONENTS[tokens[0]] if len(inner) == 1 else inner
    return [float(formula(tokens)({"true": 1.0, "false": 0.0}))]


def _hex(name: str, text: str, size: int) -> tuple[float, ...]:
    colour = Param("color", ranges=((0.0, 1.0),) * size)
    try:
        return colour.numbers(colour.coerce(text))
    except Problem as problem:
        raise SourceError(problem.cause, name) from None
