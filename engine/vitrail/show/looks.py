"""A look is a Show that holds what decides the picture. Cues, undo and reloading all apply one.

A look never holds blackout, brightness, freeze, the flash guard, the tempo or the pointer.
"""

import dataclasses
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from vitrail.show import fields, launching, modulators
from vitrail.show.control import Control, stored
from vitrail.show.model import MASTER, MAX_LAYERS, Cue, Launch, Layer, Show, Unit, copied
from vitrail.show.units import listed, param_controls, speed_control

if TYPE_CHECKING:
    from vitrail.show.board import Board

_CROSSFADER = Control(fields.MASTER_IN_A_LOOK["crossfader"], f"{MASTER}/crossfader")


def capture(board: "Board", layers: list[Layer] | None = None) -> Show:
    """What plays now, on `layers` or (None) on all of them and the master."""
    show = board.show
    look = Show(modulators=modulators.reaching(show, layers))
    for layer in show.chains if layers is None else layers:
        kept = Layer(layer.key, layer.name, [], [], layer.staying, layer.transition, layer.mask)
        if layer.scene:
            kept.scenes, kept.launches = [layer.scene], [Launch(layer.scene)]
        if layer is show.master:
            look.master = kept
        else:
            look.layers.append(kept)
    look = copied(look)
    controls = [x for layer in look.chains for x in _controls(board, layer)]
    for control in (*controls, *modulators.controls_of(look.modulators)):
        value = show.values.get(control.key, control.param.default)
        if value != control.param.default and (layers is None or control is not _CROSSFADER):
            look.values[control.key] = value
    return look


def morph(board: "Board", cue: Cue, seconds: float) -> None:
    """Recalls a cue. Locked layers stay, and those that a whole cue lacks fade out."""
    show, look, whole = board.show, cue.look, cue.whole
    free = {layer.key for layer in (*show.layers, *look.layers)}
    free -= {key for key in free if show.values.get(f"{key}/lock")}
    for place, wanted in enumerate(look.layers):
        if wanted.key not in free:
            continue
        layer = show.layer(wanted.key)
        if layer is None and len(show.layers) < MAX_LAYERS:
            taken = any(other.name.casefold() == wanted.name.casefold() for other in show.layers)
            layer = Layer(wanted.key, "" if taken else wanted.name)
            show.layers.insert(place if whole else len(show.layers), layer)
        if layer:
            _become(board, layer, copied(wanted), cue, seconds)
    if whole:
        order = {layer.key: place for place, layer in enumerate(look.layers)}
        places = [n for n, x in enumerate(show.layers) if x.key in order and x.key in free]
        ordered = sorted((show.layers[n] for n in places), key=lambda layer: order[layer.key])
        for place, layer in zip(places, ordered, strict=True):
            show.layers[place] = layer
        for layer in show.layers:
            if layer.key in free and layer.key not in order:
                if cue.sets(f"{layer.key}/fx"):
                    _merge_effects(board, layer, [], seconds)
                launching.arrive(board, layer, None, seconds)
                board.store(stored(layer.key, fields.LAYER)["solo"], False)
    _become(board, show.master, copied(look.master), cue, seconds)
    if cue.sets("/mod"):
        changed = free if whole else free & {layer.key for layer in look.layers}
        modulators.adopt(board, look, changed, whole, seconds)
    board.restructured()


def replace(board: "Board", look: Show) -> None:
    """Makes the show be `look` at once, scene lists and locks too. It may take over parts of it.

    Clocks run on, and so does a fade or a morph that is on its way to what `look` holds.
    """
    show = board.show
    show.forget(*(layer.key for layer in show.layers if look.layer(layer.key) is None))
    show.layers = [show.layer(wanted.key) or Layer(wanted.key) for wanted in look.layers]
    for layer, wanted in zip(show.chains, look.chains, strict=True):
        _copy_structure(show, layer, wanted)
    show.modulators = look.modulators
    controls = list(modulators.controls_of(show.modulators))
    valued: dict[str, list[str]] = {}
    for key in (*look.values, *show.values):
        valued.setdefault(key.rpartition("/param/")[0], []).append(key)
    for layer, wanted in zip(show.chains, look.chains, strict=True):
        controls += _fields(Layer(layer.key, effects=wanted.effects))
        if layer.key != MASTER:
            controls.append(stored(layer.key, fields.LAYER)["lock"])
        for unit in (unit for unit in wanted.units(listed=True) if unit.key in valued):
            controls += _params(board, layer, unit)
            shader = board.library.shader(unit.path)
            known = {f"{unit.key}/param/{name}" for name in (shader.params if shader else ())}
            waiting = [key for key in valued[unit.key] if key not in known]  # to be mended
            show.forget(*waiting)
            show.values |= {key: look.values[key] for key in waiting if key in look.values}
    for control in controls:
        value, default = look.values.get(control.key), control.param.default
        if (default if value is None else value) != show.values.get(control.key, default):
            board.take(control, value)
        if value is None:
            show.values.pop(control.key, None)
        else:
            show.values.setdefault(control.key, value)
    for layer, wanted in zip(show.layers, look.layers, strict=True):
        scene = wanted.scene and listed(layer, wanted.scene.name, wanted.scene.path)
        launching.launch(board, layer, scene, 0.0)
    board.restructured()


def fit_values(board: "Board", path: str | None = None) -> None:
    """After a shader, or any, changed: values stay by name, within their new type and range."""
    show = board.show
    valued = {key.rpartition("/param/")[0] for key in show.values}
    for layer in show.chains:
        for unit in (unit for unit in layer.units(listed=True) if unit.key in valued):
            for control in _params(board, layer, unit) if path in (None, unit.path) else ():
                value = show.values.get(control.key)
                if value is not None and repr(fitted := control.param.fitted(value)) != repr(value):
                    show.glides.pop(control.key, None)
                    board.store(control, fitted)
    board.restructured()


def _controls(board: "Board", layer: Layer) -> Iterator[Control]:
    """The controls of a layer whose values belong to its look."""
    yield from _fields(layer)
    for unit in layer.units():
        yield from _params(board, layer, unit)


def _fields(layer: Layer) -> Iterator[Control]:
    if layer.key == MASTER:
        yield _CROSSFADER
    else:
        own = stored(layer.key, fields.LAYER) | {"speed": speed_control(layer)}
        yield from (control for name, control in own.items() if name != "lock")
    for effect in layer.effects:
        yield from stored(effect.key, fields.EFFECT).values()


def _params(board: "Board", layer: Layer, unit: Unit) -> list[Control]:
    shader = board.library.shader(unit.path)
    controls = param_controls(layer, unit, shader).values() if shader else ()
    return [each for each in controls if each.key and each.param.kind != "trigger"]


def _become(board: "Board", layer: Layer, wanted: Layer, cue: Cue, seconds: float) -> None:
    look, in_play = cue.look, {unit.key for unit in layer.units()}
    renamed: dict[str, str] = {}
    if cue.named is not None:
        _keep_ranges(layer, wanted)
    scene = wanted.scene and listed(layer, wanted.scene.name, wanted.scene.path)
    if scene and wanted.scene:
        scene.ranges, scene.inputs = wanted.scene.ranges, wanted.scene.inputs
        renamed[scene.key] = wanted.scene.key
    layer.mask = wanted.mask
    if cue.sets(f"{layer.key}/transition"):
        layer.transition = wanted.transition
    if cue.sets(f"{layer.key}/fx"):
        _merge_effects(board, layer, wanted.effects, seconds)
    target = dataclasses.replace(wanted, launches=[Launch(scene)])
    for control in _fields(target):
        if cue.sets(control.key):
            board.take(control, look.values.get(control.key), seconds)
    for unit in target.units():
        for control in _params(board, layer, unit):
            source = renamed.get(unit.key, unit.key) + control.key.removeprefix(unit.key)
            # What is not yet on screen has nothing to morph from.
            board.take(control, look.values.get(source), seconds * (unit.key in in_play))
    launching.arrive(board, layer, scene, seconds)


def _keep_ranges(layer: Layer, wanted: Layer) -> None:
    """A knob's travel was set up for the show, and a cue that gives a value does not undo that."""
    units = [unit for unit in layer.units(listed=True) if unit.ranges]
    for unit in wanted.units():
        for old in units:
            if old.path == unit.path and (old.key == unit.key or unit is wanted.scene):
                unit.ranges = old.ranges | unit.ranges


def _copy_structure(show: Show, layer: Layer, wanted: Layer) -> None:
    """All but what plays. A launch points at its scene, so scenes that stay keep their Unit."""
    layer.name, layer.transition, layer.mask = wanted.name, wanted.transition, wanted.mask
    have = {(unit.key, unit.path): unit for unit in layer.scenes}
    layer.scenes = [have.pop((unit.key, unit.path), unit) for unit in wanted.scenes]
    for unit, source in zip(layer.scenes, wanted.scenes, strict=True):
        unit.name, unit.ranges, unit.inputs = source.name, source.ranges, source.inputs
    before, keys = layer.effects, {effect.key for effect in wanted.effects}
    layer.effects = list(wanted.effects)
    for place, old in enumerate(before):
        if old.key not in keys and old.leaves < math.inf:
            layer.effects.insert(place, old)
            keys.add(old.key)
    show.forget(*(x.key for x in have.values()), *(x.key for x in before if x.key not in keys))


def _merge_effects(board: "Board", layer: Layer, wanted: list[Unit], seconds: float) -> None:
    """New effects rise from no mix, and those that are not wanted fall to it before they leave."""
    before, chain = layer.effects, list(wanted)
    for effect in wanted:
        if seconds > 0 and all(old.key != effect.key for old in before):
            board.store(stored(effect.key, fields.EFFECT)["mix"], 0.0)
    for place, old in enumerate(before):
        if any(effect.key == old.key for effect in wanted):
            continue
        if seconds > 0:
            board.store(stored(old.key, fields.EFFECT)["mix"], 0.0, seconds)
            old.leaves = board.now + seconds
            chain.insert(place, old)
        else:
            board.show.forget(old.key)
    layer.effects = chain
