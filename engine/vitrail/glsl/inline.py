"""A single pass again, in the form that can share one program with other shaders."""

from dataclasses import replace

from vitrail.glsl.dialect import FUNCTIONS
from vitrail.glsl.link import RUN, Linked
from vitrail.glsl.own_pixel import SIZE_UNIFORM, read_by_argument
from vitrail.glsl.shader import INLINE_PREFIX, Shader, Uniform
from vitrail.glsl.syntax import Item, Struct, Variable, reachable
from vitrail.glsl.tokens import like, write

_ARGUMENTS = {"input": "vt_first", "second": "vt_second"}


def with_inline(shader: Shader, linked: Linked) -> Shader:
    """`shader`, with `inline` and `per_pixel` set where that is safe."""
    step = shader.passes[0]
    if len(shader.passes) > 1 or shader.buffers or step.vertex:
        return shader
    items = _needed(linked.items)
    tokens = {token for item in items if not isinstance(item, Struct) for token in item.tokens()}
    # Without its prefix a local struct's member, or an overload of a built-in, could clash.
    if {"struct", "gl_FragDepth"} & tokens or any(item.name in FUNCTIONS for item in items):
        return shader
    inputs = {s.name: _ARGUMENTS[s.source] for s in step.samplers if s.source in _ARGUMENTS}
    own = read_by_argument(items, step, inputs) if shader.role != "scene" else None
    if own is not None:
        items = _needed(own)
        if any(SIZE_UNIFORM in item.tokens() for item in items):
            size = Uniform(SIZE_UNIFORM, "vec2", ("width", "height"))
            step = replace(step, uniforms=(*step.uniforms, size))
    items = [Variable("vec4", name) for name in _ARGUMENTS.values()] + items
    names = {item.name for item in items}
    names |= {each.name for each in step.uniforms} | {each.name for each in step.samplers}
    text = write(token for item in items for token in _item_tokens(item, names)) + (
        "vec4 @run(vec4 first, vec4 second) "
        f"{{ @vt_first = first; @vt_second = second; return @{RUN}(); }}\n"
    ).replace("@", INLINE_PREFIX)
    return replace(shader, passes=(step,), inline=text, per_pixel=own is not None)


def _needed(items: list[Item]) -> list[Item]:
    needed = reachable(items, [RUN])
    return [item for item in items if item.name in needed]


def _item_tokens(item: Item, names: set[str]) -> list[str]:
    if isinstance(item, Struct):
        members = [
            replace(each, type=_prefixed([each.type], names)[0], size=_prefixed(each.size, names))
            for each in item.members
        ]
        return Struct(_prefixed([item.name], names)[0], members).tokens()
    return _prefixed(item.tokens(), names)


def _prefixed(tokens: list[str], names: set[str]) -> list[str]:
    return [
        like(token, INLINE_PREFIX + token) if token in names and before != "." else token
        for before, token in zip(("", *tokens), tokens, strict=False)
    ]
