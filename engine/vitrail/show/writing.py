"""A show as the tables of its file: the inverse of `reading`."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from vitrail.param import Param, Value
from vitrail.show import cues, fields, modulators, tempo
from vitrail.show.board import Board
from vitrail.show.library import Library
from vitrail.show.model import MASTER, Cue, Feed, Layer, Modulator, Show, Unit
from vitrail.show.reading import SETTINGS, VERSION
from vitrail.show.units import new_unit

Data = dict[str, Any]
# What the file calls a unit's shader.
Namer = Callable[[Unit], str]


def show_data(
    show: Show, cue_list: Sequence[Cue], library: Library, name_of: Namer, old: Show
) -> Data:
    """As people write it. A default is spelt out only where the `old` file has that key."""
    cue_tables = [
        _cue_data(cue, _Writer(cue.look, show, library, name_of, is_stored=cue.named is None))
        for cue in cue_list
    ]
    data = _Writer(show, show, library, name_of, old=old).show()
    for name in fields.NEVER_SAVED:
        if f"{MASTER}/{name}" in old.values:
            data["master"][name] = old.values[f"{MASTER}/{name}"]
    return _filled(data | {"cue": cue_tables})


def regular_data(show: Show, library: Library) -> Data:
    """For comparing two versions of a show: files go by their paths, numbers are exact, empty
    tables are there, and a value's place does not depend on which scene plays."""
    return _Writer(show, show, library, lambda unit: unit.path, regular=True).show()


def _cue_data(cue: Cue, writer: "_Writer") -> Data:
    data: Data = {"name": cue.name, "number": cue.number}
    data |= {name: _plain(getattr(cue, name)) for name in cues.CUE_FIELDS if getattr(cue, name)}
    if not cue.whole:
        data["partial"] = True
    if cue.named is None or "exact" in cue.named:
        data["exact"] = cue.named is None
    data |= writer.look()
    if named := cue.named:
        master = data.pop("master", {})
        for table, layer in zip((*data.get("layer", ()), master), cue.look.chains, strict=True):
            if f"{layer.key}/transition" in named:
                table.setdefault("transition", fields.DISSOLVE)
        if f"{MASTER}/fx" in named:
            master.setdefault("effects", [])
        if "/mod" in named and not cue.look.modulators:
            data["modulator"] = []
        data |= _filled({"master": master})
    return data


class _Writer:
    def __init__(
        self,
        look: Show,
        show: Show,
        library: Library,
        name_of: Namer,
        regular: bool = False,
        old: Show | None = None,
        is_stored: bool = False,
    ) -> None:
        self._look, self._show, self._library, self._name_of = look, show, library, name_of
        typed = old or look
        self._spelt = typed.values
        units = () if regular or is_stored else typed.units(listed=True)
        self._refused = {unit.key: unit.refused for unit in units if unit.refused}
        self._regular, self._is_stored = regular, is_stored
        self._plain: Callable[[Value], object] = _exact if regular else _plain
        self._filled: Callable[[Data], Data] = _given if regular else _filled
        self._params: dict[str, dict[str, Value]] = defaultdict(dict)
        for key, value in look.values.items():
            owner, is_param, name = key.rpartition("/param/")
            if is_param:
                self._params[owner][name] = value

    def show(self) -> Data:
        data = {"version": VERSION, **self.look()}
        for name, (prefix, settings) in SETTINGS.items():
            data[name] = self.fields(prefix, settings)
        saved = {name: x for name, x in fields.MASTER.items() if name not in fields.NEVER_SAVED}
        return data | {"master": self.fields(MASTER, saved) | data.get("master", {})}

    def look(self) -> Data:
        look = self._look
        board = None
        if look.modulators:  # a route to an effect that is fading out will be dormant
            *layers, master = (replace(each, effects=each.staying) for each in look.chains)
            board = Board(Show(layers, master, look.modulators), self._library, float)
        tables = [(each, self._modulator(each, board)) for each in look.modulators if board]
        return self._filled(
            {
                "layer": [self._layer(layer) for layer in look.layers],
                "master": self.fields(MASTER, fields.MASTER_IN_A_LOOK) | self._chain(look.master),
                "modulator": [data for each, data in tables if each.kind != "macro"],
                "macro": [data for each, data in tables if each.kind == "macro"],
            }
        )

    def fields(self, prefix: str, params: Mapping[str, Param]) -> Data:
        data = {}
        for name, param in params.items():
            key = f"{prefix}/{name}"
            value = tempo.own_bpm(self._look) if key == tempo.BPM else self._look.values.get(key)
            if value is not None and (value != param.default or key in self._spelt):
                data[name] = self._plain(value)
        return data

    def _layer(self, layer: Layer) -> Data:
        # In a cue, a name alone means the show's layer of that name.
        namesakes = (x for x in self._show.layers if x.name.casefold() == layer.name.casefold())
        is_implied = layer.id == layer.name and next(namesakes, layer).id == layer.id
        data = _filled({"id": "" if is_implied else layer.id, "name": layer.name})
        data["scene"] = self._name_of(layer.scene) if layer.scene else ""
        data |= self.fields(layer.key, fields.LAYER)
        if data.get("alpha") in ("true", "false"):
            data["alpha"] = data["alpha"] == "true"
        if self._regular:
            data["id"] = layer.id
            data["scenes"] = [{"name": self._name_of(x), **self._settings(x)} for x in layer.scenes]
        elif layer.scenes not in ([], [layer.scene]):
            data["scenes"] = [
                self._name_of(x) if x is layer.scene else self._named(x) for x in layer.scenes
            ]
        if layer.scene and not self._regular:
            data |= self._settings(layer.scene)
        return data | _filled({"mask": self._feed(layer.mask)}) | self._chain(layer)

    def _chain(self, layer: Layer) -> Data:
        staying, effects = layer.staying, []
        for place, unit in enumerate(staying):
            entry = {"name": self._name_of(unit)}
            usual_id = new_unit("", entry["name"], unit.path, staying[:place]).id
            entry |= {"id": unit.id} if unit.id != usual_id or self._regular else {}
            effects.append(entry | self.fields(unit.key, fields.EFFECT) | self._settings(unit))
        return self._filled({"transition": self._feed(layer.transition), "effects": effects})

    def _named(self, unit: Unit) -> Data | str:
        settings = self._settings(unit)
        return {"name": self._name_of(unit), **settings} if settings else self._name_of(unit)

    def _feed(self, feed: Feed | None) -> Data | str:
        if isinstance(feed, Unit):
            return self._named(feed)
        return feed if feed and (self._look.layer(feed) or self._look is not self._show) else ""

    def _settings(self, unit: Unit) -> Data:
        values = self._params.get(unit.key, {})
        shader = self._library.shader(unit.path) if values or unit.ranges else None
        params = self._as_typed(unit, "params")
        for name in (*values, *unit.ranges):
            param = shader.params.get(name) if shader else None
            is_spelt = f"{unit.key}/param/{name}" in self._spelt
            # What the shader lacks stays where somebody may have typed it.
            if shader and (param.kind == "trigger" if param else self._is_stored or not is_spelt):
                continue
            value = {}
            if name in values:
                fitted = unit.ranged(name, param).fitted(values[name]) if param else values[name]
                value["value"] = self._plain(fitted)
            ends = dict(zip(("min", "max"), unit.ranges.get(name, ()), strict=False))
            if ends:
                params[name] = value | ends
            elif not param or fitted != param.default or is_spelt:
                params[name] = value["value"]
        inputs = self._as_typed(unit, "inputs")
        inputs |= {name: self._feed(feed) for name, feed in unit.inputs.items()}
        return self._filled({"params": params, "inputs": _filled(inputs)})

    def _as_typed(self, unit: Unit, table: str) -> Data:
        refused = self._refused.get(unit.key, {}).get(table, {})
        return {name: json.loads(raw) for name, raw in refused.items()}

    def _modulator(self, modulator: Modulator, board: Board) -> Data:
        routes = [
            {"address": route.to}
            | self.fields(route.key, fields.ROUTE)
            | ({} if modulators.control_of(board, route) else {"dormant": True})
            for route in modulator.routes
        ]
        kind = "" if modulator.kind == "macro" else modulator.kind
        settings = self.fields(modulator.key, fields.MODULATORS[modulator.kind])
        return self._filled({"name": modulator.name, "kind": kind, **settings, "to": routes})


def _plain(value: Value) -> object:
    # Seven digits are all that a shader's float holds, and keep the file readable.
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    return float(f"{value:.7g}") if isinstance(value, float) else value


def _exact(value: Value) -> object:
    return list(value) if isinstance(value, tuple) else value


def _filled(data: Data) -> Data:
    return {key: value for key, value in data.items() if value not in ("", [], {})}


def _given(data: Data) -> Data:
    return {key: value for key, value in data.items() if value != ""}
