"""Joins a file's code with what its host provides, and gives a pass."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache

from vitrail.glsl.defined import DISCARDED, make_defined
from vitrail.glsl.host import Host
from vitrail.glsl.shader import Pass
from vitrail.glsl.syntax import Function, Item, Variable, is_qualified, outline, reachable
from vitrail.glsl.tokens import (
    SourceError,
    like,
    names_in,
    place_of,
    words,
    write,
)

RUN = "vt_run"  # the function that returns a fragment stage's colour
_EVERY_FORMAT = """
vec4 vt_FragColor; vec4 vt_FragData[1]; bool vt_discarded;
vec4 vt_FragCoord = gl_FragCoord;
vec4 vt_TexCoord[1] = vec4[1](vec4(vt_uv, 0, 1));
"""
_ACROSS = {"vec2": "vt_uv", "vec3": "vec3(vt_uv, 0)", "vec4": "vec4(vt_uv, 0, 1)"}
# What a varying holds when the file comes without its vertex shader, by a part of its name.
_VARYINGS = {
    "surfaceposition": "vec4((vt_uv - .5) * vec2(vt_aspect, 1), 0, 1)",
    "normal": "vec4(0, 0, 1, 0)",
    "pos": "vec4(vt_uv * 2. - 1., 0, 1)",
    "col": "vec4(1)",
}


@dataclass(frozen=True, slots=True)
class Linked:
    step: Pass
    items: list[Item]  # of the fragment stage, ending with RUN
    vertex: list[Item]  # if the file has that stage, ending with its `main`

    def into(self, target: str | None) -> "Linked":
        return replace(self, step=replace(self.step, target=target))


def link(
    host: Host,
    fragment: list[Item],
    entry: str = "",
    vertex: list[Item] | None = None,
    points: str | None = None,
    home: int = 0,
) -> Linked:
    """`entry` stands in for a `main` that the format lacks. `home` numbers the pass's own text."""
    written = {item.name for item in vertex or () if is_qualified(item, "varying", "out")}
    items = [_varying(item, written) for item in host.take_uniforms(fragment)] + _library(entry)
    run = _run(items, next((item for item in fragment if is_qualified(item, "out")), None), points)
    items = _stage(host, items, run, home, keep_discard=points is not None)
    tokens = [token for item in items for token in item.tokens()]
    step = Pass(write(tokens) + f"void main() {{ vt_color = {RUN}(); }}", points=points)
    free = names_in(tokens) - {item.name for item in items}
    stage: list[Item] = []
    if vertex is not None:
        after = "vt_uv = gl_Position.xy / gl_Position.w * .5 + .5;" if points else ""
        size = "gl_PointSize = 1.;" if points else ""
        main = Function(["void"], "main", [], words(f"{{ {size} vt_main(); {after} }}"))
        own = [_attribute(item) for item in host.take_uniforms(vertex)]
        stage = _stage(host, own, main, _source(own[-1]) if own else None)
        tokens = [token for item in stage for token in item.tokens()]
        step = replace(step, vertex=write(tokens))
        free |= names_in(tokens) - {item.name for item in stage}
    return Linked(host.with_inputs(step, free), items, stage)


def _run(items: list[Item], output: Item | None, points: str | None) -> Function:
    used = [token for item in items for token in item.tokens()]
    colour = str(output.name) if output else "vt_FragColor"
    start = f"{colour}.a = 1.;" if _only_rgb(used, colour) else ""
    if "vt_FragData" in used:
        colour = "vt_FragData[0]"
    elif isinstance(output, Variable) and output.type != "vec4":
        start, colour = "", f"vec4({colour}, {'0, ' * (output.type == 'vec2')}1)"
    if "discard" in used and points is None:
        colour = f"{DISCARDED} ? vec4(0) : {colour}"
    return Function(["vec4"], RUN, [], words(f"{{ {start} vt_main(); return {colour}; }}"))


def _stage(
    host: Host, own: list[Item], last: Function, home: int | None, keep_discard: bool = True
) -> list[Item]:
    """One stage's items in order: the library's that it needs, its own, and `last`."""
    mains = [item for item in own if isinstance(item, Function) and item.name == "main"]
    if not any(main.body for main in mains):
        stage = "vertex shader" if last.name == "main" else "shader"
        raise SourceError(f'the {stage} has no "void main()".', *(item.name for item in own[-1:]))
    own = [
        replace(each, name=like(each.name, "vt_main")) if each in mains else each for each in own
    ]
    names = {item.name for item in own}
    library = [item for item in _library(_EVERY_FORMAT + host.library) if item.name not in names]
    if last.name == "main":
        # A vertex stage has no bias argument.
        library = [each for each in library if "vt_bias" not in each.tokens()]
    # The user's own unused functions stay, so that mistakes in them are found as they are typed.
    roots = [item.name for item in own if _source(item) == home]
    needed = reachable([*library, *own], [*roots, *last.body])
    items, start = make_defined([i for i in (*library, *own) if i.name in needed], keep_discard)
    return [*items, replace(last, body=["{", *start, *last.body[1:]])]


def _source(item: Item) -> int | None:
    place = place_of(item.name)
    return place and place[0]


@lru_cache(maxsize=16)
def _library(text: str) -> list[Item]:
    return outline(words(text))


def _only_rgb(tokens: list[str], colour: str) -> bool:
    uses = ["".join(tokens[i + 1 : i + 3]) for i, token in enumerate(tokens) if token == colour]
    uses = [use for use in uses if not use.startswith(";")]
    return bool(uses) and all(re.fullmatch(r"\.[rgbxyz]+", use) for use in uses)


def _varying(item: Item, written: Collection[str]) -> Item:
    if not isinstance(item, Variable) or not is_qualified(item, "varying", "in", "out"):
        return item
    if is_qualified(item, "out"):
        return replace(item, qualifiers=[])
    if item.name in written:
        return replace(item, qualifiers=[*_interpolation(item), "in"])
    value = next((glsl for part, glsl in _VARYINGS.items() if part in item.name.lower()), None)
    value = f"{item.type}({value})" if value else _ACROSS.get(item.type, "")
    return replace(item, qualifiers=[], value=[] if item.size else words(value))


def _attribute(item: Item) -> Item:
    if isinstance(item, Variable) and is_qualified(item, "varying", "out"):
        return replace(item, qualifiers=[*_interpolation(item), "out"])
    if isinstance(item, Variable) and is_qualified(item, "attribute", "in"):
        placed = re.search("pos|vertex", item.name, re.IGNORECASE)
        corner = "vt_position" if placed else "vt_position * .5 + .5"
        return replace(item, qualifiers=[], value=words(f"{item.type}(vec4({corner}, 0, 1))"))
    return item


def _interpolation(variable: Variable) -> list[str]:
    return ["flat"] if variable.type[0] in "iu" or "flat" in variable.qualifiers else []
