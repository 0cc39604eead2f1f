"""Shaders that declare their own uniforms: those with a `main`, and gl-transitions."""

import re
from dataclasses import replace

from vitrail.glsl import three
from vitrail.glsl.dialect import original
from vitrail.glsl.host import Host
from vitrail.glsl.link import Linked, link
from vitrail.glsl.shader import Buffer, Sampler, Shader
from vitrail.glsl.syntax import Item, Variable

_INPUTS = ("tDiffuse", "inputImage", "inputBuffer")
_BACK_BUFFERS = ("backbuffer", "backBuffer", "u_backbuffer", "bb", "prevFrame")
# glslViewer runs the file once more for each of these, with BUFFER_0 or DOUBLE_BUFFER_0 defined.
_VIEWER_BUFFER = re.compile(r"u_(buffer|doubleBuffer)(\d{1,2})")
_TRANSITION = """
vec4 getFromColor(vec2 uv) { return texture(vt_from, uv); }
vec4 getToColor(vec2 uv) { return texture(vt_to, uv); }
"""


def load(host: Host, items: list[Item], text: str) -> tuple[Shader, Linked]:
    host.library, host.unset = three.LIBRARY, 0.5
    names = [original(i.name) for i in items if isinstance(i, Variable) and i.type == "sampler2D"]
    buffers, macros = [], []
    for name in sorted(set(names), key=lambda name: (len(name), name)):
        host.provide(f"{name}Resolution", "vec2", f"width:{name}", f"height:{name}")
        if name in _INPUTS:
            host.samplers[name] = Sampler(name, "input")
        elif name in _BACK_BUFFERS:
            host.samplers[name] = Sampler(name, "buffer", "backbuffer", filter="nearest")
        elif match := _VIEWER_BUFFER.fullmatch(name):
            host.samplers[name] = Sampler(name, "buffer", name)
            buffers.append(Buffer(name, persistent=True, depth="f32"))
            macros.append(f"{'BUFFER' if match[1] == 'buffer' else 'DOUBLE_BUFFER'}_{match[2]}")
    passes = []
    for buffer, macro in zip(buffers, macros, strict=True):
        passes.append(link(host, host.code(text, macros={macro: "1"})).into(buffer.name))
    passes.append(link(host, items))
    if any(each.ref == "backbuffer" for linked in passes for each in linked.step.samplers):
        buffers.append(Buffer("backbuffer", persistent=True))
        passes[-1] = passes[-1].into("backbuffer")
    scene = set(names).isdisjoint(_INPUTS)
    shader = host.shader("plain", "scene" if scene else "effect", [p.step for p in passes], buffers)
    return replace(shader, opaque=scene), passes[-1]


def load_transition(host: Host, items: list[Item]) -> tuple[Shader, Linked]:
    host.library = _TRANSITION
    host.provide("progress", "float", "progress")
    host.provide("ratio", "float", "aspect")
    host.samplers |= {"vt_from": Sampler("vt_from", "input"), "vt_to": Sampler("vt_to", "second")}
    linked = link(host, items, "void main() { vt_FragColor = transition(vt_uv); }")
    return host.shader("gl-transition", "transition", [linked.step]), linked
