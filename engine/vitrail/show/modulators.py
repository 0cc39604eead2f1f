"""Modulators and macros in the show: their addresses and routes. `modulation` computes them."""

import copy
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from vitrail.param import choice, text, trigger
from vitrail.problem import Problem, suggest
from vitrail.show import fields
from vitrail.show.control import Control, Section, below, command, stored
from vitrail.show.model import (
    MAX_MODULATORS,
    MAX_ROUTES,
    Layer,
    Modulator,
    Route,
    Show,
    Target,
    slug,
    unused,
)
from vitrail.show.modulation import parse_steps
from vitrail.show.units import param_controls

if TYPE_CHECKING:
    from vitrail.show.board import Board

# The desk reads these when something is launched; modulation happens on the stage.
_DESK_ONLY = ("/tempo/", "/cue/", "/autopilot/", "/audio/")


def key_for(kind: str, name: str) -> str:
    return f"/{'macro' if kind == 'macro' else 'mod'}/{slug(name)}"


def section(board: "Board", prefix: str) -> Section:
    adding = (
        "`KIND`, `KIND NAME` or `KIND NAME ADDRESS`, where KIND is lfo, audio, envelope or steps"
    )
    controls: Section = {
        "add": Control(text("", f"Adds a modulator: {adding}."), act=partial(_add, board))
        if prefix == "/mod"
        else Control(
            text("", "Adds a macro: `NAME`, or `NAME ADDRESS`."),
            act=lambda words: _add(board, f"macro {words}"),
        )
    }
    for modulator in board.show.modulators:
        if modulator.key.startswith(f"{prefix}/"):
            controls |= below(modulator.name, _modulator_section(board, modulator))
    return controls


def controls_of(modulators: list[Modulator]) -> Iterator[Control]:
    for modulator in modulators:
        yield from _settings(modulator).values()
        for route in modulator.routes:
            yield from stored(route.key, fields.ROUTE).values()


def new_route(modulator: Modulator, to: str) -> Route:
    """Keyed by its address, so that a cue's route and the show's are the same one."""
    route = Route(f"{modulator.key}/to/{slug(to)}", to)
    modulator.routes = [*(each for each in modulator.routes if each.key != route.key), route]
    return route


def by_id(board: "Board", address: str) -> str:
    """A checked address that follows its layer through a reordering."""
    control = board.tree.find(address)
    if not _can_move(control):
        mend = " Name one component, such as /x or /r." if control.param.is_tuple else ""
        raise Problem(f"{address} is not a number that the picture follows.{mend}")
    _, head, *rest = address.removesuffix("/normalized").split("/")
    layer = board.tree.layer(rest[0]) if head.casefold() == "layer" else None
    return "/".join([layer.key, *rest[1:]]) if layer else "/".join(["", head, *rest])


def by_place(show: Show, address: str) -> str:
    """The inverse of `by_id`. The tree would take an id for another layer's name."""
    for place, layer in enumerate(show.layers, 1):
        if address.startswith(f"{layer.key}/"):
            return f"/layer/{place}{address.removeprefix(layer.key)}"
    return address


def control_of(board: "Board", route: Route) -> Control | None:
    """What a route moves, unless it is dormant."""
    if _layer_key(route) and not board.show.layer(_layer_key(route)):
        return None
    control = board.tree.lookup(by_place(board.show, route.to))
    return control if control and _can_move(control) else None


def resolve(board: "Board") -> None:
    """Points each route at the numbers that its address means now."""
    for route in (route for each in board.show.modulators for route in each.routes):
        control = control_of(board, route)
        controls = [control] if control else []
        layer = board.show.layer(_layer_key(route))
        if layer and layer.launches[1:]:
            # A scene that is fading out must go on moving.
            tail = route.to.removeprefix(f"{layer.key}/")
            for scene in (launch.scene for launch in layer.launches[:-1] if launch.scene):
                if shader := board.library.shader(scene.path):
                    own = param_controls(layer, scene, shader)
                    name, _, letter = tail.rpartition("/")
                    found = own.get(tail) or (own[name].part(letter) if name in own else None)
                    controls += [found] if found and _can_move(found) else []
        targets = (
            Target(each.root.key, each.component or 0, *each.root.param.ranges[each.component or 0])
            for each in controls
        )
        route.targets = tuple(dict.fromkeys(target for target in targets if target.key))


def reaching(show: Show, layers: list[Layer] | None) -> list[Modulator]:
    """The modulators as far as they move `layers`; all of them for None."""
    if layers is None:
        return show.modulators
    keys = {layer.key for layer in layers}
    parts = (
        Modulator(each.key, each.kind, [x for x in each.routes if _layer_key(x) in keys])
        for each in show.modulators
    )
    return [part for part in parts if part.routes]


def adopt(board: "Board", look: Show, layer_keys: set[str], whole: bool, seconds: float) -> None:
    """Takes over a look's routes to those layers and, if `whole`, to all that is not a layer.

    Routes that the look lacks fall to no depth, so nothing jumps and no modulator is lost.
    """
    show = board.show

    def in_reach(route: Route) -> bool:
        return _layer_key(route) in layer_keys or (whole and not _layer_key(route))

    def depth_of(route: Route) -> Control:
        return stored(route.key, fields.ROUTE)["depth"]

    wanted_routes = {route.key for each in look.modulators for route in each.routes}
    for route in (route for each in show.modulators for route in each.routes):
        if in_reach(route) and route.key not in wanted_routes:
            board.store(depth_of(route), 0.0, seconds)
    mine = {each.key: each for each in show.modulators}
    for wanted in look.modulators:
        modulator = mine.setdefault(wanted.key, Modulator(wanted.key, wanted.kind))
        if not any(_moves_a_locked_layer(show, route) for route in modulator.routes):
            modulator.kind = wanted.kind
            for name, control in _settings(modulator).items():
                # The beat count is divided by `beats`, so a glide would spin through many cycles.
                board.take(control, look.values.get(control.key), seconds * (name != "beats"))
        for route in filter(in_reach, wanted.routes):
            if all(route.key != each.key for each in modulator.routes):
                modulator.routes.append(copy.copy(route))
                if seconds:
                    board.store(depth_of(route), 0.0)
            board.take(depth_of(route), look.values.get(depth_of(route).key), seconds)
    show.modulators = list(mine.values())


def drop_routes(show: Show, layer: Layer) -> None:
    for modulator in show.modulators:
        show.forget(*(x.key for x in modulator.routes if _layer_key(x) == layer.key))
        modulator.routes = [x for x in modulator.routes if _layer_key(x) != layer.key]


def _moves_a_locked_layer(show: Show, route: Route) -> bool:
    is_locked = bool(show.values.get(f"{_layer_key(route)}/lock"))
    return is_locked and show.values.get(f"{route.key}/depth") != 0


def check_kind(kind: str) -> str:
    if kind.casefold() not in fields.MODULATORS:
        mend = suggest(kind, fields.MODULATORS) or f" Kinds: {', '.join(fields.MODULATORS)}."
        raise Problem(f'"{kind[:80]}" is not a kind of modulator.{mend}')
    return kind.casefold()


def _can_move(control: Control) -> bool:
    root = control.root
    return (
        control.param.kind in ("float", "int", "bool")
        and bool(root.key)
        and root.param.kind not in ("text", "trigger")
        and not root.act
        and not root.key.startswith(_DESK_ONLY)
        and not root.key.endswith(("/fade", "/fade_beats"))
    )


def _layer_key(route: Route) -> str:
    return "/".join(route.to.split("/")[:3]) if route.to.startswith("/layer/") else ""


def _settings(modulator: Modulator) -> Section:
    controls = stored(modulator.key, fields.MODULATORS[modulator.kind])
    if rate := controls.get("rate"):
        controls["rate"] = Control(rate.param, rate.key, clock=rate.key)
    return controls


def _modulator_section(board: "Board", modulator: Modulator) -> Section:
    kinds = choice("lfo", tuple(fields.MODULATORS), "What it is.")
    controls = _settings(modulator) | {
        "kind": Control(kinds, read=lambda: modulator.kind),
        "to/add": Control(
            text("", "Makes it move this address too."), act=partial(_route, board, modulator)
        ),
        "remove": command(trigger("Removes it."), partial(_remove, board, modulator, None)),
    }
    if modulator.kind == "envelope":
        controls |= stored(modulator.key, {"fire": trigger("Sets the envelope off.")})
    if steps := controls.get("steps"):
        controls["steps"] = Control(steps.param, steps.key, partial(_set_steps, board, steps))
    spelt = partial(by_place, board.show)
    for place, route in enumerate(modulator.routes, 1):
        controls |= below(
            f"to/{place}",
            {
                "address": Control(text("", "What it moves."), read=partial(spelt, route.to)),
                **stored(route.key, fields.ROUTE),
                "remove": command(
                    trigger("Removes the route."), partial(_remove, board, modulator, route)
                ),
            },
        )
    return controls


def _set_steps(board: "Board", control: Control, steps: str) -> None:
    parse_steps(steps)
    board.history.checkpoint(gesture=True)
    board.store(control, steps)
    board.restructured()


def _add(board: "Board", words: str) -> None:
    show = board.show
    kind, *rest = words.split() or ["lfo"]
    kind = check_kind(kind)
    to = by_id(board, rest.pop()) if rest and rest[-1].startswith("/") else None
    if len(show.modulators) >= MAX_MODULATORS:
        raise Problem(f"a show holds at most {MAX_MODULATORS} modulators and macros.")
    board.history.checkpoint()
    name = unused(slug(" ".join(rest) or kind), {"add", *(x.name for x in show.modulators)})
    show.forget(key_for(kind, name))  # what an undone namesake left
    show.modulators.append(Modulator(key_for(kind, name), kind))
    if to:
        new_route(show.modulators[-1], to)
    board.restructured()


def _route(board: "Board", modulator: Modulator, address: str) -> None:
    to = by_id(board, address)
    if len(modulator.routes) >= MAX_ROUTES:
        raise Problem(f"a modulator has at most {MAX_ROUTES} routes.")
    board.history.checkpoint()
    new_route(modulator, to)
    board.restructured()


def _remove(board: "Board", modulator: Modulator, route: Route | None) -> None:
    board.history.checkpoint()
    if route:
        modulator.routes.remove(route)
    else:
        board.show.modulators.remove(modulator)
    board.show.forget((route or modulator).key)
    board.restructured()
