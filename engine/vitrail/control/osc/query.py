"""The address tree as OSCQuery describes it."""

import asyncio
import socket
from posixpath import commonpath, dirname
from typing import Any

from vitrail.param import Param, Value
from vitrail.show.board import Board
from vitrail.show.control import Control

Node = dict[str, Any]

ATTRIBUTES = ("ACCESS", "VALUE", "RANGE", "DESCRIPTION", "CLIPMODE")
CORE_ATTRIBUTES = ("FULL_PATH", "CONTENTS", "TYPE")
_TYPES = {"float": "f", "int": "i", "bool": "T", "trigger": "N", "choice": "s", "text": "s"}
# Nodes between two chances for input to be handled.
_SLICE = 64


def machine_name() -> str:
    return socket.gethostname().partition(".")[0]


def host_info(osc_port: int) -> Node:
    return {
        "NAME": f"Vitrail on {machine_name()}",
        "OSC_PORT": osc_port,
        "OSC_TRANSPORT": "UDP",
        "EXTENSIONS": dict.fromkeys((*ATTRIBUTES, "LISTEN", "PATH_CHANGED", "HTML"), True),
    }


async def describe(board: Board, path: str) -> Node | None:
    """The node at `path` with all that is below it. `path` may be any spelling of an address."""
    path = path.rstrip("/")
    top: Node = {"FULL_PATH": path or "/", "ACCESS": 0}
    if own := board.tree.lookup(path or "/"):
        top |= _method(own, board.read(own))
    prefix = f"{_by_position(board, path)}/"
    # Values are read in one go, since the show may change while the nodes are made.
    below = [
        (address[len(prefix) :], control, board.read(control))
        for address, control in board.tree.items()
        if address.startswith(prefix)
    ]
    for count, (tail, control, value) in enumerate(below, 1):
        node, full_path = top, path
        for part in tail.split("/"):
            full_path += f"/{part}"
            contents = node.setdefault("CONTENTS", {})
            node = contents.setdefault(part, {"FULL_PATH": full_path, "ACCESS": 0})
        node |= _method(control, value)
        if count % _SLICE == 0:
            await asyncio.sleep(0)
    return top if own or below else None


def arguments(param: Param, value: Value) -> list[Any]:
    """A value for `packet.encode`, in the type that its node declares."""
    if not isinstance(value, tuple):
        return [value]
    return [bytes(round(each * 255) for each in value)] if _is_rgba(param) else list(value)


def changed_path(before: dict[str, Control], after: dict[str, Control]) -> str | None:
    """The deepest node that holds every difference between two trees."""
    differing = before.keys() ^ after.keys()
    differing |= {x for x in before.keys() & after.keys() if before[x].param != after[x].param}
    if not differing:
        return None
    path = commonpath([dirname(address) for address in differing])
    # A node that has just come or gone is a change to its parent.
    while path != "/" and not (_has(before, path) and _has(after, path)):
        path = dirname(path)
    return path


def _has(tree: dict[str, Control], path: str) -> bool:
    return any(address.startswith(f"{path}/") for address in tree)


def _by_position(board: Board, path: str) -> str:
    parts, layers = path.split("/"), board.show.layers
    if len(parts) > 2 and parts[1] == "layer" and (layer := board.tree.layer(parts[2])) in layers:
        parts[2] = str(layers.index(layer) + 1)
    return "/".join(parts)


def _is_rgba(param: Param) -> bool:
    return param.kind == "color" and param.ranges == ((0, 1),) * 4


def _method(control: Control, value: Value) -> Node:
    param = control.param
    node: Node = {
        "TYPE": "r" if _is_rgba(param) else _TYPES.get(param.kind, "f" * len(param.ranges)),
        "ACCESS": control.readable + 2 * control.writable,
    }
    if control.readable:
        node["VALUE"] = [
            f"#{each.hex().upper()}" if isinstance(each, bytes) else each
            for each in arguments(param, value)
        ]
    if param.choices:
        node["RANGE"] = [{"VALS": list(param.choices)}]
    elif node["TYPE"][0] in "fi" and (control.writable or not param.guessed):
        number = int if param.kind == "int" else float
        node["RANGE"] = [{"MIN": number(low), "MAX": number(high)} for low, high in param.ranges]
        node["CLIPMODE"] = ["both"] * len(param.ranges)
    if description := param.description or param.label:
        node["DESCRIPTION"] = description
    return node
