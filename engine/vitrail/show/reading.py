"""Reads a show file. A mistake raises a Problem that names its line."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from vitrail import tomlfile
from vitrail.glsl.shader import Role
from vitrail.param import Param, Value
from vitrail.problem import Problem, suggest
from vitrail.show import cues, fields, model, modulators, tempo
from vitrail.show.board import Board
from vitrail.show.editing import check_layer_name
from vitrail.show.library import Library
from vitrail.show.model import Cue, Feed, Launch, Layer, Modulator, Show, Unit, slug, unused
from vitrail.show.modulation import parse_steps
from vitrail.show.units import listed, new_unit
from vitrail.tomlfile import REQUIRED, Table

VERSION = 1
# Tables of plain settings, by their name in the file: their keys' prefix, and their fields.
SETTINGS: dict[str, tuple[str, Mapping[str, Param]]] = {
    "tempo": ("/tempo", tempo.FIELDS),
    "autopilot": ("/autopilot", fields.AUTOPILOT),
    "cues": ("/cue", fields.CUES),
}
_ANY_NUMBER = ((-1e30, 1e30),)


@dataclass
class Document:
    show: Show
    cues: list[Cue] = field(default_factory=list)
    # Files that the show names but that cannot be loaded. The rest of it plays.
    problems: list[Problem] = field(default_factory=list)


def read_show(text: str, path: Path, library: Library) -> Document:
    return read_table(tomlfile.parse(text, path), library)


def read_table(table: Table, library: Library) -> Document:
    table.check_version(VERSION)
    document = Document(Show())
    _Reader(library, document, document.show).look(table)
    for name, (prefix, settings) in SETTINGS.items():
        part = table.table(name)
        _read_fields(part, prefix, settings, document.show.values)
        part.finish()
    entries = table.tables("cue", limit=model.MAX_CUES)
    kind = Annotated[int, Meta(ge=1, le=cues.MAX_NUMBER)]
    given = [entry.get("number", kind) for entry in entries]
    numbers: set[int] = set()
    names: set[str] = set()
    spare = max(filter(None, given), default=0)
    for entry, number in zip(entries, given, strict=True):
        spare += number is None
        if (number := number or spare) in numbers:
            raise entry.problem(f"another cue has the number {number}.", "number")
        document.cues.append(_read_cue(entry, number, names, library, document))
        numbers.add(number)
    table.finish()
    return document


def _read_cue(table: Table, number: int, names: set[str], library: Library, into: Document) -> Cue:
    with table.at("name"):
        name = cues.check_name(table.get("name", str, f"cue-{number}"), names)
    names.add(slug(name).casefold())
    times: dict[str, Value] = {}
    _read_fields(table, "", cues.CUE_FIELDS, times)
    fade, beats = (x.numbers(times.get(f"/{n}", 0.0))[0] for n, x in cues.CUE_FIELDS.items())
    look, whole = Show(), not table.get("partial", bool, False)
    _Reader(library, into, look).look(table)
    table.finish()
    return Cue(number, name, look, whole, fade, beats)


def _read_fields(
    table: Table, prefix: str, settings: Mapping[str, Param], values: dict[str, Value]
) -> None:
    for name, param in settings.items():
        if (raw := table.get(name)) is not None:
            with table.at(name):
                values[f"{prefix}/{name}"] = param.coerce(str(raw) if param.kind == "text" else raw)


@dataclass
class _Reader:
    """Reads layers, master and modulators: of the show itself, or of one cue."""

    library: Library
    document: Document
    into: Show

    def look(self, table: Table) -> None:
        entries = table.tables("layer", limit=model.MAX_LAYERS)
        given = {slug(entry.get("id", str, "")) for entry in entries}
        for place, entry in enumerate(entries, 1):
            self.into.layers.append(self._empty_layer(entry, place, given))
        for entry, layer in zip(entries, self.into.layers, strict=True):
            self._layer(entry, layer)
        master = table.table("master")
        own = fields.MASTER if self._is_show else {"crossfader": fields.MASTER["crossfader"]}
        _read_fields(master, model.MASTER, own, self.into.values)
        self._chain(master, self.into.master)
        master.finish()
        routes = [
            route
            for key in ("modulator", "macro")
            for entry in table.tables(key, limit=model.MAX_MODULATORS)
            for route in self._modulator(entry, key == "macro")
        ]
        if routes:
            self._routes(routes)

    @property
    def _is_show(self) -> bool:
        return self.into is self.document.show

    def _empty_layer(self, table: Table, place: int, given: set[str]) -> Layer:
        with table.at("name"):
            name = check_layer_name(table.get("name", str, ""), self.into.layers)
        with table.at("id"):
            layer_id = check_layer_name(table.get("id", str, ""), [])
        if not layer_id and not self._is_show:
            # A cue written by hand means the show's layer of that name, or at that place.
            layers = self.document.show.layers
            same = [x for x in layers if x.name == name] if name else layers[place - 1 : place]
            layer_id = same[0].id if same else ""
        layer_id = layer_id or unused(name or f"layer-{place}", given)
        if self.into.layer(f"/layer/{layer_id}"):
            raise table.problem(f'another layer has the id "{layer_id}". Delete this one.', "id")
        given.add(layer_id)
        return Layer(f"/layer/{layer_id}", name)

    def _layer(self, table: Table, layer: Layer) -> None:
        entries = table.tables("scenes", "name", model.MAX_SCENES)
        for entry in entries:
            self._settings(entry, listed(layer, *self._locate(entry, "name", "scene")), "scene")
            entry.finish()
        scene = layer.scenes[0] if entries and "scene" not in table.data else None
        if table.get("scene", str, None if entries else REQUIRED):
            scene = listed(layer, *self._locate(table, "scene", "scene"))
        if scene:
            layer.launches.append(Launch(scene))
            self._settings(table, scene, "scene", load=True)
        _read_fields(table, layer.key, fields.LAYER, self.into.values)
        layer.mask = self._feed(table, "mask", f"{layer.key}/mask")
        self._chain(table, layer)
        table.finish()

    def _chain(self, table: Table, layer: Layer) -> None:
        for entry in table.tables("effects", "name", model.MAX_EFFECTS):
            name, path = self._locate(entry, "name", "effect")
            effect = new_unit(
                f"{layer.key}/fx", name, path, layer.effects, entry.get("id", str, "")
            )
            layer.effects.append(effect)
            _read_fields(entry, effect.key, fields.EFFECT, self.into.values)
            self._settings(entry, effect, "effect", load=True)
            entry.finish()
        layer.transition = self._single(
            table, "transition", f"{layer.key}/transition", "transition"
        )

    def _single(self, table: Table, key: str, prefix: str, role: Role) -> Unit | None:
        """A shader given as a name, or as `{ name = ..., params = ... }`."""
        given = table.get(key, str | dict, "")
        entry, at = (table.table(key), "name") if isinstance(given, dict) else (table, key)
        name = entry.get(at, str, REQUIRED if isinstance(given, dict) else "").casefold()
        if not name or (role == "transition" and name == fields.DISSOLVE):
            return None
        unit = new_unit(prefix, *self._locate(entry, at, role), [])
        if entry is table:
            self._settings(replace(table, data={}), unit, role, load=True)
        else:
            self._settings(entry, unit, role, load=True)
            entry.finish()
        return unit

    def _feed(self, table: Table, key: str, prefix: str) -> Feed | None:
        given = table.get(key, str | dict, "")
        if not (isinstance(given, str) and given.startswith("/layer/")):
            return self._single(table, key, prefix, "scene")
        word = given.removeprefix("/layer/").casefold()
        for look in (self.into, self.document.show):
            for place, layer in enumerate(look.layers, 1):
                if word in (str(place), layer.name.casefold(), layer.id.casefold()):
                    return layer.key
        if self._is_show:
            raise table.problem(f"{key}: there is no layer {given}.", key)
        return given

    def _locate(self, table: Table, key: str, role: Role) -> tuple[str, str]:
        name = table.get(key, str, REQUIRED)
        with table.at(key):
            return name, self.library.locate(name, role)

    def _settings(self, table: Table, unit: Unit, role: Role, load: bool = False) -> None:
        params, inputs = table.table("params"), table.table("inputs")
        if not (load or params.data or inputs.data):
            return
        shader = self.library.shader(unit.path)
        try:
            with table.at("name" if "name" in table.data and "scene" not in table.data else role):
                self.library.load(unit.path, role)
        except Problem as problem:
            if shader:
                raise
            if all(str(problem) != str(other) for other in self.document.problems):
                self.document.problems.append(problem)
        for written in params.data:
            if shader:
                name = _known(params, written, list(shader.params), f"{unit.name} has no parameter")
                self._param(params, written, unit, name, shader.params[name])
            elif isinstance(raw := params.get(written), float | int | str | list):
                # Kept unchecked, so that a save does not lose them while the file is broken.
                kept = tuple(raw) if isinstance(raw, list) else raw
                self.into.values[f"{unit.key}/param/{written}"] = kept
        for written in inputs.data:
            name = written
            if shader:
                images = [
                    x.ref for step in shader.passes for x in step.samplers if x.source == "image"
                ]
                name = _known(inputs, written, images, f"{unit.name} has no image input")
            if feed := self._feed(inputs, written, f"{unit.key}/input/{name}"):
                unit.inputs[name] = feed

    def _param(self, table: Table, written: str, unit: Unit, name: str, param: Param) -> None:
        raw = table.get(written)
        with table.at(written):
            if isinstance(raw, dict):
                entry, any_number = table.table(written), Param("float", ranges=_ANY_NUMBER)
                low, high = (
                    any_number.numbers(any_number.coerce(entry.get(end, default=usual)))[0]
                    for end, usual in (("min", param.low), ("max", param.high))
                )
                raw = entry.get("value", default=param.default)
                entry.finish()
                if low >= high:
                    raise Problem("min must be below max.")
                unit.ranges[name] = (low, high)
            elif param.guessed and param.kind in ("float", "int", "point", "vector"):
                wide = replace(param, ranges=_ANY_NUMBER * len(param.ranges))
                numbers = param.numbers(wide.coerce(raw))
                if numbers != param.numbers(param.coerce(raw)):
                    ends = [end for ends in param.ranges for end in ends]
                    reach = [2 * number for number in numbers]
                    unit.ranges[name] = (min(*ends, *reach), max(*ends, *reach))
            if param.kind != "trigger":
                self.into.values[f"{unit.key}/param/{name}"] = unit.ranged(name, param).coerce(raw)

    def _modulator(self, table: Table, is_macro: bool) -> list[tuple[Modulator, Table]]:
        with table.at("kind"):
            kind = "macro" if is_macro else modulators.check_kind(table.get("kind", str, "lfo"))
        taken = {"add", *(each.name for each in self.into.modulators)}
        name = slug(table.get("name", str, "")) or unused(kind, taken)
        if unused(name, taken) != name:
            raise table.problem(f'the name "{name}" is taken.', "name")
        modulator = Modulator(modulators.key_for(kind, name), kind)
        self.into.modulators.append(modulator)
        if isinstance(steps := table.data.get("steps"), list):
            table.data["steps"] = " ".join(map(str, steps))
        _read_fields(table, modulator.key, fields.MODULATORS[kind], self.into.values)
        if kind == "steps" and steps is not None:
            with table.at("steps"):
                parse_steps(str(table.data["steps"]))
        if isinstance(table.data.get("to"), str | dict):
            table.data["to"] = [table.data["to"]]
        routes = table.tables("to", "address", model.MAX_ROUTES)
        table.finish()
        return [(modulator, route) for route in routes]

    def _routes(self, routes: list[tuple[Modulator, Table]]) -> None:
        board = Board(self.into, self.library, float)
        for modulator, table in routes:
            address = table.get("address", str, REQUIRED)
            with table.at("address"):
                # What `dormant` marks was right once: its scene or effect is not there just now.
                if not table.get("dormant", bool, False) and not self.document.problems:
                    address = modulators.by_id(board, address)
            route = modulators.new_route(modulator, address)
            _read_fields(table, route.key, fields.ROUTE, self.into.values)
            table.finish()


def _known(table: Table, written: str, names: list[str], complaint: str) -> str:
    for name in sorted(names, key=lambda name: name != written):
        if name.casefold() == written.casefold():
            return name
    mend = suggest(written, names) or f" It has: {', '.join(names) or 'none'}."
    raise table.problem(f'{complaint} "{written}".{mend}', written)
