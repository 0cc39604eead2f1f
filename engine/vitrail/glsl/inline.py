"""A single pass again, in the form that can share one program with other shaders."""

from dataclasses import replace

from vitrail.glsl.dialect import FUNCTIONS
from vitrail.glsl.hoist import hoist
from vitrail.glsl.link import RUN, Linked
from vitrail.glsl.own_pixel import SIZE_UNIFORM, read_by_argument
from vitrail.glsl.program import MAX_PROGRAM_CHARS, MAX_VARYING_FLOATS, varying_floats
from vitrail.glsl.shader import INLINE_PREFIX, Inline, Pass, Shader, Uniform
from vitrail.glsl.syntax import Item, Struct, Variable, is_qualified, reachable
from vitrail.glsl.tokens import like, place_of, write
from vitrail.glsl.usage import Usage

# A longer scene gains little from sharing a pass, and would make each fused program slow to load.
MAX_SCENE_CHARS = 10_000
_ARGUMENTS = {"input": "vt_first", "second": "vt_second"}
_COVER_FRAME = "isf_vertShaderInit"
_RUN = (
    "vec4 @run(vec4 first, vec4 second) "
    f"{{ @vt_first = first; @vt_second = second; return @{RUN}(); }}\n"
).replace("@", INLINE_PREFIX)


def with_inline(shader: Shader, linked: Linked) -> Shader:
    """`shader`, with `inline` and `per_pixel` set where that is safe."""
    step, vertex = shader.passes[0], linked.vertex
    if len(shader.passes) > 1 or shader.buffers or step.points:
        return shader
    items = _needed(linked.items)
    if not _can_be_prefixed([*items, *vertex]) or (vertex and not _only_prepares(vertex, step)):
        return shader
    inputs = {s.name: _ARGUMENTS[s.source] for s in step.samplers if s.source in _ARGUMENTS}
    is_plain_effect = shader.role != "scene" and not vertex
    own = read_by_argument(items, step, inputs) if is_plain_effect else None
    if own is not None:
        items = _needed(own)
        if any(SIZE_UNIFORM in item.tokens() for item in items):
            size = Uniform(SIZE_UNIFORM, "vec2", ("width", "height"))
            step = replace(step, uniforms=(*step.uniforms, size))
    items = [Variable("vec4", name) for name in _ARGUMENTS.values()] + items
    inline = _written(step, items, vertex)
    longest = MAX_SCENE_CHARS if shader.role == "scene" else MAX_PROGRAM_CHARS
    if len(inline.fragment) > longest or inline.varyings > MAX_VARYING_FLOATS:
        return shader
    if step.uniforms and not vertex and (stages := hoist(items, step)):
        inline = replace(inline, hoisted=_written(step, *stages))
    return replace(shader, passes=(step,), inline=inline, per_pixel=own is not None)


def _can_be_prefixed(items: list[Item]) -> bool:
    """Without its prefix a local struct's member, or an overload of a built-in, could clash."""
    tokens = {token for item in items if not isinstance(item, Struct) for token in item.tokens()}
    return not {"struct", "gl_FragDepth"} & tokens and not any(x.name in FUNCTIONS for x in items)


def _only_prepares(vertex: list[Item], step: Pass) -> bool:
    """Whether a vertex stage covers the frame as it is, and only hands values on."""
    # All but the host's own function, which a file may have replaced.
    usage = Usage([each for each in vertex if each.name != _COVER_FRAME or place_of(each.name)])
    main = next(each for each in usage.functions if each.name == "vt_main")
    sizes = ("".join(each.size[1:-1] or "1") for each in usage.variables if _is_passed(each))
    return (
        main.body[1] == _COVER_FRAME
        and not (usage.writes["gl_Position"] or usage.writes["vt_uv"])
        and all(size.isdigit() for size in sizes)
        and not any(each.name in item.tokens() for item in vertex for each in step.samplers)
    )


def _is_passed(item: Item) -> bool:
    return is_qualified(item, "out")


def _written(step: Pass, fragment: list[Item], vertex: list[Item]) -> Inline:
    given = {each.name for each in step.uniforms} | {each.name for each in step.samplers}

    def text(items: list[Item]) -> str:
        names = given | {item.name for item in items}
        return write(token for item in items for token in _item_tokens(item, names))

    passed = (each for each in vertex if isinstance(each, Variable) and _is_passed(each))
    floats = sum(varying_floats(x.type, int("".join(x.size[1:-1]) or 0)) for x in passed)
    return Inline(text(fragment) + _RUN, text(vertex) if vertex else "", floats)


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
