"""Reads a show file. A mistake raises a Problem that names its line."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from vitrail import tomlfile
from vitrail.param import Param, Value
from vitrail.problem import Problem, suggest
from vitrail.show import cues, fields, model, modulators, tempo
from vitrail.show.board import Board
from vitrail.show.editing import check_layer_name
from vitrail.show.library import Library
from vitrail.show.model import Cue, Launch, Layer, Modulator, Show, slug, unused
from vitrail.show.modulation import parse_steps
from vitrail.show.reading_units import Findings, UnitReader
from vitrail.show.units import all_listed, listed, new_unit
from vitrail.tomlfile import REQUIRED, Table

VERSION = 1
# Tables of plain settings, by their name in the file: their keys' prefix, and their fields.
SETTINGS: dict[str, tuple[str, Mapping[str, Param]]] = {
    "tempo": ("/tempo", tempo.FIELDS),
    "autopilot": ("/autopilot", fields.AUTOPILOT),
    "cues": ("/cue", fields.CUES),
}
SETTING_KEYS = tuple(f"{prefix}/{name}" for prefix, names in SETTINGS.values() for name in names)
_OF_A_SHOW = re.compile(r"^[ \t]*(\[[ \t\[]*(layer|master|cue)\b|(layer|cue)[ \t]*=)", re.M)


@dataclass
class Document:
    show: Show
    cues: list[Cue] = field(default_factory=list)
    # Files that cannot be loaded, and what no longer fits its shader. The rest of it plays.
    problems: list[Problem] = field(default_factory=list)
    current_cue: int = 0  # only of a resumed state: a file starts at the top of its set list


def is_show(text: str) -> bool:
    """As against a mapping or some other TOML, whatever mistakes it has."""
    return bool(_OF_A_SHOW.search(text))


def read_show(text: str, path: Path, library: Library) -> Document:
    document = read_table(tomlfile.parse(text, path), library)
    if not text.strip():
        document.problems.append(Problem("the show is empty. Start it with [[layer]].", path))
    return document


def read_table(table: Table, library: Library, has_played: bool = False) -> Document:
    """A show that `has_played` is not refused for a name that has left the library since."""
    table.check_version(VERSION)
    document = Document(Show())
    findings = Findings(library, document.show, document.problems)
    _Reader(findings, document.show, whole=True, needed=not has_played).look(table)
    for name, (prefix, settings) in SETTINGS.items():
        part = table.table(name)
        findings.fields(part, prefix, settings, document.show.values)
        part.finish()
    entries = table.tables("cue", limit=model.MAX_CUES)
    kind = Annotated[int, Meta(ge=1, le=cues.MAX_NUMBER)]
    given = [entry.get("number", kind) for entry in entries]
    numbers: set[int] = set()
    names: set[str] = set()
    spare = cues.free_numbers(filter(None, given))
    for entry, number in zip(entries, given, strict=True):
        if number in numbers:
            raise entry.problem(f"another cue has the number {number}.", "number")
        numbers.add(number := number or next(spare))
        document.cues.append(_read_cue(entry, number, names, findings))
    table.finish()
    return document


def _read_cue(table: Table, number: int, names: set[str], findings: Findings) -> Cue:
    with table.at("name"):
        name = cues.check_name(table.get("name", str, f"cue-{number}"), names)
    names.add(slug(name).casefold())
    times: dict[str, Value] = {}
    findings.fields(table, "", cues.CUE_FIELDS, times)
    fade, beats = (x.numbers(times.get(f"/{n}", 0.0))[0] for n, x in cues.CUE_FIELDS.items())
    look, whole = Show(), not table.get("partial", bool, False)
    is_exact = table.get("exact", bool, False)
    _Reader(findings, look, whole, needed=False).look(table)
    table.finish()
    named = None if is_exact else frozenset(_named(table.data, look))
    return Cue(number, name, look, whole, fade, beats, named)


def _named(cue: dict[str, Any], look: Show) -> Iterator[str]:
    """The look cannot tell `effects = []` or `transition = "dissolve"` from silence."""
    tables = (*cue.get("layer", ()), cue.get("master", {}))
    for table, layer in zip(tables, look.chains, strict=True):
        if "transition" in table:
            yield f"{layer.key}/transition"
        if "effects" in table or layer is not look.master:
            yield f"{layer.key}/fx"
    if "modulator" in cue or "macro" in cue:
        yield "/mod"
    if "exact" in cue:  # so that a save keeps `exact = false`
        yield "exact"


class _Reader(UnitReader):
    """Reads layers, master and modulators: of the show itself, or of one cue."""

    def look(self, table: Table) -> None:
        entries = table.tables("layer", limit=model.MAX_LAYERS)
        given = {slug(entry.get("id", str, "")) for entry in entries}
        for place, entry in enumerate(entries, 1):
            self.into.layers.append(self._empty_layer(entry, place, given))
        for entry, layer in zip(entries, self.into.layers, strict=True):
            self._layer(entry, layer)
        master = table.table("master")
        own = fields.MASTER if self._is_show else fields.MASTER_IN_A_LOOK
        self.findings.fields(master, model.MASTER, own, self.into.values)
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
        return self.into is self.findings.show

    def _empty_layer(self, table: Table, place: int, given: set[str]) -> Layer:
        with table.at("name"):
            name = check_layer_name(table.get("name", str, ""), self.into.layers)
        with table.at("id"):
            layer_id = check_layer_name(table.get("id", str, ""), [])
        if not layer_id and not self._is_show:
            # A cue written by hand means the show's layer of that name, or at that place.
            layers = self.findings.show.layers
            named = [x for x in layers if x.name.casefold() == name.casefold()]
            same = named if name else layers[place - 1 : place]
            layer_id = same[0].id if same else ""
        layer_id = layer_id or unused(name or f"layer-{place}", given)
        if self.into.layer(f"/layer/{layer_id}"):
            raise table.problem(f'another layer has the id "{layer_id}". Delete this one.', "id")
        given.add(layer_id)
        return Layer(f"/layer/{layer_id}", name)

    def _layer(self, table: Table, layer: Layer) -> None:
        entries = table.tables("scenes", "name", model.MAX_SCENES)
        locate, in_reserve = self.findings.locate, replace(self, needed=False)
        files = [locate(entry, "name", "scene", needed=False) for entry in entries]
        for entry, unit in zip(entries, all_listed(layer, files), strict=True):
            in_reserve.settings(entry, unit)
            self.finish(entry, unit)
        is_named = "scene" in table.data or not entries
        if not (self._is_show or entries or "scene" in table.data or suggest("scene", table.data)):
            mend = 'A cue sets all of a layer, so name its scene too, or "" to clear it.'
            raise table.problem(f'"scene" is missing here. {mend}')
        if str(table.data.get("blend")).casefold() in ("add", "additive"):
            raise table.problem('blend: to add, write "plus-lighter".', "blend")
        source, key = (table, "scene") if is_named else (entries[0], "name")
        if table.get("scene", str, None if entries else REQUIRED) or not is_named:
            scene = listed(layer, *locate(source, key, "scene", self.needed))
            layer.launches.append(Launch(scene))
            self.check_role(source, key, scene, "scene")
            self.settings(table, scene)
        self.findings.fields(table, layer.key, fields.LAYER, self.into.values)
        layer.mask = self.feed(table, "mask", f"{layer.key}/mask")
        self._chain(table, layer)
        self.finish(table, layer.scene)

    def _chain(self, table: Table, layer: Layer) -> None:
        for entry in table.tables("effects", "name", model.MAX_EFFECTS):
            file = self.findings.locate(entry, "name", "effect", self.needed)
            effect = new_unit(f"{layer.key}/fx", *file, layer.effects, entry.get("id", str, ""))
            layer.effects.append(effect)
            self.findings.fields(entry, effect.key, fields.EFFECT, self.into.values)
            self.check_role(entry, "name", effect, "effect")
            self.settings(entry, effect)
            self.finish(entry, effect)
        layer.transition = self.single(table, "transition", f"{layer.key}/transition", "transition")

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
        self.findings.fields(table, modulator.key, fields.MODULATORS[kind], self.into.values)
        if kind == "steps" and steps is not None:
            with table.at("steps"):
                parse_steps(str(table.data["steps"]))
        if isinstance(table.data.get("to"), str | dict):
            table.data["to"] = [table.data["to"]]
        routes = table.tables("to", "address", model.MAX_ROUTES)
        table.finish()
        return [(modulator, route) for route in routes]

    def _routes(self, routes: list[tuple[Modulator, Table]]) -> None:
        board = Board(self.into, self.findings.library, float)
        for modulator, table in routes:
            route = modulators.new_route(modulator, self._address(table, board))
            self.findings.fields(table, route.key, fields.ROUTE, self.into.values)
            table.finish()

    def _address(self, table: Table, board: Board) -> str:
        address: str = table.get("address", str, REQUIRED)
        _, head, word, tail = [*address.split("/", 3), "", "", ""][:4]
        if head.casefold() == "layer" and (layer := self.layer_called(word)):
            address = f"{layer.key}/{tail}"
        # What `dormant` marks was right once: its scene or effect is not there just now.
        if table.get("dormant", bool, False):
            return address
        try:
            return modulators.by_id(board, modulators.by_place(self.into, address))
        except Problem as problem:
            cause = f"address: {problem.cause}"
        if self.needed and "/param/" not in address and "/knob/" not in address:
            raise table.problem(cause, "address")
        self.findings.misfit(table, "address", address, cause.__str__)
        return address
