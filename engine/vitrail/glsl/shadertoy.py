"""Shadertoy: a pasted `mainImage`, its tabs saved as files in one folder, or a JSON export."""

from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

import pyjson5

from vitrail.glsl.channels import BUFFERS, CHANNELS, SOUNDS, filtered, wire
from vitrail.glsl.declared import IMOUSE
from vitrail.glsl.host import Host
from vitrail.glsl.isf_header import flag, json_problem
from vitrail.glsl.link import Linked, link
from vitrail.glsl.preprocess import Preprocessor
from vitrail.glsl.shader import Buffer, Sampler, Shader, Signal
from vitrail.glsl.sources import FIRST_PART, PARTS, NoShader, Sources, find_file, read
from vitrail.glsl.syntax import Item
from vitrail.glsl.tokens import HOST_SOURCE
from vitrail.problem import Problem

MACROS = {"GL_ES": "1", "HW_PERFORMANCE": "1", "__VERSION__": "300"}
_ENTRY = "void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }"
_LIBRARY = "void st_assert(bool holds) {} void st_assert(bool holds, int colour) {}"
_BUFFER_IDS = {
    id: name
    for ids in (("4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8"), ("257", "258", "259", "260"))
    for id, name in zip(ids, BUFFERS, strict=True)
}
# The site's noise pictures, by the start of their files' names.
_NOISES = {
    **dict.fromkeys(("f735bee5", "0c7bf5fe", "cb49c003", "tex12", "tex16"), "noise"),
    **dict.fromkeys(("3083c722", "0a405623", "tex10", "tex11"), "noise-small"),
}


@dataclass(slots=True)
class _Tab:
    name: str
    text: str
    number: int
    channels: dict[str, Sampler] | None = None  # None: the wiring was lost, and must be guessed


@dataclass(slots=True)
class _Toy:
    tabs: list[_Tab]  # in the order of drawing
    common: _Tab | None = None
    description: str = ""
    notices: list[str] = field(default_factory=list)


def load_pasted(text: str, sources: Sources) -> tuple[Shader, Linked]:
    """A file called Image takes the other tabs from the files beside it."""
    path = sources.files[0]
    toy = _Toy([_Tab("Image", text, 0)])
    if path.stem.lower() == "image":
        for name in reversed(PARTS[:-1]):
            if file := _tab_file(path, name):
                tab = _Tab(name, read(file), sources.number(file))
                if name == "Common":
                    toy.common = tab
                else:
                    toy.tabs.insert(0, tab)
    elif any(_tab_file(path, name) == path for name in BUFFERS) and (
        image := _tab_file(path, "Image")
    ):
        raise NoShader(f'this is a tab of "{image.name}"; play that file instead.', path)
    return _build(toy, sources)


def _tab_file(beside: Path, name: str) -> Path | None:
    spellings = (name, name.replace(" ", ""), name.replace(" ", "_"))
    found = (find_file(beside.parent, each + beside.suffix) for each in spellings)
    return next(filter(None, found), None)


def load_export(text: str, sources: Sources) -> tuple[Shader, Linked]:
    path = sources.files[0]
    try:
        data = pyjson5.decode(text, maxdepth=32)
    except pyjson5.Json5Exception as error:
        raise json_problem(error, path, text) from None
    try:
        listed = data if isinstance(data, list) else data.get("shaders") or [data]
        toy = _exported(listed[0].get("Shader", listed[0]), sources)
    except (LookupError, TypeError, AttributeError, ValueError):
        raise NoShader(
            'this is no Shadertoy export: it has no usable "renderpass".', path
        ) from None
    if len(listed) > 1:
        toy.notices.append(f"The file holds {len(listed)} shaders; only the first is played.")
    return _build(toy, sources)


def _exported(data: dict[str, Any], sources: Sources) -> _Toy:
    toy = _Toy([], description=str(data.get("info", {}).get("name") or ""))
    passes, ids = dict[str, Any](), dict[str, str]()
    for each in data["renderpass"]:
        type = each.get("type", "image").strip().lower()
        if type == "buffer":
            id = str(each["outputs"][0]["id"])
            ids[id] = _BUFFER_IDS.get(id) or f"Buffer {each['name'][-1]}"
            passes[ids[id]] = each
        elif type in ("image", "common"):
            passes[type.title()] = each
        elif type == "cubemap":
            toy.notices.append("Cube A is not drawn; a generated sky stands in for it.")
    if "Image" not in passes:
        raise Problem("this export has no Image pass.", sources.files[0])
    for number, name in enumerate(PARTS, FIRST_PART):
        if name in passes:
            wired = (_input(each, ids, toy, sources) for each in passes[name].get("inputs", ()))
            tab = _Tab(name, passes[name]["code"] + "\n", number, {s.name: s for s in wired})
            if name == "Common":
                toy.common = tab
            else:
                toy.tabs.append(tab)
    return toy


def _input(entry: dict[str, Any], ids: dict[str, str], toy: _Toy, sources: Sources) -> Sampler:
    name, kind = CHANNELS[int(entry["channel"])], entry.get("ctype") or entry.get("type")
    options = entry.get("sampler") or {}
    sampler = Sampler(
        name,
        "picture",
        "black",
        repeat=options.get("wrap") == "repeat",
        upright=flag(options.get("vflip", True)),
    )
    sampler = filtered(sampler, str(options.get("filter")))
    if kind == "buffer":
        buffer = ids.get(str(entry["id"]))
        return replace(sampler, source="buffer", ref=buffer, upright=True) if buffer else sampler
    if kind in SOUNDS:
        return Sampler(name, "sound")
    if kind == "keyboard":
        return Sampler(name, "picture", "keyboard", filter="nearest")
    if kind in ("video", "webcam"):
        toy.notices.append(f"{name} was a {kind}; a test picture shows until the show feeds it.")
        return replace(sampler, source="image", ref=name, upright=True)
    file = PurePosixPath(str(entry.get("src") or entry.get("filepath") or kind))
    if kind == "volume":
        return replace(sampler, ref="noise", type="sampler3D")
    if kind == "cubemap":
        faces = [file.name, *(f"{file.stem}_{face}{file.suffix}" for face in range(1, 6))]
        files = sources.pictures(faces, toy.notices)
        return replace(sampler, ref="sky", files=files, type="samplerCube")
    ref = next((ref for start, ref in _NOISES.items() if file.name.startswith(start)), "texture")
    return replace(sampler, ref=ref, files=sources.pictures([file.name], toy.notices))


def provide_uniforms(host: Host) -> None:
    host.provide("iResolution", "vec3", "width", "height", 1.0)
    host.provide("iTime", "float", "time")
    host.provide("iGlobalTime", "float", "time")
    host.provide("iTimeDelta", "float", "time_delta")
    host.provide("iFrame", "int", "frame_index")
    host.provide("iFrameRate", "float", "frame_rate")
    host.provide("iSampleRate", "float", 44100.0)
    host.provide("iDate", "vec4", "year", "month0", "day", "day_seconds")
    host.provide("iMouse", "vec4", *IMOUSE)
    host.provide("iChannelTime", "float", *["time"] * 4, length=4)


def mend_conversion(host: Host, items: list[Item]) -> None:
    """Makes up for what is lost when a Shadertoy shader is converted to another format."""
    tokens = [token for item in items for token in item.tokens()]
    declared = {*host.samplers, *(item.name for item in items)}
    for name in CHANNELS:
        if name in tokens and name not in declared:
            host.samplers[name] = Sampler(name, "image", name, repeat=True)
            host.notices.append(f"{name} is not declared, so it is given a stand-in.")
    mouse = host.uniforms.get("iMouse")
    uses = [tokens[at - 1 : at + 3] for at, token in enumerate(tokens) if token == "iMouse"]
    pressed = any(use[2:3] == ["."] and {"z", "w"} & set(use[-1]) for use in uses)
    if mouse and mouse.type == "vec2" and pressed and all(use[:1] != ["vec4"] for use in uses):
        host.provide("iMouse", "vec4", *mouse.signals, *IMOUSE[2:])


def _build(toy: _Toy, sources: Sources) -> tuple[Shader, Linked]:
    host = Host(sources, library=_LIBRARY, unset=0.5, notices=toy.notices)
    provide_uniforms(host)
    passes = [_link_tab(tab, toy, host) for tab in toy.tabs]
    samplers = [each for linked in passes for each in linked.step.samplers]
    targets = [tab.name for tab in toy.tabs[:-1]]
    if any(each.source == "buffer" and each.ref == "Image" for each in samplers):
        targets.append("Image")
    passes[: len(targets)] = map(Linked.into, passes, targets)
    buffers = [Buffer(name, persistent=True, depth="f32", by_pixel=True) for name in targets]
    scene = all(each.source != "input" for each in samplers)
    shader = host.shader(
        "shadertoy", "scene" if scene else "effect", [each.step for each in passes], buffers
    )
    return replace(shader, opaque=scene, description=toy.description), passes[-1]


def _link_tab(tab: _Tab, toy: _Toy, host: Host) -> Linked:
    reader = Preprocessor(host.sources)
    reader.define(MACROS)
    for each in (toy.common, tab):
        if each:
            reader.feed(each.text, each.number)
    host.samplers = {name: Sampler(name, "picture", "black") for name in CHANNELS}
    # Through the preprocessor, because the shortest shaders make `mainImage` a macro.
    reader.feed(_ENTRY, HOST_SOURCE)
    items = host.outline(reader.tokens)
    if reader.tokens.count("mainImage") == 1:
        raise Problem(f'{tab.name} has no "mainImage".', host.sources.files[0])
    wired = tab.channels
    if wired is None:
        wired = wire(host, items, reader.channels, tab.name, [each.name for each in toy.tabs])
    host.samplers |= wired
    sizes: list[Signal] = []
    for name in CHANNELS:
        sizes += [f"width:{name}", f"height:{name}", 1.0] if name in wired else [0.0] * 3
    host.provide("iChannelResolution", "vec3", *sizes, length=4)
    return link(host, items, home=tab.number)
