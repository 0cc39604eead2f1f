import pytest
from PIL import Image

from vitrail.media import pictures


def plain(declarations, rgb):
    return f"{declarations}\nvoid main() {{ gl_FragColor = vec4({rgb}, 0); }}"


@pytest.mark.parametrize(
    ("declarations", "rgb", "expected"),
    [
        (
            "uniform float u_time; uniform vec2 u_resolution;",
            "u_resolution / 10., u_time",
            (0.8, 0.4, 0.6),
        ),
        (
            "uniform float uTime; uniform vec3 uResolution;",
            "uResolution.yz / 5., uTime",
            (0.8, 0.2, 0.6),
        ),
        ("uniform vec2 u_mouse;", "u_mouse / 10., 0", (0.4, 0.2, 0)),
        ("uniform vec2 mouse; uniform float time;", "mouse, time", (0.5, 0.5, 0.6)),
        ("uniform vec2 uMouse;", "uMouse, 0", (0.5, 0.5, 0)),
        ("uniform vec4 uMouse;", "uMouse.xyz + .2", (0.2, 0.2, 0.2)),
        ("uniform float BPM;", "BPM / 600., iTime, 0", (0.2, 0.6, 0)),
        ("uniform float time; // = 0.2", "vec3(time)", (0.2, 0.2, 0.2)),
        ("uniform mat3 turn; uniform float list[2];", "turn * vec3(.2, list[1], 1)", (0.2, 0, 1)),
        ("#include <common>", "saturate(PI), luminance(vec3(.4)), pow2(.5)", (1, 0.4, 0.25)),
    ],
)
def test_names_that_other_hosts_feed(load, colour, declarations, rgb, expected):
    assert colour(load(plain(declarations, rgb)), times=(0.6,)) == expected


def test_varyings_without_their_vertex_shader(load, draw):
    text = plain("varying vec2 vUv, surfacePosition;", "vUv, surfacePosition.x")
    assert abs(draw(load(text))[0, -1] / 255 - (7.5 / 8, 3.5 / 4, 3.5 / 4)).max() < 0.005


@pytest.mark.parametrize(
    ("line", "kind", "default", "limits", "description"),
    [
        ("float it;", "float", 0.5, (0, 1), ""),
        ("float it; // How much", "float", 0.5, (0, 1), "How much"),
        ("float it; // = 1.5 [0, 4] How fast", "float", 1.5, (0, 4), "How fast"),
        ("float it; // -2..2", "float", 0, (-2, 2), ""),
        ("float it = 1. / 4.;", "float", 0.25, (0, 1), ""),
        ("float it /* = 3.0 */;", "float", 3, (0, 6), ""),
        ("float other, it; // = 0.1, 0.2", "float", 0.2, (0, 1), ""),
        ("float other, it; // = 0.1", "float", 0.1, (0, 1), ""),
        ("int it; // = 4 [1, 8]", "int", 4, (1, 8), ""),
        ("bool it; // = true", "bool", True, (0, 1), ""),
        ("ivec2 it; // = ivec2(4)", "point", (4, 4), (0, 10), ""),
        ("vec2 it; // = vec2(0.25, -1.0);", "point", (0.25, -1), (0, 1), ""),
        ("vec3 it; // = #ff0000", "color", (1, 0, 0), (0, 1), ""),
    ],
)
def test_a_uniform_becomes_a_parameter(load, line, kind, default, limits, description):
    param = load(plain(f"uniform {line}", "0, 0, 0")).params["it"]
    found = (param.kind, param.default, param.ranges[0], param.description)
    assert found == (kind, default, limits, description)


def test_a_back_buffer_holds_the_last_frame(load, colour):
    text = plain("uniform sampler2D backbuffer;", "texture2D(backbuffer, vec2(.5)).rgb + .2")
    assert colour(load(text), times=(0, 1, 2)) == (0.6, 0.6, 0.6)


def test_glsl_viewer_s_buffers_run_the_file_again(load, colour):
    text = """uniform sampler2D u_doubleBuffer0;
        void main() {
            vec4 held = texture2D(u_doubleBuffer0, vec2(.5));
        #ifdef DOUBLE_BUFFER_0
            gl_FragColor = held + 2.;
        #else
            gl_FragColor = held / 10.;
        #endif
        }"""
    assert colour(load(text), times=(0, 1)) == (0.4, 0.4, 0.4)


def test_a_texture_named_in_a_comment(load, colour, tmp_path):
    Image.new("RGB", (6, 2), (51, 0, 0)).save(tmp_path / "my wall.png")
    declared = 'uniform sampler2D u_tex0; // "my wall.png"\nuniform vec2 u_tex0Resolution;'
    text = plain(declared, "texture2D(u_tex0, vec2(3)).r, u_tex0Resolution / 10.")
    assert colour(load(text)) == (0.2, 0.6, 0.2)


def test_a_three_js_pass_is_an_effect(load, draw):
    text = """uniform sampler2D tDiffuse; varying vec2 vUv;
        void main() { gl_FragColor = texture2D(tDiffuse, vUv).bgra; }"""
    shader = load(text)
    assert (shader.role, shader.per_pixel, shader.opaque) == ("effect", True, False)
    assert abs(draw(shader) - pictures.test_card(8, 4)[::-1, :, 2::-1]).max() <= 1


def test_a_gl_transition(load, draw):
    text = """uniform float slope; // = 1.0
        float edge = progress * slope * ratio / 2.;
        vec4 transition(vec2 uv) { return uv.x < edge ? getToColor(uv) : getFromColor(uv); }"""
    shader = load(text, "wipe.glsl")
    assert (shader.role, list(shader.params), shader.per_pixel) == ("transition", ["slope"], True)
    picture = draw(shader, "/master/crossfader=0.25")
    first, second = (pictures.test_card(8, 4, n)[::-1, :, :3] for n in (0, 1))
    assert abs(picture - second)[:, :2].max() <= 1
    assert abs(picture - first)[:, 2:].max() <= 1
