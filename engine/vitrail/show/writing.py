"""A show as the tables of its file: the inverse of `reading`."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from vitrail.param import Value
from vitrail.show import cues, fields
from vitrail.show.board import Board
from vitrail.show.library import Library
from vitrail.show.model import MASTER, Cue, Feed, Layer, Modulator, Show, Unit
from vitrail.show.reading import SETTINGS, VERSION
from vitrail.show.units import new_unit

Data = dict[str, Any]
# What the file calls a unit's shader.
Namer = Callable[[Unit], str]


def show_data(
    show: Show, cue_list: Sequence[Cue], library: Library, name_of: Namer, regular: bool = False
) -> Data:
    """With `regular`, a value's place does not depend on which scene plays, so that two versions
    of a show can be compared. Without, it is written as people write it."""
    writer = _Writer(show, library, name_of, is_show=True, regular=regular)
    data = {"version": VERSION, **writer.look()}
    for name, (prefix, settings) in SETTINGS.items():
        data[name] = writer.fields(prefix, settings)
    saved = [name for name in fields.MASTER if name not in fields.NEVER_SAVED]
    data["master"] = writer.fields(MASTER, saved) | data.get("master", {})
    data["cue"] = [cue_data(cue, library, name_of) for cue in cue_list]
    return _filled(data)


def cue_data(cue: Cue, library: Library, name_of: Namer) -> Data:
    times = {name: getattr(cue, name) for name in cues.CUE_FIELDS if getattr(cue, name)}
    data = {"number": cue.number, "name": cue.name, **times}
    return (
        data | ({} if cue.whole else {"partial": True}) | _Writer(cue.look, library, name_of).look()
    )


class _Writer:
    def __init__(
        self,
        look: Show,
        library: Library,
        name_of: Namer,
        is_show: bool = False,
        regular: bool = False,
    ) -> None:
        self._look, self._library, self._name_of = look, library, name_of
        self._is_show, self._regular = is_show, regular
        self._params: dict[str, dict[str, Value]] = defaultdict(dict)
        for key, value in look.values.items():
            owner, is_param, name = key.rpartition("/param/")
            if is_param:
                self._params[owner][name] = value

    def look(self) -> Data:
        look = self._look
        board = Board(look, self._library, float) if look.modulators else None
        modulators = [(each, self._modulator(each, board)) for each in look.modulators if board]
        return _filled(
            {
                "layer": [self._layer(layer) for layer in look.layers],
                "master": self.fields(MASTER, ["crossfader"]) | self._chain(look.master),
                "modulator": [data for each, data in modulators if each.kind != "macro"],
                "macro": [data for each, data in modulators if each.kind == "macro"],
            }
        )

    def fields(self, prefix: str, names: Iterable[str]) -> Data:
        values = self._look.values
        return {x: _plain(values[f"{prefix}/{x}"]) for x in names if f"{prefix}/{x}" in values}

    def _layer(self, layer: Layer) -> Data:
        data = _filled({"id": layer.id if layer.id != layer.name else "", "name": layer.name})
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
        staying = [unit for unit in layer.effects if unit.leaves == math.inf]
        effects = []
        for place, unit in enumerate(staying):
            usual_id = new_unit("", unit.name, unit.path, staying[:place]).id
            entry = {"name": self._name_of(unit)}
            entry |= {"id": unit.id} if unit.id != usual_id or self._regular else {}
            effects.append(entry | self.fields(unit.key, fields.EFFECT) | self._settings(unit))
        return _filled({"transition": self._feed(layer.transition), "effects": effects})

    def _named(self, unit: Unit) -> Data | str:
        settings = self._settings(unit)
        return {"name": self._name_of(unit), **settings} if settings else self._name_of(unit)

    def _feed(self, feed: Feed | None) -> Data | str:
        if isinstance(feed, Unit):
            return self._named(feed)
        return feed if feed and (self._look.layer(feed) or not self._is_show) else ""

    def _settings(self, unit: Unit) -> Data:
        values = self._params.get(unit.key, {})
        shader = self._library.shader(unit.path) if values or unit.ranges else None
        params: Data = {}
        for name in (*values, *unit.ranges):
            param = shader.params.get(name) if shader else None
            if shader and (param is None or param.kind == "trigger"):
                continue
            value = {"value": _plain(values[name])} if name in values else {}
            ends = dict(zip(("min", "max"), unit.ranges.get(name, ()), strict=False))
            params[name] = value | ends if ends else value["value"]
        inputs = {name: self._feed(feed) for name, feed in unit.inputs.items()}
        return _filled({"params": params, "inputs": _filled(inputs)})

    def _modulator(self, modulator: Modulator, board: Board) -> Data:
        routes = [
            {"address": route.to}
            | self.fields(route.key, fields.ROUTE)
            | ({} if board.tree.lookup(route.to) else {"dormant": True})
            for route in modulator.routes
        ]
        kind = "" if modulator.kind == "macro" else modulator.kind
        settings = self.fields(modulator.key, fields.MODULATORS[modulator.kind])
        return _filled({"name": modulator.name, "kind": kind, **settings, "to": routes})


def _plain(value: Value) -> object:
    # Six digits are finer than a 14-bit knob, and keep the file readable.
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    return float(f"{value:.6g}") if isinstance(value, float) else value


def _filled(data: Mapping[str, Any]) -> Data:
    return {key: value for key, value in data.items() if value not in ("", [], {})}
