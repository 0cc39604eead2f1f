import json

import pytest
from PIL import Image

from vitrail.glsl.load import load_shader
from vitrail.glsl.sources import NoShader


def toy(rgb, before=""):
    return f"{before}\nvoid mainImage(out vec4 o, in vec2 at) {{ o.rgb += {rgb}; }}"


def held(channel):
    return f"texelFetch(iChannel{channel}, ivec2(at), 0).r"


def export(*passes, api=False):
    def wired(channel, kind, id="", file=""):
        sampler = {"filter": "nearest", "wrap": "clamp", "vflip": "true"}
        names = ("ctype", "src") if api else ("type", "filepath")
        return {"channel": channel, "id": id, "sampler": sampler, names[0]: kind, names[1]: file}

    listed = [
        {"type": type, "code": code, "outputs": [{"id": id}], "inputs": [wired(*x) for x in inputs]}
        for type, id, code, *inputs in passes
    ]
    shader = {"ver": "0.1", "info": {"name": "Mine"}, "renderpass": listed}
    return json.dumps({"Shader": shader} if api else [shader])


@pytest.mark.parametrize(
    ("rgb", "expected"),
    [
        ("iResolution / 10.", (0.8, 0.4, 0.1)),
        ("vec3(iTime, iGlobalTime, iTimeDelta)", (0.6, 0.6, 0.4)),
        ("vec3(iFrame, iDate.y, iDate.z) / 5.", (0.2, 0, 0.2)),
        ("vec3(iSampleRate / 441e3, iChannelTime[3], HW_PERFORMANCE)", (0.1, 0.6, 1)),
        ("iMouse.xyz + iChannelResolution[2] + .2", (0.2, 0.2, 0.2)),
    ],
)
def test_uniforms(load, colour, rgb, expected):
    assert colour(load(toy(rgb)), times=(0.2, 0.6)) == expected


def test_main_image_as_a_macro(load, colour):
    assert colour(load("#define mainImage(o, u) u *= 0.; o = vec4(u + .4, 0, 0)")) == (0.4, 0.4, 0)


@pytest.mark.parametrize(("api", "a", "b"), [(False, "4dXGR8", "XsXGR8"), (True, 257, 258)])
def test_buffers_are_wired_by_id_and_channel_and_drawn_in_order(load, colour, api, a, b):
    text = export(
        (
            "image",
            37,
            toy(f"vec3({held(3)}, {held(1)}, 0) / 10."),
            (3, "buffer", a),
            (1, "buffer", b),
        ),
        ("buffer", b, toy(f"{held(0)} * 2."), (0, "buffer", a)),
        ("buffer", a, toy(f"{held(2)} + STEP"), (2, "buffer", b)),
        ("common", 0, "#define STEP 1."),
        ("sound", 38, "not even GLSL"),
        api=api,
    )
    # A reads B's last frame and B reads A's present one: (1, 2), then (3, 6).
    assert colour(load(text, "mine.json"), times=(0, 1)) == (0.3, 0.6, 0)


def test_an_export_s_media_is_found_beside_it_or_stood_in_for(load, colour, tmp_path):
    read = toy("vec3(texture(iChannel0, vec2(.5)).r, iChannelResolution[0].x / 10., 0)")
    text = export(("image", 37, read, (0, "texture", 5, "/media/a/wall.png")))
    assert "wall.png" in load(text, "mine.json").notices[0]
    Image.new("RGB", (4, 4), (51, 0, 0)).save(tmp_path / "wall.png")
    shader = load(text, "mine.json")
    assert (colour(shader), shader.notices) == ((0.2, 0.4, 0), ())


def test_every_kind_of_input_can_be_drawn(load, colour):
    rgb = """vec3(texture(iChannel0, vec2(.5, .75)).r, texture(iChannel1, vec2(.5)).r,
        step(0., texture(iChannel2, vec3(1)).r + texture(iChannel3, vec3(1)).r))"""
    inputs = enumerate(("musicstream", "keyboard", "cubemap", "volume"))
    assert colour(load(export(("image", 37, toy(rgb), *inputs)), "mine.json")) == (0.502, 0, 1)


def test_a_fault_in_an_export_names_the_tab_and_its_line(fault):
    text = export(("image", 37, toy("1.")), ("buffer", 257, "\n\n" + toy("nope")))
    assert fault(text, "mine.json").cause.startswith('Buffer A, line 4: "nope"')


@pytest.mark.parametrize(
    ("rgb", "source", "type"),
    [
        ("texture(iChannel0, at / 64.).rgb", "image", "sampler2D"),
        ("texture(iChannel0, reflect(o.xyz, vec3(at, 1))).rgb", "picture", "samplerCube"),
        ("texelFetch(iChannel0, ivec3(at, 1), 0).rgb", "picture", "sampler3D"),
        ("texture(iChannel0, vec2(at.x / 8., .25)).rrr", "sound", "sampler2D"),
        ("texelFetch(iChannel0, ivec2(32, 0), 0).rrr", "picture", "sampler2D"),
    ],
)
def test_a_pasted_shader_s_channels_are_guessed_from_their_use(load, glslang, rgb, source, type):
    shader = load(toy(rgb))
    (sampler,) = shader.passes[0].samplers
    assert (sampler.source, sampler.type, len(shader.notices)) == (source, type, 1)
    assert glslang(shader) == ""


def test_channel_lines_choose(load, colour):
    assert colour(load(toy(f"{held(0)} + .2", '#iChannel0 "self"')), times=(0, 1)) == (0.4,) * 3
    effect = load(toy("texture(iChannel1, at / iResolution.xy).rgb", '#iChannel1 "input"'))
    assert (effect.role, effect.per_pixel, effect.notices) == ("effect", True, ())


def test_tabs_saved_as_files_play_together(load, colour, tmp_path):
    beside = {"Common.glsl": "const float K = 3.;", "Buffer A.glsl": toy(f"{held(0)} + K")}
    shader = load(toy(f"{held(0)} / 10."), "Image.glsl", beside)
    assert colour(shader, times=(0, 1)) == (0.6, 0.6, 0.6)
    later = load(toy(f"{held(0)} / 10."), "Image.glsl", {"Buffer B.glsl": toy(f"{held(0)} + 1.")})
    assert colour(later) == (0.4, 0.4, 0.4)
    with pytest.raises(NoShader, match=r"Image\.glsl"):
        load_shader(tmp_path / "Buffer A.glsl")
