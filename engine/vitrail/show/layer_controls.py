"""The addresses of layers and of the master."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from vitrail.param import text, trigger, whole
from vitrail.show import cues, editing, fields, launching
from vitrail.show.control import Control, Section, below, command, stored
from vitrail.show.library import stem
from vitrail.show.model import MASTER, Feed, Layer, Unit
from vitrail.show.units import feed_name, image_inputs, param_controls, scene_name, speed_control

if TYPE_CHECKING:
    from vitrail.show.board import Board

# Scenes further down a list are reached by name or number.
MAX_SLOTS = 64
_FEED = "a library name, `/layer/N`, or nothing"


def stack_section(board: "Board") -> Section:
    def selected() -> int:
        layer = board.tree.layer("selected")
        return board.show.layers.index(layer) + 1 if layer in board.show.layers else 1

    count = max(len(board.show.layers), 1)
    return {
        "add": Control(
            text("", "Adds a layer on top, playing the named scene if there is one."),
            act=partial(editing.add_layer, board),
        ),
        "select": Control(
            whole(1, 1, count, "The layer that `/layer/selected` stands for."),
            act=partial(editing.select_layer, board),
            read=selected,
        ),
    }


def master_section(board: "Board") -> Section:
    return {
        **stored(MASTER, fields.MASTER),
        "panic": command(
            trigger("Cuts to the safe cue at once, and stops the autopilot and a freeze."),
            partial(cues.panic, board),
        ),
        **_chain(board, board.show.master),
    }


def layer_section(board: "Board", layer: Layer) -> Section:
    names = tuple(map(scene_name, layer.scenes))
    section: Section = {
        "scene": Control(
            replace(
                text("", "Launches a scene, by name or by its number in the layer's list."),
                choices=names,
            ),
            act=partial(launching.launch_name, board, layer),
            read=lambda: scene_name(layer.scene) if layer.scene else "",
        ),
        **stored(layer.key, fields.LAYER),
        "speed": speed_control(layer),
        "name": Control(
            text("", "The layer also answers at `/layer/NAME`."),
            act=partial(editing.rename_layer, board, layer),
            read=lambda: layer.name,
        ),
        "mask": Control(
            text("", f"What the layer shows through: {_FEED}."),
            act=partial(editing.set_mask, board, layer),
            read=lambda: feed_name(board.show, layer.mask),
        ),
        "move": Control(
            whole(1, 1, len(board.show.layers), "Moves the layer to this place."),
            act=partial(editing.move_layer, board, layer),
        ),
        "load": Control(
            text("", "Adds a scene to the list without launching it."),
            act=partial(editing.load_scene, board, layer),
        ),
    }
    for name, description, act in (
        ("next", "Launches the next scene.", partial(launching.step, board, layer, 1)),
        ("previous", "Launches the one before.", partial(launching.step, board, layer, -1)),
        ("clear", "Fades the layer to nothing.", partial(launching.request, board, layer, None)),
        ("restart", "Starts the scene's time again.", partial(launching.restart, board, layer)),
        ("remove", "Removes the layer.", partial(editing.remove_layer, board, layer)),
    ):
        section[name] = command(trigger(description), act)
    for place, unit in enumerate(layer.scenes[:MAX_SLOTS], 1):
        section |= _slot(board, layer, unit, f"slot/{place}")
    if layer.scene:
        section |= _unit(board, layer, layer.scene)
    return section | _chain(board, layer)


def _slot(board: "Board", layer: Layer, unit: Unit, tail: str) -> Section:
    return {
        tail: command(
            trigger("Launches this scene of the list."),
            partial(launching.request, board, layer, unit),
        ),
        f"{tail}/name": Control(text("", "Its name."), read=partial(scene_name, unit)),
        f"{tail}/state": Control(
            fields.PAD_STATE, read=partial(launching.state, board, layer, unit)
        ),
        f"{tail}/remove": command(
            trigger("Takes it off the list."), partial(editing.unload_scene, board, layer, unit)
        ),
    }


def _chain(board: "Board", layer: Layer) -> Section:
    section: Section = {
        "transition": Control(
            text(fields.DISSOLVE, "`dissolve`, or a transition from the library."),
            act=partial(editing.set_transition, board, layer),
            read=lambda: stem(layer.transition.path) if layer.transition else fields.DISSOLVE,
        ),
        "fx/add": Control(
            text("", "Adds the named effect at the end of the chain."),
            act=partial(editing.add_effect, board, layer),
        ),
    }
    if layer.transition:
        section |= below("transition", _unit(board, layer, layer.transition))
    for place, effect in enumerate(layer.effects, 1):
        controls = {
            **stored(effect.key, fields.EFFECT),
            "move": Control(
                whole(1, 1, len(layer.effects), "The effect's place in the chain."),
                act=partial(editing.move_effect, board, layer, effect),
                read=partial(int, place),
            ),
            "remove": command(
                trigger("Removes the effect."), partial(editing.remove_effect, board, layer, effect)
            ),
            **_unit(board, layer, effect),
        }
        section |= below(f"fx/{effect.id}", controls)
    return section


def _unit(board: "Board", layer: Layer, unit: Unit) -> Section:
    shader = board.library.shader(unit.path)
    if shader is None:
        return {}
    section = param_controls(layer, unit, shader)
    for name in image_inputs(shader):
        section[f"input/{name}"] = Control(
            text("", f"Feeds the image input: {_FEED}."),
            act=partial(editing.set_input, board, layer, unit, name),
            read=partial(_fed, board, unit.inputs, name),
        )
    return section


def _fed(board: "Board", inputs: dict[str, Feed], name: str) -> str:
    return feed_name(board.show, inputs.get(name))
