"""Reads what a show file says about its shaders: their names, parameters and inputs.

Shaders change beneath a show. What no longer fits them is reported, and the rest plays.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from vitrail.glsl.shader import Role, Shader
from vitrail.param import Param, Value
from vitrail.problem import Problem, suggest
from vitrail.show import fields
from vitrail.show.library import Library
from vitrail.show.model import Feed, Layer, Show, Unit
from vitrail.show.units import image_inputs, new_unit
from vitrail.tomlfile import REQUIRED, Table

# Finding a line and the nearest name is slow, and a longer list helps nobody.
MAX_MISFITS = 8
_LARGEST = 1e18
_ANY_RANGE = ((-_LARGEST, _LARGEST),)
_ANY_NUMBER = Param("float", ranges=_ANY_RANGE)


@dataclass
class Findings:
    """What the readers of one file share."""

    library: Library
    show: Show
    problems: list[Problem]
    _misfits: set[object] = field(default_factory=set)
    _broken: set[str] = field(default_factory=set)
    _paths: dict[tuple[str, Role], str] = field(default_factory=dict)

    def misfit(self, table: Table, key: str, about: object, cause: Callable[[], str]) -> None:
        """Reports the first place that is `about` one thing."""
        if about not in self._misfits:
            self._misfits.add(about)
            if len(self._misfits) <= MAX_MISFITS:
                self.problems.append(table.problem(cause(), key))
            elif len(self._misfits) == MAX_MISFITS + 1:
                self.problems.append(Problem("more does not fit than is listed here.", table.path))

    def fields(
        self, table: Table, prefix: str, params: Mapping[str, Param], values: dict[str, Value]
    ) -> None:
        """Plain settings. A number that does not fit is reported, and the nearest value plays."""
        for name, param in params.items():
            if (raw := table.get(name)) is None:
                continue
            with table.at(name):
                value = param.coerce(str(raw) if param.kind == "text" else raw)
            values[f"{prefix}/{name}"] = value
            if type(raw) not in (int, float):
                continue
            if param.kind == "choice":
                cause = f'{name}: {raw} was taken as "{value}". Write the choice\'s name.'
                self.misfit(table, name, cause, cause.__str__)
            elif param.kind != "text" and not param.low <= raw <= param.high:
                cause = f"{name}: {raw} is outside {param.low:g} to {param.high:g}."
                self.misfit(table, name, cause, cause.__str__)

    def shader(self, path: str) -> Shader | None:
        shader = self.library.shader(path)
        if shader is None and path not in self._broken:
            self._broken.add(path)
            try:
                return self.library.load(path)
            except Problem as problem:
                self.problems.append(problem)
        return shader

    def locate(self, table: Table, key: str, role: Role, needed: bool) -> tuple[str, str]:
        """A name and its file. An unknown name that is not `needed` stands for a missing file."""
        library, name = self.library, table.get(key, str, REQUIRED)
        if not needed and library.lacks(name):
            self.misfit(table, key, name, lambda: f"{key}: {library.unknown(name, role)}")
            self._broken.add(str(library.base / name))
            return name, str(library.base / name)
        if (name, role) not in self._paths:
            with table.at(key):
                self._paths[name, role] = library.locate(name, role)
        return name, self._paths[name, role]


@dataclass
class UnitReader:
    findings: Findings
    into: Show  # the show itself, or one cue
    whole: bool  # it lists every layer, so that a number counts in its own list
    needed: bool  # the show cannot start without what it names

    def layer_called(self, word: str) -> Layer | None:
        """By id before name, since a save writes ids and another layer may have that name."""
        word, show = word.casefold(), self.findings.show
        layers = (*self.into.layers, *show.layers)
        places = enumerate((self.into if self.whole else show).layers, 1)
        return (
            next((layer for layer in layers if layer.id.casefold() == word), None)
            or next((layer for layer in layers if word and layer.name.casefold() == word), None)
            or next((layer for place, layer in places if str(place) == word), None)
        )

    def single(self, table: Table, key: str, prefix: str, role: Role) -> Unit | None:
        """A shader given as a name, or as `{ name = ..., params = ... }`."""
        given = table.get(key, str | dict, "")
        entry, at = (table.table(key), "name") if isinstance(given, dict) else (table, key)
        name = entry.get(at, str, REQUIRED if isinstance(given, dict) else "").casefold()
        if not name or (role == "transition" and name == fields.DISSOLVE):
            return None
        unit = new_unit(prefix, *self.findings.locate(entry, at, role, self.needed), [])
        self.check_role(entry, at, unit, role)
        if entry is not table:
            self.settings(entry, unit)
            self.finish(entry, unit)
        return unit

    def finish(self, table: Table, unit: Unit | None) -> None:
        for key in table.unasked():
            if unit and (shader := self.findings.shader(unit.path)) and key in shader.params:
                raise table.problem(f"{key} is a parameter: write params = {{ {key} = ... }}.", key)
        table.finish()

    def feed(self, table: Table, key: str, prefix: str) -> Feed | None:
        given = table.get(key, str | dict, "")
        if not (isinstance(given, str) and given.casefold().startswith("/layer/")):
            return self.single(table, key, prefix, "scene")
        if layer := self.layer_called(given[len("/layer/") :]):
            return layer.key
        if self.into is self.findings.show:
            raise table.problem(f"{key}: there is no layer {given}.", key)
        return given

    def check_role(self, table: Table, key: str, unit: Unit, role: Role) -> None:
        if (shader := self.findings.shader(unit.path)) and shader.role != role:
            with table.at(key):
                self.findings.library.load(unit.path, role)

    def settings(self, table: Table, unit: Unit) -> None:
        params, inputs = table.table("params"), table.table("inputs")
        shader = self.findings.shader(unit.path) if params.data or inputs.data else None
        for written in params.data:
            known = shader and self._known(params, written, unit, list(shader.params), "parameter")
            if shader and (name := known):
                try:
                    self._param(params, written, unit, name, shader.params[name])
                except Problem as problem:
                    cause = f"{written}: {problem.cause}"
                    self.findings.misfit(params, written, (unit.path, name), cause.__str__)
                    unit.ranges.pop(name, None)
                    _refuse(unit, "params", name, params.data[written])
            elif written.isprintable():
                # Kept as it is, so that a save does not lose it before it or its shader is mended.
                try:
                    self._param(params, written, unit, written, _like(params.data[written]))
                except Problem:
                    _refuse(unit, "params", written, params.data[written])
        for written in inputs.data:
            images = image_inputs(shader) if shader else [written]
            name = self._known(inputs, written, unit, images, "image input")
            if not name:
                _refuse(unit, "inputs", written, inputs.data[written])
            elif feed := self.feed(inputs, written, f"{unit.key}/input/{name}"):
                unit.inputs[name] = feed

    def _known(self, table: Table, written: str, unit: Unit, names: list[str], what: str) -> str:
        if written in names:
            return written
        if name := next((x for x in names if x.casefold() == written.casefold()), ""):
            return name

        def cause() -> str:
            mend = suggest(written, names) or f" It has: {', '.join(names) or 'none'}."
            return f'{unit.name} has no {what} "{written}".{mend}'

        self.findings.misfit(table, written, (unit.path, written), cause)
        return ""

    def _param(self, table: Table, written: str, unit: Unit, name: str, param: Param) -> None:
        raw = table.data[written]
        is_color = param.kind == "color" and isinstance(raw, list)
        if is_color and max(param.numbers(_like(raw).coerce(raw))) >= 2 * param.high:
            raise Problem('a colour runs from 0 to 1. For 0 to 255, write it as "#ff8800".')
        if isinstance(raw, dict):
            entry = Table(raw, table.path, "")  # the caller gives a mistake its line
            low, high = (
                _ANY_NUMBER.numbers(_ANY_NUMBER.coerce(entry.get(end, default=usual)))[0]
                for end, usual in (("min", param.low), ("max", param.high))
            )
            raw = entry.get("value", default=param.default)
            entry.finish()
            if low >= high:
                raise Problem("min must be below max.")
            if "min" in entry.data or "max" in entry.data:
                unit.ranges[name] = (low, high)
        elif param.guessed and param.kind in ("float", "int", "point", "vector"):
            numbers = param.numbers(
                replace(param, ranges=_ANY_RANGE * len(param.ranges)).coerce(raw)
            )
            if numbers != param.numbers(param.coerce(raw)):
                ends = [*(end for ends in param.ranges for end in ends), *(2 * x for x in numbers)]
                unit.ranges[name] = (max(min(ends), -_LARGEST), min(max(ends), _LARGEST))
        if param.kind != "trigger":
            self.into.values[f"{unit.key}/param/{name}"] = unit.ranged(name, param).coerce(raw)


def _refuse(unit: Unit, table: str, name: str, raw: object) -> None:
    with suppress(TypeError, ValueError):  # a date or a NaN, which nobody meant
        unit.refused.setdefault(table, {})[name] = json.dumps(raw, allow_nan=False)


def _like(raw: object) -> Param:
    """A parameter that takes `raw` as it is."""
    if isinstance(raw, dict):
        value: Any = raw.get("value", raw.get("min", 0.0))
        return replace(_like([*value] if isinstance(value, list) else 0.0), default=value)
    if isinstance(raw, list):
        return Param("vector", ranges=_ANY_RANGE * max(len(raw), 1))
    kind = "text" if isinstance(raw, str) else "bool" if isinstance(raw, bool) else "float"
    return Param(kind, ranges=_ANY_RANGE)  # type: ignore[arg-type]
