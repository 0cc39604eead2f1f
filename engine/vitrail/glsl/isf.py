"""ISF 1 and 2, with Vitrail's additions."""

from dataclasses import replace

from vitrail.glsl import shadertoy, sizes
from vitrail.glsl.declared import uniform_for
from vitrail.glsl.dialect import original, safe
from vitrail.glsl.host import Host
from vitrail.glsl.isf_header import TYPES, Entry, Header, flag, number, parameter
from vitrail.glsl.link import Linked, link
from vitrail.glsl.shader import Buffer, Rate, Role, Sampler, Shader
from vitrail.glsl.sources import Sources, read
from vitrail.glsl.syntax import Variable, is_qualified
from vitrail.problem import Problem, suggest

MAX_PASSES = 64

_LIBRARY = """
vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at) { return texture(image, at); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at, float vt_bias) { return texture(image, at, vt_bias); }
vec4 IMG_PIXEL(sampler2D image, vec2 at) { return texture(image, at / IMG_SIZE(image)); }
vec4 IMG_PIXEL(sampler2D image, vec2 at, float vt_bias) {
    return texture(image, at / IMG_SIZE(image), vt_bias);
}
vec4 IMG_THIS_PIXEL(sampler2D image) { return texture(image, vt_uv); }
vec4 IMG_THIS_NORM_PIXEL(sampler2D image) { return texture(image, vt_uv); }
vec4 texture2DRect(sampler2D image, vec2 at) { return IMG_PIXEL(image, at); }
vec4 ftransform() { return vec4(vt_position, 0, 1); }
void isf_vertShaderInit() { vt_uv = vt_position * .5 + .5; gl_Position = ftransform(); }
"""
# MadMapper's surface effects read their picture through these.
_MADMAPPER = """
vec4 MM_SHADER_NORM_PIXEL(vec2 at) { return texture(inputImage, at); }
vec4 MM_SHADER_THIS_NORM_PIXEL() { return texture(inputImage, vt_uv); }
"""
_ALIASES = {
    "isf_FragNormCoord": "vt_uv",
    "vv_FragNormCoord": "vt_uv",
    "vv_vertShaderInit": "isf_vertShaderInit",
}
_SAMPLED = ("image", "cube", "audio", "audioFFT")
_SPELLINGS = {type.lower(): type for type in (*TYPES, *_SAMPLED)} | {"int": "long"}


def load(header: Header, text: str, sources: Sources) -> tuple[Shader, Linked]:
    host = Host(sources, library=_LIBRARY, aliases=_ALIASES)
    host.provide("TIME", "float", "time")
    host.provide("TIMEDELTA", "float", "time_delta")
    host.provide("FRAMEINDEX", "int", "frame_index")
    host.provide("RENDERSIZE", "vec2", "width", "height")
    host.provide("DATE", "vec4", "year", "month", "day", "day_seconds")
    role, rates = _inputs(header, host)
    _imported(header, host)
    targets, buffers = _passes(header, host)
    if "inputImage" in host.samplers:
        host.library += _MADMAPPER
    for name in host.samplers:
        host.provide(f"_{name}_imgSize", "vec2", f"width:{name}", f"height:{name}")
        host.library += f"const vec4 {safe(f'_{name}_imgRect')} = vec4(0, 0, 1, 1);"
        host.library += f"const bool {safe(f'_{name}_flip')} = false;"
    beside = (header.path.with_suffix(suffix) for suffix in (".vs", ".VS", ".vert"))
    vertex_path = next((path for path in beside if path.is_file()), None)
    points = header.fields.get("POINTS")
    if points is not None:
        points = _expression(header, host, points)
        if vertex_path is None:
            cause = f'"POINTS" needs a vertex shader, "{header.path.stem}.vs", beside this file.'
            raise header.problem(cause, "POINTS")
    fragment = [item for item in host.code(text) if item.name != "PASSINDEX"]
    shadertoy.mend_conversion(host, fragment)
    vertex = host.code(read(vertex_path), sources.number(vertex_path)) if vertex_path else None
    passed = [x for x in fragment if is_qualified(x, "varying", "in") and x.name != "vt_uv"]
    # A single one is mostly the pixel's place, which needs no vertex shader.
    if not vertex_path and passed[1:]:
        host.notices.append(
            f'"{original(passed[-1].name)}" should come from a vertex shader, and there is no '
            f'"{header.path.stem}.vs" beside this file. Copy that too.'
        )
    linked = link(host, fragment, vertex=vertex or None, points=points)
    passes = [_numbered(linked, index, target) for index, target in enumerate(targets)]
    categories = header.fields.get("CATEGORIES")
    shader = replace(
        host.shader("isf", role, [each.step for each in passes], buffers),
        rates=tuple(rates),
        opaque=flag(header.fields.get("OPAQUE")),
        description=str(header.fields.get("DESCRIPTION") or "").strip(),
        categories=tuple(map(str, categories)) if isinstance(categories, list) else (),
    )
    return shader, passes[-1]


def _numbered(linked: Linked, index: int, target: str | None) -> Linked:
    step, line = linked.step, f"const int PASSINDEX = {index};"
    vertex = step.vertex and line + step.vertex
    step = replace(step, fragment=line + step.fragment, vertex=vertex, target=target)
    number = Variable("int", "PASSINDEX", ["const"], value=[str(index)])
    return Linked(step, [number, *linked.items], linked.vertex and [number, *linked.vertex])


def _name(header: Header, value: object, key: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise header.problem(f'an entry of "{key}" has no "NAME".', key)
    return value.strip()


def _inputs(header: Header, host: Host) -> tuple[Role, list[Rate]]:
    inputs: dict[str, tuple[str, Entry]] = {}
    for entry in header.entries("INPUTS"):
        name = _name(header, entry.get("NAME"), "INPUTS")
        given = str(entry.get("TYPE", ""))
        if given.lower() not in _SPELLINGS:
            mend = suggest(given, _SPELLINGS.values()) or f" Use one of: {', '.join(TYPES)}, image."
            raise header.problem(f'the input "{name}" has no known "TYPE".{mend}', name)
        if name.isidentifier():
            inputs.setdefault(name, (_SPELLINGS[given.lower()], entry))
        else:
            host.notices.append(f'The input "{name}" is left out: code cannot use such a name.')
    typed = {(name, type) for name, (type, _) in inputs.items()}
    role: Role = "scene"
    if {("startImage", "image"), ("endImage", "image"), ("progress", "float")} <= typed:
        role = "transition"
        host.samplers["startImage"] = Sampler("startImage", "input")
        host.samplers["endImage"] = Sampler("endImage", "second")
        host.provide("progress", "float", "progress")
        del inputs["startImage"], inputs["endImage"], inputs["progress"]
    elif ("inputImage", "image") in typed:
        role = "effect"
        host.samplers["inputImage"] = Sampler("inputImage", "input")
        del inputs["inputImage"]
    rates = []
    for name, (type, entry) in inputs.items():
        if type in TYPES:
            host.params[name] = parameter(entry, type)
            host.uniforms[name] = uniform_for(name, TYPES[type], host.params[name])
            if "PHASE" in entry:
                rates.append(_rate(header, host, name, entry))
        elif type == "image":
            host.samplers[name] = Sampler(name, "image", name)
        elif type == "cube":
            host.samplers[name] = Sampler(name, "picture", "sky", type="samplerCube")
        else:
            usual = 1024 if type == "audio" else 512
            width = min(max(int(number(entry.get("MAX")) or usual), 1), 4096)
            host.samplers[name] = Sampler(name, "wave" if type == "audio" else "fft", width=width)
    return role, rates


def _rate(header: Header, host: Host, name: str, entry: Entry) -> Rate:
    phase, period = entry["PHASE"], number(entry.get("PERIOD", 1.0))
    if host.params[name].kind != "float" or not str(phase).isidentifier() or phase == name:
        cause = '"PHASE" belongs on a float input, and gives a new name for its running sum.'
        raise header.problem(cause, name)
    if period is None or period <= 0:
        raise header.problem(f'the "PERIOD" of "{name}" must be a number above 0.', name)
    host.provide(str(phase), "float", f"phase:{name}")
    return Rate(name, period)


def _imported(header: Header, host: Host) -> None:
    for entry in header.entries("IMPORTED"):
        name, path = _name(header, entry.get("NAME"), "IMPORTED"), entry.get("PATH")
        paths = [str(each) for each in path] if isinstance(path, list) else [str(path)]
        cube = str(entry.get("TYPE")).lower() == "cube" or len(paths) == 6
        files = host.sources.pictures(paths if cube else paths[:1], host.notices)
        sampler = Sampler(name, "picture", "noise", files)
        if cube:
            faces = files if len(files) == 6 else ()
            sampler = Sampler(name, "picture", "sky", faces, "samplerCube", upright=False)
        host.samplers[name] = sampler


def _passes(header: Header, host: Host) -> tuple[list[str | None], list[Buffer]]:
    described = {
        _name(header, entry.get("NAME"), "PERSISTENT_BUFFERS"): {**entry, "PERSISTENT": True}
        for entry in header.entries("PERSISTENT_BUFFERS")
    }
    entries = header.entries("PASSES") or [{}]
    if len(entries) > MAX_PASSES:
        raise header.problem(f"a shader may have at most {MAX_PASSES} passes.", "PASSES")
    targets = [str(entry.get("TARGET") or "").strip() or None for entry in entries]
    for target, entry in zip(targets, entries, strict=True):
        if target:
            described[target] = entry | described.get(target, {})
    buffers = []
    for name, entry in described.items():
        half = flag(entry.get("HALF")) or str(entry.get("FLOAT")).lower() == "half"
        width, height = (
            _expression(header, host, entry.get(side) or f"${side}") for side in ("WIDTH", "HEIGHT")
        )
        buffer = Buffer(name, flag(entry.get("PERSISTENT")), width=width, height=height)
        if half or flag(entry.get("FLOAT")):
            buffer = replace(buffer, depth="f16" if half else "f32")
        buffers.append(buffer)
        host.samplers[name] = Sampler(name, "buffer", name)
    return targets, buffers


def _expression(header: Header, host: Host, value: object) -> str:
    known = ["WIDTH", "HEIGHT", *(name for name, p in host.params.items() if not p.is_tuple)]
    try:
        for name in sorted(sizes.names(str(value)).difference(known)):
            raise Problem(f'"${name}" is no numeric input.{suggest(name, known)}')
    except Problem as problem:
        raise header.problem(problem.cause, value) from None
    return str(value)
