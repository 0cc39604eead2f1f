"""Finds a mapping's controls that lead nowhere, and tells a misspelling from an absence."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from vitrail.control.mapping.buttons import mode_of
from vitrail.control.mapping.model import Binding, Mapping
from vitrail.control.osc.pattern import Branch, branches
from vitrail.problem import Problem, suggest
from vitrail.show.board import Board
from vitrail.show.control import Control

# The word after one of these is a name that the show, or the machine, chooses.
_BEFORE_NAMES = ("layer", "fx", "param", "input", "cue", "mod", "macro", "status")
# These are in the tree only while there is something below them.
_SOMETIMES = ("knob", "param", "slot", "input", "to", "normalized")

Verdict = Literal["wrong", "unknown", "absent"]


class DeadEnd(NamedTuple):
    """`wrong` fails in any show; `unknown` names what this one lacks; `absent` is past a count."""

    verdict: Verdict
    binding: Binding
    cause: str
    key: str = "to"

    @property
    def problem(self) -> Problem:
        return self.binding.table.problem(self.cause, self.key)


def dead_ends(mapping: Mapping, board: Board) -> list[DeadEnd]:
    """At most one of each verdict for each table of the file."""
    found: dict[tuple[object, Verdict], DeadEnd] = {}
    for end in _dead_ends(mapping, board):
        found.setdefault((end.binding.table.place, end.verdict), end)
    return list(found.values())


def check_mapping(mapping: Mapping, board: Board) -> None:
    """Raises Problem for the first control that is misspelt or cannot work."""
    for end in _dead_ends(mapping, board):
        if end.verdict == "wrong":
            raise end.problem


def _dead_ends(mapping: Mapping, board: Board) -> Iterator[DeadEnd]:
    root: Branch = {}
    for binding in mapping.bindings:
        shows = binding.light.shows if binding.light else ""
        for key, address in (("to", binding.to), ("light", shows)):
            if not address.startswith("/"):
                continue
            if control := board.tree.lookup(address):
                if key == "to" and (misfit := _misfit(binding, control)):
                    yield misfit
                continue
            root = root or branches(each.casefold() for each, _ in board.tree.items())
            verdict, mend = _judge(address, root, board)
            yield DeadEnd(verdict, binding, f"there is no address {address[:120]}.{mend}", key)


def _misfit(binding: Binding, control: Control) -> DeadEnd | None:
    param, to = control.param, binding.to
    if not control.writable:
        return DeadEnd("wrong", binding, f"{to} is read-only.")
    for key, value in (("value", binding.value), ("off", binding.off)):
        if value is not None and param.kind != "text":
            try:
                param.coerce(value)
            except Problem as problem:
                return DeadEnd("wrong", binding, f"{to}: {problem.cause}", key)
    is_free = binding.kind == "osc" and mode_of(binding, param) == "absolute"
    if param.is_tuple and binding.value is None and not is_free:
        letter = "r" if param.kind == "color" else "x"
        return DeadEnd("wrong", binding, f"{to} has several numbers. Name one, as {to}/{letter}.")
    for key, given in (("range", binding.range or ()), ("value", [binding.value])):
        numbers = [each for each in given if isinstance(each, int | float)]
        if param.kind == "float" and any(param.coerce(x) != x for x in numbers):
            cause = f"{to} runs only from {param.low:g} to {param.high:g}, so this {key} is cut."
            return DeadEnd("unknown", binding, cause, key)
    return None


def _judge(address: str, node: Branch, board: Board) -> tuple[Verdict, str]:
    """Walks down the tree. Past an absent layer or effect, a neighbour stands in for it."""
    words = address.split("/")
    verdict: Verdict = "absent"
    mend = ""
    for place, word in enumerate((word.casefold() for word in words[1:]), 1):
        parent = words[place - 1].casefold()
        names = [name for name in node if not name.isdecimal()]
        if parent == "layer" and place == 2:
            if layer := board.tree.layer(word):
                word = str(board.show.layers.index(layer) + 1)
            names += ["selected", *(layer.name for layer in board.show.layers if layer.name)]
        if word in node:
            node = node[word]
            continue
        if word in _SOMETIMES:
            break
        if word == "0":
            return "wrong", " Counting starts at 1."
        if not word.isdecimal():
            is_name = parent in _BEFORE_NAMES
            near = suggest(word, names if is_name else [*names, *_SOMETIMES])
            start, rest = "/".join(words[:place]), "/".join(["", *words[place + 1 :]])
            mend = near.replace('"?', f'{rest}"?').replace('"', f'"{start}/', 1)
            if not is_name:
                # Outside these two, a part of the desk that starts later may bring the address.
                is_sure = words[1].casefold() in ("layer", "master") or (near and len(words) > 2)
                return "wrong" if is_sure else "unknown", mend
            verdict = "unknown"
        node = max(node.values(), key=len, default={})
        if not node:
            break
    return verdict, mend
