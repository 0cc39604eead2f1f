"""The JSON comment at the top of an ISF file, and its inputs as parameters."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyjson5

from vitrail.glsl.declared import guess_range
from vitrail.param import Param
from vitrail.problem import Problem

Entry = dict[str, Any]
TYPES = {"float": "float", "bool": "bool", "event": "bool", "long": "int", "color": "vec4"} | {
    "point2D": "vec2"
}

_USUAL_PX = (1920.0, 1080.0)
_COMMENT = re.compile(r"//[^\n]*|/\*(.*?)(?:\*/|\Z)", re.DOTALL)
_START = re.compile(r"[\s*]*(?=\{\s*(?:[\"'}]|//|\w+\s*:))")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"', re.DOTALL)


@dataclass(frozen=True, slots=True)
class Header:
    path: Path
    text: str  # the file, up to the header's end
    fields: Entry

    def problem(self, cause: str, near: object) -> Problem:
        """A Problem at the first line that holds `near`."""
        index = max(self.text.find(f'"{near}"'), 0)
        return Problem(cause, self.path, self.text.count("\n", 0, index) + 1)

    def entries(self, key: str) -> list[Entry]:
        """The objects under `key`, which may be listed, mapped by name or only named."""
        value = self.fields.get(key) or []
        if isinstance(value, dict):
            value = [{"NAME": k, **v} if isinstance(v, dict) else v for k, v in value.items()]
        if isinstance(value, list):
            value = [{"NAME": each} if isinstance(each, str) else each for each in value]
            if all(isinstance(each, dict) for each in value):
                return list(value)
        raise self.problem(f'"{key}" must be a list of objects: [{{...}}, {{...}}].', key)


def find_header(text: str, path: Path) -> Header | None:
    comment = next((each for each in _COMMENT.finditer(text) if each[1] is not None), None)
    start = comment and _START.match(comment[1])
    if not comment or not start:
        return None
    offset = comment.start(1) + start.end()
    # People break long descriptions over lines, which JSON forbids.
    body = _STRING.sub(lambda each: each[0].replace("\n", " "), text[offset : comment.end(1)])
    try:
        fields = pyjson5.decode(body, maxdepth=32, some=True)
    except pyjson5.Json5Exception as error:
        raise json_problem(error, path, text, offset) from None
    return Header(path, text[: comment.end()], fields)


def json_problem(error: Exception, path: Path, text: str, offset: int = 0) -> Problem:
    message = str(getattr(error, "message", "") or error)
    near = re.search(r" near (\d+)", message)
    index = min(offset + (int(near[1]) - 1 if near else 0), len(text))
    shown = " ".join(text[index : index + 24].partition("\n")[0].split())
    cause = f"the JSON cannot be read at '{shown}'. Is a comma, a quote or a bracket missing?"
    return Problem(cause, path, text.count("\n", 0, index) + 1)


def flag(value: object) -> bool:
    if isinstance(value, str):
        return value.strip().lower() not in ("", "0", "0.0", "false", "no")
    return bool(value)


def number(value: object) -> float | None:
    try:
        result = float(value) if isinstance(value, int | float | str) else math.nan
    except (ValueError, OverflowError):
        return None
    return result if math.isfinite(result) else None


def parameter(entry: Entry, type: str) -> Param:
    """The parameter for an input whose TYPE is one of TYPES."""
    default = entry.get("DEFAULT")
    if type == "event":
        param = Param("trigger", False)
    elif type == "bool":
        param = Param("bool", default is None or flag(default))
    elif type == "long" and (choice := _choice(entry)):
        param = choice
    else:
        param = _numeric(entry, type)
    label, description = entry.get("LABEL") or "", entry.get("DESCRIPTION") or ""
    return replace(param, label=str(label), description=str(description))


def _choice(entry: Entry) -> Param | None:
    values, labels = entry.get("VALUES"), entry.get("LABELS")
    numbers = [number(each) for each in values] if isinstance(values, list) else []
    codes = tuple(int(each) for each in numbers if each is not None)
    if not codes:
        return None
    if not isinstance(labels, list) or len(labels) != len(codes):
        labels = list(codes)
    texts = [str(each).strip() for each in labels]
    folded = [each.casefold() for each in texts]
    choices = tuple(
        text if text and folded.index(folded[index]) == index else f"{text} ({index + 1})".strip()
        for index, text in enumerate(texts)
    )
    param = Param("choice", choices=choices, codes=codes)
    return replace(param, default=param.coerce(number(entry.get("DEFAULT")) or 0))


def _numeric(entry: Entry, type: str) -> Param:
    size = {"color": 4, "point2D": 2}.get(type, 1)
    defaults, lows, highs = (_spread(entry.get(key), size) for key in ("DEFAULT", "MIN", "MAX"))
    if type == "color":
        # A colour's MIN and MAX are hints that hosts do not enforce.
        rgba = [each or 0.0 for each in defaults]
        rgba[3] = 1.0 if defaults[3] is None and defaults[0] is not None else rgba[3]
        return Param("color", tuple(rgba), tuple((min(n, 0.0), max(n, 1.0)) for n in rgba))
    ranges, values = [], []
    # A point without bounds is in pixels, unless its default says otherwise.
    in_pixels = type == "point2D" and not any(0 < (each or 0) <= 1 for each in defaults)
    for default, low, high, side in zip(defaults, lows, highs, _USUAL_PX, strict=False):
        guess = guess_range(default or 0.0, type == "long")
        if in_pixels:
            guess = (guess[0], max(guess[1], side))
        if low is None:
            low = guess[0] if high is None or high > guess[0] else min(high - 1, default or high)
        if high is None:
            high = guess[1] if guess[1] > low else low + 1
        low, high = sorted((low, high))
        ranges.append((low, high))
        values.append(default if default is not None else (low + high) / 2 * (type == "float"))
    kind = {"float": "float", "long": "int", "point2D": "point"}[type]
    param = Param(kind, ranges=tuple(ranges), guessed=None in (*lows, *highs))  # type: ignore[arg-type]
    return replace(param, default=param.coerce(values))


def _spread(value: object, size: int) -> list[float | None]:
    listed = value if isinstance(value, list) else [value] * size
    return [number(each) for each in [*listed, *[None] * size][:size]]
