"""Joins a file's code with what its host provides, and gives a pass."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from vitrail.glsl import declared
from vitrail.glsl.conversions import convert
from vitrail.glsl.defined import DISCARDED, make_defined
from vitrail.glsl.dialect import FUNCTIONS, modern_outline, original, safe
from vitrail.glsl.preprocess import Preprocessor
from vitrail.glsl.shader import Buffer, Pass, Role, Sampler, Shader, Signal, Uniform
from vitrail.glsl.sources import Sources
from vitrail.glsl.syntax import Function, Item, Variable, outline, reachable
from vitrail.glsl.tokens import SourceError, Token, is_written, like, names_in, words, write
from vitrail.param import Param

RUN = "vt_run"  # the function that returns a fragment stage's colour
_COLOUR = "vt_FragColor"
_EVERY_FORMAT = """
vec4 vt_FragColor; vec4 vt_FragData[1]; bool vt_discarded;
vec4 vt_FragCoord = gl_FragCoord;
vec4 vt_TexCoord[1] = vec4[1](vec4(vt_uv, 0, 1));
"""
_RETIRED = {"gl_FragColor": _COLOUR, "gl_FragData": "vt_FragData", "gl_TexCoord": "vt_TexCoord"}
_ACROSS = {"vec2": "vt_uv", "vec3": "vec3(vt_uv, 0)", "vec4": "vec4(vt_uv, 0, 1)"}
# What a varying holds when the file comes without its vertex shader, by a part of its name.
_VARYINGS = {
    "surfaceposition": "vec4((vt_uv - .5) * vec2(vt_aspect, 1), 0, 1)",
    "normal": "vec4(0, 0, 1, 0)",
    "pos": "vec4(vt_uv * 2. - 1., 0, 1)",
    "col": "vec4(1)",
}


@dataclass(slots=True)
class Host:
    """What a format provides. Each entry counts only where the code uses it and has none itself."""

    sources: Sources
    uniforms: dict[str, Uniform] = field(default_factory=dict)
    samplers: dict[str, Sampler] = field(default_factory=dict)
    library: str = ""  # GLSL
    aliases: Mapping[str, str] = field(default_factory=dict)
    unset: float = 0.0  # where a float starts that is declared with no default
    params: dict[str, Param] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def provide(self, name: str, type: str, *signals: Signal, length: int = 0) -> None:
        self.uniforms[name] = Uniform(name, type, signals, length)

    def code(self, text: str, number: int = 0, macros: Mapping[str, str] = {}) -> list[Item]:
        reader = Preprocessor(self.sources)
        reader.define(macros)
        reader.feed(text, number)
        return self.outline(reader.tokens)

    def outline(self, tokens: list[str]) -> list[Item]:
        aliases, types = {**_RETIRED, **self.aliases}, self.types()
        if any(t == "gl_FragCoord" and is_written(tokens, i) for i, t in enumerate(tokens)):
            aliases["gl_FragCoord"] = "vt_FragCoord"
        return convert(modern_outline(tokens, {*map(original, types)}, aliases), types)

    def types(self) -> dict[str, str]:
        """Of the names that the host declares."""
        uniforms = {**declared.EVERYWHERE, **self.uniforms}.items()
        types = {safe(name): each.type + "[]" * bool(each.length) for name, each in uniforms}
        return types | {safe(name): each.type for name, each in self.samplers.items()}

    def shader(
        self, format: str, role: Role, passes: list["Linked"], buffers: Collection[Buffer] = ()
    ) -> Shader:
        steps = tuple(each.step for each in passes)
        pictures = [file for step in steps for each in step.samplers for file in each.files]
        files: dict[Path, None] = dict.fromkeys([*self.sources.files, *pictures])
        return Shader(
            self.sources.files[0],
            format,
            role,
            steps,
            self.params,
            buffers=tuple(buffers),
            files=tuple(files),
            notices=tuple(dict.fromkeys(self.notices)),
        )


@dataclass(frozen=True, slots=True)
class Linked:
    step: Pass
    items: list[Item]  # of the fragment stage, ending with RUN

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
    """`entry` is the GLSL that stands in for a `main` which the format's files do not have."""
    written = {item.name: item for item in vertex or () if _has(item, "varying", "out")}
    output = next((item for item in fragment if _has(item, "out")), None)
    colour = [str(output.name) if output else _COLOUR]
    items = [_varying(item, written) for item in _take_uniforms(host, fragment)]
    items += _library(entry)
    used = [token for item in items for token in item.tokens()]
    if "vt_FragData" in used:
        colour = words("vt_FragData[0]")
    result = colour
    if isinstance(output, Variable) and output.type != "vec4":
        result = ["vec4", "(", *colour, *words(", 0, 1)" if output.type == "vec2" else ", 1)")]
    before = (
        [*colour, *words(".a = 1.;")] if result is colour and _only_rgb(used, colour[0]) else []
    )
    if "discard" in used and points is None:
        result = [DISCARDED, *words("? vec4(0) :"), *result]
    run = Function(
        ["vec4"], RUN, [], ["{", *before, *words("vt_main(); return"), *result, ";", "}"]
    )
    items = _stage(host, items, run, home, keep_discard=points is not None)
    tokens = [token for item in items for token in item.tokens()]
    step = Pass(write(tokens) + f"void main() {{ vt_color = {RUN}(); }}", points=points)
    free = names_in(tokens) - {item.name for item in items}
    if vertex is not None:
        after = "vt_uv = gl_Position.xy / gl_Position.w * .5 + .5;" if points else ""
        size = "gl_PointSize = 1.;" if points else ""
        main = Function(["void"], "main", [], words(f"{{ {size} vt_main(); {after} }}"))
        own = [_attribute(item) for item in _take_uniforms(host, vertex)]
        stage = _stage(host, own, main, _source(own[-1]) if own else None)
        tokens = [token for item in stage for token in item.tokens()]
        step = replace(step, vertex=write(tokens))
        free |= names_in(tokens) - {item.name for item in stage}
    return Linked(_with_inputs(host, step, free), items)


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
    return item.name.place[0] if isinstance(item.name, Token) else None


@lru_cache(maxsize=16)
def _library(text: str) -> list[Item]:
    return outline(words(text))


def _has(item: Item, *qualifiers: str) -> bool:
    return isinstance(item, Variable) and any(each in item.qualifiers for each in qualifiers)


def _only_rgb(tokens: list[str], colour: str) -> bool:
    uses = ["".join(tokens[i + 1 : i + 3]) for i, token in enumerate(tokens) if token == colour]
    uses = [use for use in uses if not use.startswith(";")]
    return bool(uses) and all(re.fullmatch(r"\.[rgbxyz]+", use) for use in uses)


def _varying(item: Item, written: Mapping[str, Item]) -> Item:
    if not isinstance(item, Variable) or not _has(item, "varying", "in", "out"):
        return item
    if _has(item, "out"):
        return replace(item, qualifiers=[])
    if item.name in written:
        return replace(item, qualifiers=[*_interpolation(item), "in"])
    value = next((glsl for part, glsl in _VARYINGS.items() if part in item.name.lower()), None)
    value = f"{item.type}({value})" if value else _ACROSS.get(item.type, "")
    return replace(item, qualifiers=[], value=[] if item.size else words(value))


def _attribute(item: Item) -> Item:
    if isinstance(item, Variable) and _has(item, "varying", "out"):
        return replace(item, qualifiers=[*_interpolation(item), "out"])
    if isinstance(item, Variable) and _has(item, "attribute", "in"):
        placed = re.search("pos|vertex", item.name, re.IGNORECASE)
        corner = "vt_position" if placed else "vt_position * .5 + .5"
        return replace(item, qualifiers=[], value=words(f"{item.type}(vec4({corner}, 0, 1))"))
    return item


def _interpolation(variable: Variable) -> list[str]:
    return ["flat"] if variable.type[0] in "iu" or "flat" in variable.qualifiers else []


def _take_uniforms(host: Host, items: list[Item]) -> list[Item]:
    """`items` without the uniforms that the host can feed, which it now knows of."""
    result: list[Item] = []
    lines: list[tuple[int, int] | None] = []
    for item in items:
        if item.name in host.aliases.values() and _has(item, "varying", "in", "out", "uniform"):
            continue
        if not isinstance(item, Variable) or not _has(item, "uniform"):
            result.append(item)
            continue
        name, type = original(item.name), str(item.type)
        place = item.name.place if isinstance(item.name, Token) else None
        position = lines.count(place)
        lines.append(place)
        if "sampler" in type:
            _declare_sampler(host, item)
        elif name in host.uniforms and host.uniforms[name].type == type:
            pass
        elif not item.size and (signals := declared.by_habit(name, type)):
            host.provide(name, type, *signals)
        elif not item.size and (
            param := declared.parameter(
                like(item.name, name),
                type,
                item.value,
                host.sources.comments.get(place or (-1, 0), ""),
                position,
                host.unset,
            )
        ):
            host.params[name] = param
            host.uniforms[name] = declared.uniform_for(name, type, param)
        else:
            identity = [type, "(", "1", ")"] if type.startswith("mat") and not item.size else []
            result.append(replace(item, qualifiers=[], value=item.value or identity))
            if not item.value:
                host.notices.append(f'Nothing can set the uniform "{name}".')
    return result


def _declare_sampler(host: Host, item: Variable) -> None:
    name = original(item.name)
    if item.size or item.type not in ("sampler2D", "samplerCube", "sampler3D"):
        cause = f'"{name}" must be one sampler2D, samplerCube or sampler3D.'
        raise SourceError(cause, item.name)
    if name not in host.samplers:
        comment = host.sources.comments.get(getattr(item.name, "place", (-1, 0)), "")
        sampler = Sampler(name, "image", name, type=str(item.type), repeat=True)  # type: ignore[arg-type]
        if named := re.search(
            r"[^\s=\"]+\.(?:png|jpe?g|webp)|(?<=\")[^\"]+\.(?:png|jpe?g|webp)", comment, re.I
        ):
            sampler = replace(sampler, files=host.sources.pictures([named[0]], host.notices))
        host.samplers[name] = sampler


def _with_inputs(host: Host, step: Pass, free: set[str]) -> Pass:
    own = sorted((name for name in free if name not in FUNCTIONS), key=len)
    spelt = {original(name): str(name) for name in own}
    known = {**declared.EVERYWHERE, "vt_aspect": Uniform("", "float", ("aspect",)), **host.uniforms}
    uniforms = []
    for name, uniform in known.items():
        if name in spelt and name not in host.samplers:
            signals = []
            for signal in uniform.signals:
                if isinstance(signal, str) and signal.startswith(("width:", "height:")):
                    side, sampler = signal.split(":")
                    signal = f"{side}:{spelt.setdefault(sampler, safe(sampler))}"
                signals.append(signal)
            uniforms.append(replace(uniform, name=spelt[name], signals=tuple(signals)))
    samplers = [replace(s, name=spelt[name]) for name, s in host.samplers.items() if name in spelt]
    return replace(step, uniforms=tuple(uniforms), samplers=tuple(samplers))
