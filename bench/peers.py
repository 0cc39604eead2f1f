"""The reference show without Vitrail: its scenes in bare GL, and all of it in GStreamer GL."""

import json
import re
import subprocess
import tempfile
import time
import tomllib
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent / "reference"
SHOW = FOLDER / "show.toml"
FPS = 60
# The mixer's factor for what is below. A layer's colour has been multiplied by its opacity.
_BELOW = {"normal": "one-minus-src-alpha", "screen": "one-minus-src-color", "plus-lighter": "one"}
_VERTEX = (
    "attribute vec4 a_position; attribute vec2 a_texcoord; varying vec2 v_texcoord; "
    "void main() { gl_Position = a_position; v_texcoord = a_texcoord; }"
)


def _show():
    return tomllib.loads(SHOW.read_text(encoding="utf-8"))


def _scene(published, layer, size):
    """A scene's text, with its time in the uniform `time`."""
    text = (published / f"{layer['scene']}.frag").read_text(encoding="utf-8")
    text = re.sub(r"\b(uniform|varying|precision) [^;]*;", "", text)
    text = re.sub(r"\b[iu]Resolution\b", f"vec3({size[0]}., {size[1]}., 1.)", text)
    return "uniform float time;\n" + re.sub(r"\b[iu]Time\b", "time", text)


def scenes_alone(ctx, published, size):
    """A function that draws each scene, as published, into an RGBA8 target of its own."""
    vertex = "#version 330 core\nin vec2 at; void main() { gl_Position = vec4(at, 0, 1); }"
    corners = ctx.buffer(np.array([-1, -1, 1, -1, -1, 1, 1, 1], "f4").tobytes())
    scenes = []
    for layer in _show()["layer"]:
        text = (published / f"{layer['scene']}.frag").read_text(encoding="utf-8")
        text = text.replace("gl_FragColor", "colour").replace("varying vec2 vUv;", "")
        program = ctx.program(vertex, f"#version 330 core\nout vec4 colour;\n{text}")
        array = ctx.vertex_array(program, [(corners, "2f", "at")])
        uniforms = {name[1:]: program[name] for name in program}
        uniforms["Resolution"].value = (*size, 1)
        scenes.append((array, uniforms.get("Time"), ctx.framebuffer([ctx.texture(size, 4)])))

    def draw(now):
        for array, clock, target in scenes:
            if clock:
                clock.value = now
            target.use()
            array.render(ctx.TRIANGLE_STRIP)

    return draw


def _effect(use, index):
    """An effect as the function `vec4 stepN(vec4)`."""
    text = (FOLDER / f"{use['name']}.fs").read_text(encoding="utf-8")
    header, body = text[2:].split("*/", 1)
    values = {x["NAME"]: x["DEFAULT"] for x in json.loads(header)["INPUTS"][1:]} | use["params"]
    constants = "".join(f"float {name} = {float(value)}; " for name, value in values.items())
    body = re.sub(r"IMG_\w+\([^)]*\)", "given", body).replace("isf_FragNormCoord", "v_texcoord")
    body = body.replace("void main() {", f"vec4 step{index}(vec4 given) {{ {constants}")
    return body.replace("gl_FragColor =", "return")


def _shader(scene=None, effects=(), opacity=1.0):
    functions, colour = ["uniform sampler2D tex;"], "texture2D(tex, v_texcoord)"
    if scene:
        scene = scene.replace("void main()", "void scene()").replace("gl_FragColor", "drawn")
        functions, colour = ["vec4 drawn;", scene], "(scene(), drawn)"
    for index, use in enumerate(effects):
        functions.append(_effect(use, index))
        colour = f"step{index}(clamp({colour}, 0., 1.))"
    main = f"void main() {{ gl_FragColor = clamp({colour}, 0., 1.) * {opacity}; }}"
    text = "\n".join(["varying vec2 v_texcoord;", *functions, main])
    # Comments go, since gst-launch would read the quotes and other scripts in them.
    text = " ".join(re.sub(r"//.*", "", text).split())
    return ["glshader", f"vertex={_VERTEX}", f"fragment={text}", "!"]


def _pipeline(published, size, frames, by_hand):
    """One glshader for each file, or with `by_hand` one for each layer. The source is tiny, the
    opacity rides on a layer's last shader, and the mixer blends in fixed function."""
    show = _show()
    caps = "video/x-raw(memory:GLMemory),format=RGBA,width={},height={}"
    full = [caps.format(*size), "!"]
    words = ["gltestsrc", "pattern=black", f"num-buffers={frames}", "!"]
    words += [caps.format(16, 9) + f",framerate={FPS}/1", "!", "tee", "name=clock"]
    pads = []
    for place, layer in enumerate(show["layer"]):
        scene, (*others, last) = _scene(published, layer, size), layer["effects"]
        if by_hand:
            shaders = [_shader(scene, layer["effects"], layer["opacity"])]
        else:
            shaders = [_shader(scene), *(_shader(None, [each]) for each in others)]
            shaders.append(_shader(None, [last], layer["opacity"]))
        words += ["clock.", "!", "queue", "max-size-buffers=1", "!"]
        words += [*(word for each in shaders for word in each + full), f"mixer.sink_{place}"]
        below = _BELOW[layer.get("blend", "normal")]
        pads += [f"sink_{place}::blend-function-{x}" for x in ("src-rgb=one", f"dst-rgb={below}")]
    words += ["glvideomixerelement", "name=mixer", "background=black", *pads, "!", *full]
    return [*words, *_shader(None, show["master"]["effects"]), *full]


def _launch(words, into):
    sink = ["gldownload", "!", "video/x-raw,format=RGBA", "!", "filesink", f"location={into}"]
    driver = ["GST_GL_PLATFORM=egl", "GST_GL_WINDOW=egl-device", "GST_GL_API=opengl3"]
    start = time.perf_counter()
    subprocess.run(["env", *driver, "gst-launch-1.0", "-q", *words, *sink], check=True, timeout=600)
    return time.perf_counter() - start


def gstreamer_picture(published, size, frame, by_hand=False):
    """That frame as RGB, top row first."""
    with tempfile.NamedTemporaryFile() as file:
        _launch(_pipeline(published, size, frame + 1, by_hand), file.name)
        return np.fromfile(file.name, np.uint8).reshape(-1, size[1], size[0], 4)[frame, ::-1, :, :3]


def gstreamer_ms(published, size, frames, by_hand=False):
    """A long run less a short one, which leaves start-up out. Reading back a few pixels makes it
    finish each frame."""
    tiny = ["glcolorscale", "!", "video/x-raw(memory:GLMemory),width=16,height=9", "!"]
    short, long = (
        _launch(_pipeline(published, size, count, by_hand) + tiny, "/dev/null")
        for count in (2, frames + 2)
    )
    return (long - short) / frames * 1000
