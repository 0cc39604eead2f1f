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
    root = control.root
    numeric = control.param.kind in ("float", "int", "bool") and root.key and not root.act
    if (
        not numeric
        or root.key.startswith(_DESK_ONLY)
        or root.key.endswith(("/fade", "/fade_beats"))
    ):
        mend = " Name one component, such as /x or /r." if control.param.is_tuple else ""
        raise Problem(f"{address} is not a number that the picture follows.{mend}")
    _, head, *rest = address.removesuffix("/normalized").split("/")
    layer = board.tree.layer(rest[0]) if head.casefold() == "layer" else None
    return "/".join([layer.key, *rest[1:]]) if layer else "/".join(["", head, *rest])


def resolve(board: "Board") -> None:
    """Points each route at the numbers that its address means now."""
    for route in (route for each in board.show.modulators for route in each.routes):
        control = board.tree.lookup(route.to)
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
                    controls += [found] if found else []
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

    def set_depth(route: Route, depth: float, glide_s: float) -> None:
        board.store(stored(route.key, fields.ROUTE)["depth"], depth, glide_s)

    wanted_routes = {route.key for each in look.modulators for route in each.routes}
    for route in (route for each in show.modulators for route in each.routes):
        if in_reach(route) and route.key not in wanted_routes:
            set_depth(route, 0.0, seconds)
    mine = {each.key: each for each in show.modulators}
    for wanted in look.modulators:
        modulator = mine.get(wanted.key)
        if modulator is None or modulator.kind != wanted.kind:
            modulator = mine[wanted.key] = Modulator(wanted.key, wanted.kind)
        for name, control in _settings(modulator).items():
            # The beat count is divided by `beats`, so a glide would spin through many cycles.
            glide_s = 0.0 if name == "beats" else seconds
            board.store(control, look.values.get(control.key, control.param.default), glide_s)
        for route in filter(in_reach, wanted.routes):
            if all(route.key != each.key for each in modulator.routes):
                modulator.routes.append(copy.copy(route))
                set_depth(route, 0.0, 0.0)
            depth = fields.ROUTE["depth"]
            set_depth(
                route,
                depth.numbers(look.values.get(f"{route.key}/depth", depth.default))[0],
                seconds,
            )
    show.modulators = list(mine.values())


def check_kind(kind: str) -> str:
    if kind.casefold() not in fields.MODULATORS:
        mend = suggest(kind, fields.MODULATORS) or f" Kinds: {', '.join(fields.MODULATORS)}."
        raise Problem(f'"{kind[:80]}" is not a kind of modulator.{mend}')
    return kind.casefold()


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
    for place, route in enumerate(modulator.routes, 1):
        controls |= below(
            f"to/{place}",
            {
                "address": Control(text("", "What it moves."), read=partial(_spelt, board, route)),
                **stored(route.key, fields.ROUTE),
                "remove": command(
                    trigger("Removes the route."), partial(_remove, board, modulator, route)
                ),
            },
        )
    return controls


def _spelt(board: "Board", route: Route) -> str:
    for place, layer in enumerate(board.show.layers, 1):
        if layer.key == _layer_key(route):
            return f"/layer/{place}{route.to.removeprefix(layer.key)}"
    return route.to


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
