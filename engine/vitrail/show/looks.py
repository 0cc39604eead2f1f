"""A look is a Show that holds what decides the picture. Cues, undo and reloading all apply one.

A look never holds blackout, brightness, freeze, the flash guard, the tempo or the pointer.
"""

import copy
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from vitrail.problem import Problem
from vitrail.show import fields, launching, modulators
from vitrail.show.control import Control, stored
from vitrail.show.model import MASTER, MAX_LAYERS, Launch, Layer, Show, Unit
from vitrail.show.units import listed, param_controls, speed_control

if TYPE_CHECKING:
    from vitrail.show.board import Board

_CROSSFADER = Control(fields.MASTER["crossfader"], f"{MASTER}/crossfader")


def capture(board: "Board", layers: list[Layer] | None = None) -> Show:
    """What plays now, on `layers` or (None) on all of them and the master."""
    show = board.show
    look = Show(modulators=modulators.reaching(show, layers))
    for layer in show.chains if layers is None else layers:
        effects = [effect for effect in layer.effects if effect.leaves == math.inf]
        kept = Layer(layer.key, layer.name, [], [], effects, layer.transition, layer.mask)
        if layer.scene:
            kept.scenes, kept.launches = [layer.scene], [Launch(layer.scene)]
        if layer is show.master:
            look.master = kept
        else:
            look.layers.append(kept)
    look = copy.deepcopy(look)
    controls = [x for layer in look.chains for x in controls_of(board, layer)]
    for control in (*controls, *modulators.controls_of(look.modulators)):
        if control.key in show.values and (layers is None or control is not _CROSSFADER):
            look.values[control.key] = show.values[control.key]
    return look


def morph(board: "Board", look: Show, whole: bool, seconds: float) -> None:
    """Recalls a cue. Locked layers stay; with `whole`, layers that it lacks fade out."""
    show = board.show
    free = {layer.key for layer in (*show.layers, *look.layers)}
    free -= {key for key in free if show.values.get(f"{key}/lock")}
    for place, wanted in enumerate(look.layers):
        if wanted.key not in free:
            continue
        layer = show.layer(wanted.key)
        if layer is None and len(show.layers) < MAX_LAYERS:
            taken = any(other.name == wanted.name for other in show.layers)
            layer = Layer(wanted.key, "" if taken else wanted.name)
            show.layers.insert(place if whole else len(show.layers), layer)
        if layer:
            _become(board, layer, wanted, look, seconds, exact=False)
    if whole:
        order = {layer.key: place for place, layer in enumerate(look.layers)}
        places = [n for n, x in enumerate(show.layers) if x.key in order and x.key in free]
        ordered = sorted((show.layers[n] for n in places), key=lambda layer: order[layer.key])
        for place, layer in zip(places, ordered, strict=True):
            show.layers[place] = layer
        for layer in show.layers:
            if layer.key in free and layer.key not in order:
                _become(board, layer, Layer(layer.key), show, seconds, exact=False)
                board.store(stored(layer.key, fields.LAYER)["solo"], False)
        _become(board, show.master, look.master, look, seconds, exact=False)
    changed = free if whole else free & {layer.key for layer in look.layers}
    modulators.adopt(board, look, changed, whole, seconds)
    board.restructured()


def replace(board: "Board", look: Show) -> None:
    """Makes the show be `look` at once, scene lists and locks too. Clocks run on."""
    show = board.show
    for layer in show.layers:
        if look.layer(layer.key) is None:
            show.forget(layer.key)
    show.layers = [show.layer(wanted.key) or Layer(wanted.key) for wanted in look.layers]
    for layer, wanted in zip(show.chains, look.chains, strict=True):
        layer.name = wanted.name
        _become(board, layer, wanted, look, 0.0, exact=True)
    show.modulators = []
    modulators.adopt(board, look, {layer.key for layer in show.layers}, True, 0.0)
    board.restructured()


def controls_of(board: "Board", layer: Layer) -> Iterator[Control]:
    """The controls of a layer whose values belong to its look."""
    if layer.key == MASTER:
        yield _CROSSFADER
    else:
        own = stored(layer.key, fields.LAYER) | {"speed": speed_control(layer)}
        yield from (control for name, control in own.items() if name != "lock")
    for effect in layer.effects:
        yield from stored(effect.key, fields.EFFECT).values()
    for unit in layer.units():
        yield from _params(board, layer, unit)


def fit_values(board: "Board", path: str) -> None:
    """After a shader changed: values stay by name, within their new type and range."""
    for look in (board.show, *(cue.look for cue in board.cues)):
        for layer in look.chains:
            for unit in layer.units(listed=True):
                for control in _params(board, layer, unit) if unit.path == path else ():
                    try:
                        if control.key in look.values:
                            look.values[control.key] = control.param.coerce(
                                look.values[control.key]
                            )
                    except Problem:
                        del look.values[control.key]
                    look.glides.pop(control.key, None)
    board.restructured()


def _params(board: "Board", layer: Layer, unit: Unit) -> list[Control]:
    shader = board.library.shader(unit.path)
    controls = param_controls(layer, unit, shader).values() if shader else ()
    return [each for each in controls if each.key and each.param.kind != "trigger"]


def _become(
    board: "Board", layer: Layer, wanted: Layer, look: Show, seconds: float, exact: bool
) -> None:
    show, wanted = board.show, copy.deepcopy(wanted)
    if exact:
        _copy_scene_list(board, layer, wanted, look)
    in_play = {unit.key for unit in layer.units()}
    renamed: dict[str, str] = {}
    scene = wanted.scene and listed(layer, wanted.scene.name, wanted.scene.path)
    if scene and wanted.scene:
        scene.ranges, scene.inputs = wanted.scene.ranges, wanted.scene.inputs
        renamed[scene.key] = wanted.scene.key
    if look is not show:
        layer.transition, layer.mask = wanted.transition, wanted.mask
    _merge_effects(board, layer, wanted.effects, seconds)
    target = Layer(layer.key, "", [], [Launch(scene)], wanted.effects, layer.transition, layer.mask)
    for control in controls_of(board, target) if look is not show else ():
        owner, is_param, name = control.key.partition("/param/")
        # What is not yet on screen has nothing to morph from.
        glide_s = seconds if not is_param or owner in in_play else 0.0
        _take(board, control, look, f"{renamed.get(owner, owner)}{is_param}{name}", glide_s)
    launching.launch(board, layer, scene, seconds)


def _copy_scene_list(board: "Board", layer: Layer, wanted: Layer, look: Show) -> None:
    show, have = board.show, {(unit.key, unit.path): unit for unit in layer.scenes}
    layer.scenes = [have.pop((unit.key, unit.path), unit) for unit in wanted.scenes]
    for gone in have.values():
        show.forget(gone.key)
    valued = {key.partition("/param/")[0] for key in (*look.values, *show.values)}
    for unit, source in zip(layer.scenes, wanted.scenes, strict=True):
        unit.ranges, unit.inputs = source.ranges, source.inputs
        for control in _params(board, layer, unit) if unit.key in valued else ():
            _take(board, control, look, control.key, 0.0)
    if layer.key != MASTER:
        lock = stored(layer.key, fields.LAYER)["lock"]
        _take(board, lock, look, lock.key, 0.0)


def _take(board: "Board", control: Control, look: Show, source: str, glide_s: float) -> None:
    """A value that neither has set stays unset, so it follows its default and is not saved."""
    if source in look.values or control.key in board.show.values:
        board.store(control, look.values.get(source, control.param.default), glide_s)


def _merge_effects(board: "Board", layer: Layer, wanted: list[Unit], seconds: float) -> None:
    """New effects rise from no mix, and those that are not wanted fall to it before they leave."""
    before, chain = layer.effects, list(wanted)
    for effect in wanted:
        if all(old.key != effect.key for old in before):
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
