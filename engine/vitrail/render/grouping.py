"""Decides which nodes of the graph share a program."""

from collections import defaultdict
from collections.abc import Mapping
from enum import IntEnum

from vitrail.glsl.fuse import Step, built_in, step_of
from vitrail.glsl.program import (
    MAX_BLOCK_FLOATS,
    MAX_PROGRAM_CHARS,
    MAX_SAMPLERS,
    MAX_VARYING_FLOATS,
)
from vitrail.render.graph import Node


class Fusion(IntEnum):
    """How much goes into one program. Each stands in for the one before while that warms up."""

    WHOLE = 0  # short scenes too
    MIXER = 1  # all but scenes and their fades, so it outlasts a change of scene
    LAYERS = 2  # one layer's effects and blend
    STEPS = 3  # nothing: the reference


def readers_of(root: Node) -> dict[Node, list[Node]]:
    """Every node that `root` needs, with the nodes that read it."""
    readers: dict[Node, list[Node]] = defaultdict(list, {root: []})
    pending = [root]
    while pending:
        node = pending.pop()
        for each in node.reads:
            if each not in readers:
                pending.append(each)
            readers[each].append(node)
    return readers


def can_fuse(node: Node) -> bool:
    if node.shader is None:
        return node.op != "fetch"
    return node.scale == 1 and node.shader.inline is not None


def by_value(node: Node) -> tuple[Node, ...]:
    """The inputs that it reads at its own pixel only."""
    return () if node.op == "read" or (node.shader and not node.shader.per_pixel) else node.inputs


def is_cut(node: Node, fusion: Fusion) -> bool:
    if fusion is Fusion.STEPS:
        return True
    if node.op in ("black", "clear"):
        return False
    return (
        node.seam == "fade"
        or (node.seam == "scene" and fusion > Fusion.WHOLE)
        or (node.seam == "layer" and fusion > Fusion.MIXER)
    )


def group(root: Node, readers: Mapping[Node, list[Node]], fusion: Fusion) -> list[Node]:
    """The nodes of the program that draws `root`, in the order in which it computes them."""
    members, fetched = {root}, set(by_value(root))
    own = [_demands(root)]
    tried: set[Node] = set()
    if root.seam == "fade":
        # A fade is over before a program made for it would be ready.
        fusion = max(fusion, Fusion.MIXER)
    while waiting := fetched - tried:
        node = max(waiting, key=lambda each: each.order)
        tried.add(node)
        only_here = all(
            reader in members and node in by_value(reader) and node not in reader.feeds.values()
            for reader in readers[node]
        )
        if not only_here or not can_fuse(node) or is_cut(node, fusion):
            continue
        samplers, floats, varyings, chars = map(sum, zip(*own, _demands(node), strict=True))
        then_fetched = (fetched - {node}) | set(by_value(node))
        if (
            samplers + len(then_fetched) <= MAX_SAMPLERS
            and floats <= MAX_BLOCK_FLOATS
            and varyings <= MAX_VARYING_FLOATS
            and chars <= MAX_PROGRAM_CHARS
        ):
            members.add(node)
            own.append(_demands(node))
            fetched = then_fetched
    return sorted(members, key=lambda each: each.order)


def steps_of(members: list[Node]) -> tuple[tuple[Step, ...], list[Node]]:
    """A group's steps, and for each step the node that it computes or fetches."""
    steps: dict[Node, Step] = {}
    _place(members[-1], members, steps)
    return tuple(steps.values()), list(steps)


def _place(node: Node, members: list[Node], steps: dict[Node, Step]) -> int:
    if node in members and node not in steps:
        steps[node] = _step(node, tuple(_place(x, members, steps) for x in by_value(node)))
    steps.setdefault(node, built_in("fetch"))
    return list(steps).index(node)


def _step(node: Node, inputs: tuple[int, ...]) -> Step:
    return step_of(node.shader, inputs) if node.shader else built_in(node.op, inputs, node.mode)


def _demands(node: Node) -> tuple[int, int, int, int]:
    """Its samplers, an upper bound on its uniform words, its varyings and its length."""
    step = _step(node, ())
    words = sum(4 * len(each.signals) for each in step.uniforms)
    return len(step.samplers), words, step.code.varyings, len(step.code.fragment)
