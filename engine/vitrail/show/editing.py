"""Changes to the show's structure. Each checks first, so that a refusal changes nothing."""

from typing import TYPE_CHECKING, TypeVar

from vitrail.glsl.shader import Role
from vitrail.problem import Problem
from vitrail.show import fields, launching, modulators
from vitrail.show.model import (
    MAX_EFFECTS,
    MAX_LAYERS,
    Clock,
    Feed,
    Launch,
    Layer,
    Unit,
    slug,
    unused,
)
from vitrail.show.units import new_unit

if TYPE_CHECKING:
    from vitrail.show.board import Board

T = TypeVar("T")
_RESERVED = ("add", "select", "selected")


def add_layer(board: "Board", scene: str) -> None:
    show = board.show
    if len(show.layers) >= MAX_LAYERS:
        raise Problem(f"a show holds at most {MAX_LAYERS} layers.")
    if scene:
        _usable(board, scene, "scene")
    board.history.checkpoint()
    layer = Layer(f"/layer/{unused(f'layer-{len(show.layers) + 1}', layer_words(board))}")
    show.layers.append(layer)
    board.selected = layer.key
    if scene:
        launching.launch(board, layer, launching.scene_named(board, layer, scene))
    board.restructured()


def layer_words(board: "Board") -> set[str]:
    """What a new layer's id must not be: a cue would take the layer for one that it remembers."""
    looks = (board.show, *(cue.look for cue in board.cues))
    layers = [layer for look in looks for layer in look.layers]
    masks = (layer.mask for layer in layers if isinstance(layer.mask, str))
    keys = {*(layer.key for layer in layers), *masks}
    return {*(key.rpartition("/")[2] for key in keys), *(layer.name for layer in layers)}


def remove_layer(board: "Board", layer: Layer) -> None:
    """Masks, inputs and routes that name it go too, or a later layer would inherit them."""
    show = board.show
    board.history.checkpoint()
    show.layers.remove(layer)
    show.forget(layer.key)
    modulators.drop_routes(show, layer)
    for other in (other for other in show.layers if other.mask == layer.key):
        other.mask = None
    for unit in list(show.units(listed=True)):
        for image in [image for image, feed in unit.inputs.items() if feed == layer.key]:
            del unit.inputs[image]
    board.restructured()


def move_layer(board: "Board", layer: Layer, place: int) -> None:
    _move(board, board.show.layers, layer, place)


def select_layer(board: "Board", place: int) -> None:
    if board.show.layers:
        board.selected = board.show.layers[place - 1].key
        board.tree.forget("/layer")


def check_layer_name(name: str, others: list[Layer]) -> str:
    name = slug(name)
    if name.isdecimal() or name.casefold() in _RESERVED:
        raise Problem(f'"{name}" already means something after /layer. Choose another name.')
    if name and any(name.casefold() == other.name.casefold() for other in others):
        raise Problem(f'another layer is named "{name}".')
    return name


def rename_layer(board: "Board", layer: Layer, name: str) -> None:
    name = check_layer_name(name, [other for other in board.show.layers if other is not layer])
    board.history.checkpoint()
    layer.name = name
    board.restructured(layer)


def load_scene(board: "Board", layer: Layer, name: str) -> None:
    _usable(board, name, "scene")
    board.history.checkpoint()
    launching.scene_named(board, layer, name)


def unload_scene(board: "Board", layer: Layer, unit: Unit) -> None:
    board.history.checkpoint()
    board.schedule.cancel(layer.key)
    layer.scenes.remove(unit)
    layer.launches = [Launch(None) if x.scene is unit else x for x in layer.launches]
    board.show.forget(unit.key)
    board.restructured(layer)


def add_effect(board: "Board", layer: Layer, name: str) -> None:
    if len(layer.effects) >= MAX_EFFECTS:
        raise Problem(f"a chain holds at most {MAX_EFFECTS} effects.")
    path = _usable(board, name, "effect")
    board.history.checkpoint()
    effect = new_unit(f"{layer.key}/fx", name, path, layer.effects)
    board.show.clocks[f"{effect.key}/time"] = Clock(at=board.show.layer_time(layer.key, board.now))
    layer.effects.append(effect)
    board.restructured(layer)


def remove_effect(board: "Board", layer: Layer, effect: Unit) -> None:
    board.history.checkpoint()
    layer.effects.remove(effect)
    board.show.forget(effect.key)
    board.restructured(layer)


def move_effect(board: "Board", layer: Layer, effect: Unit, place: int) -> None:
    _move(board, layer.effects, effect, place)


def set_transition(board: "Board", layer: Layer, name: str) -> None:
    unit = None
    if name.casefold() not in ("", fields.DISSOLVE):
        unit = new_unit(f"{layer.key}/transition", name, _usable(board, name, "transition"), [])
    board.history.checkpoint()
    layer.transition = unit
    board.restructured(layer)


def set_mask(board: "Board", layer: Layer, name: str) -> None:
    feed = _feed(board, f"{layer.key}/mask", name)
    board.history.checkpoint()
    layer.mask = feed
    board.restructured(layer)


def set_input(board: "Board", layer: Layer, unit: Unit, image: str, name: str) -> None:
    feed = _feed(board, f"{unit.key}/input/{image}", name)
    board.history.checkpoint()
    unit.inputs.pop(image, None)
    if feed:
        unit.inputs[image] = feed
    board.restructured(layer)


def _feed(board: "Board", prefix: str, name: str) -> Feed | None:
    if not name.startswith("/layer/"):
        return new_unit(prefix, name, _usable(board, name, "scene"), []) if name else None
    layer = board.tree.layer(name.removeprefix("/layer/"))
    if layer is None:
        raise Problem(f"there is no layer {name[:80]}.")
    return layer.key


def _usable(board: "Board", name: str, role: Role) -> str:
    path = board.library.find(name, role)
    launching.check_usable(board, path, role)
    return path


def _move(board: "Board", items: list[T], item: T, place: int) -> None:
    if items.index(item) != place - 1:
        board.history.checkpoint()
        items.remove(item)
        items.insert(place - 1, item)
        board.restructured()
