import numpy as np
import pytest
from PIL import Image

from tests.rig.gl import isf
from vitrail.media import pictures

RED = "gl_FragColor = vec4(1, 0, 0, 1);"


def entry(type, **keys):
    return {"NAME": "it", "TYPE": type, **keys}


@pytest.mark.parametrize(
    ("given", "kind", "default", "ranges"),
    [
        (entry("float", MIN=2, MAX=4), "float", 3, [(2, 4)]),
        (entry("float"), "float", 0.5, [(0, 1)]),
        (entry("float", DEFAULT=5), "float", 5, [(0, 10)]),
        (entry("float", MIN=4, MAX=2, DEFAULT=9), "float", 4, [(2, 4)]),
        (entry("Float", MIN="1", MAX="3", DEFAULT="high"), "float", 2, [(1, 3)]),
        (entry("bool"), "bool", True, [(0, 1)]),
        (entry("bool", DEFAULT=0.0), "bool", False, [(0, 1)]),
        (entry("event"), "trigger", False, [(0, 1)]),
        (entry("long", MIN=-2, MAX=5), "int", 0, [(-2, 5)]),
        (entry("color"), "color", (0, 0, 0, 0), [(0, 1)] * 4),
        (entry("color", DEFAULT=[1, 0.5, 0]), "color", (1, 0.5, 0, 1), [(0, 1)] * 4),
        (entry("point2D"), "point", (0, 0), [(0, 1920), (0, 1080)]),
        (entry("point2D", DEFAULT=[0.5, 0.5]), "point", (0.5, 0.5), [(0, 1)] * 2),
        (entry("point2D", MIN=[-1, -2], MAX=[1, 2]), "point", (0, 0), [(-1, 1), (-2, 2)]),
    ],
)
def test_inputs(load, given, kind, default, ranges):
    param = load(isf(RED, given)).params["it"]
    assert (param.kind, param.default, list(param.ranges)) == (kind, default, ranges)
    assert param.guessed == (kind in ("float", "point") and "MAX" not in given)


def test_a_long_sends_its_value_not_its_position(load, colour):
    given = entry("long", VALUES=[2, 6, 8], LABELS=["Low", "High", "high"], DEFAULT=6)
    shader = load(isf("gl_FragColor = vec4(vec3(it) / 10., 1);", given))
    assert shader.params["it"].choices == ("Low", "High", "high (3)")
    assert colour(shader) == (0.6, 0.6, 0.6)
    assert colour(shader, "/layer/1/param/it=low") == (0.2, 0.2, 0.2)


def test_roles(load):
    progress = {"NAME": "progress", "TYPE": "float"}
    assert load(isf(RED, "photo")).role == "scene"
    assert load(isf(RED, "inputImage")).role == "effect"
    transition = load(isf(RED, "startImage", "endImage", progress))
    assert (transition.role, transition.params) == ("transition", {})
    assert "progress" in load(isf(RED, "startImage", progress)).params


def test_a_header_as_people_write_it(load):
    header = '// by me\n/*\n{ "DESCRIPTION": "two\nlines", '
    header += '"INPUTS": [{"NAME": "a", "TYPE": "bool",},], }\n*/'
    shader = load(f"\ufeff{header}\nvoid main() {{}}".replace("\n", "\r\n"))
    assert (shader.format, shader.description, list(shader.params)) == ("isf", "two lines", ["a"])


def test_the_origin_is_at_the_bottom_left_for_imported_pictures_too(load, draw, tmp_path):
    corners = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.uint8)
    Image.fromarray(corners).save(tmp_path / "Four.PNG")
    for imported in ({"four": {"PATH": "four.png"}}, [{"NAME": "four", "PATH": "Four.PNG"}]):
        shader = load(isf("gl_FragColor = IMG_PIXEL(four, gl_FragCoord.xy);", IMPORTED=imported))
        assert (draw(shader, size=(2, 2)) == corners).all()
        assert shader.files[-1].name.lower() == "four.png"
    place = draw(load(isf("gl_FragColor = vec4(isf_FragNormCoord, 0, 1);")), size=(5, 5))
    assert abs(place[-1, 0] - (25.5, 25.5, 0)).max() < 1


def test_a_missing_picture_gets_a_stand_in_and_a_notice(load, draw):
    shader = load(isf("gl_FragColor = IMG_THIS_PIXEL(a);", IMPORTED={"a": {"PATH": "gone.png"}}))
    assert "gone.png" in shader.notices[0]
    assert draw(shader).std() > 5


def test_a_cube_takes_its_faces_in_gl_order(load, colour, tmp_path):
    for face in range(6):
        Image.new("RGB", (2, 2), (face * 51, 0, 0)).save(tmp_path / f"{face}.png")
    cube = {"sky": {"TYPE": "cube", "PATH": [f"{face}.png" for face in range(6)]}}
    shader = load(isf("gl_FragColor = textureCube(sky, vec3(0, -1, 0));", IMPORTED=cube))
    assert colour(shader) == (0.6, 0, 0)


@pytest.mark.parametrize(
    "read",
    [
        "IMG_THIS_PIXEL(inputImage)",
        "IMG_NORM_PIXEL(inputImage, isf_FragNormCoord, 0.)",
        "IMG_PIXEL(inputImage, isf_FragNormCoord * IMG_SIZE(inputImage), 0.)",
        "texture2D(inputImage, gl_FragCoord.xy / _inputImage_imgSize * _inputImage_imgRect.zw)",
    ],
)
def test_every_way_of_reading_gives_the_input(load, draw, read):
    picture = draw(load(isf(f"gl_FragColor = {read};", "inputImage")), size=(32, 16))
    assert abs(picture - pictures.test_card(32, 16)[::-1, :, :3]).max() <= 1


def test_a_later_pass_sees_this_frame_at_the_earlier_one_s_size(load, colour):
    body = """
        if (PASSINDEX == 0) gl_FragColor = vec4(RENDERSIZE, -3, 0);
        else gl_FragColor = vec4(abs(IMG_THIS_PIXEL(small).rgb) / vec3(RENDERSIZE, 5), 1);"""
    passes = [{"TARGET": "small", "FLOAT": "true", "WIDTH": "$WIDTH*$it", "HEIGHT": 1}, {}]
    shader = load(isf(body, entry("float", DEFAULT=0.5), PASSES=passes))
    assert colour(shader) == (0.5, 0.25, 0.6)


@pytest.mark.parametrize(
    ("header", "level"),
    [
        ({"PASSES": [{"TARGET": "sum", "PERSISTENT": True}]}, 0.6),
        ({"PASSES": [{"TARGET": "sum"}], "PERSISTENT_BUFFERS": ["sum"]}, 0.6),
        ({"PASSES": [{"TARGET": "sum"}], "PERSISTENT_BUFFERS": {"sum": {"FLOAT": 1}}}, 0.6),
        ({"PASSES": [{"TARGET": "sum", "persistent": True}]}, 0.2),
    ],
)
def test_only_a_persistent_buffer_outlives_the_frame(load, colour, header, level):
    shader = load(isf("gl_FragColor = vec4(IMG_THIS_PIXEL(sum).rgb + .2, 1);", **header))
    assert colour(shader, times=(0, 0.1, 0.2)) == (level,) * 3


def test_depths(load):
    passes = [{"TARGET": "a"}, {"TARGET": "b", "FLOAT": "half"}, {"TARGET": "c", "HALF": True}]
    shader = load(isf(RED, PASSES=[*passes, {"TARGET": "d", "FLOAT": 1}], OPAQUE=True))
    assert [each.depth for each in shader.buffers] == ["u8", "f16", "f16", "f32"]
    assert shader.opaque


def test_time_date_and_silence(load, colour):
    body = "gl_FragColor = vec4(TIME, TIMEDELTA + float(FRAMEINDEX) / 10., DATE.y / 5., 1);"
    assert colour(load(isf(body)), times=(0, 0.5, 0.8)) == (0.8, 0.5, 0.2)
    body = "gl_FragColor = vec4(IMG_THIS_PIXEL(it).g, IMG_SIZE(it).x / 100., POINTER.x, 1);"
    assert colour(load(isf(body, entry("audio", MAX=40)))) == (0.5, 0.4, 0.5)


def test_a_phase_is_the_running_sum_of_its_input(load, colour):
    rate = entry("float", DEFAULT=0.7, PHASE="turns", PERIOD=1)
    assert colour(load(isf("gl_FragColor = vec4(vec3(turns), 1);", rate)), times=(2,)) == (0.4,) * 3


def test_a_vertex_shader_sees_the_inputs_and_feeds_varyings(load, colour, glslang):
    vertex = (
        "varying vec2 v[2];\nvoid main() { vv_vertShaderInit(); v[1] = vec2(it, IMG_SIZE(p).x); }"
    )
    text = isf("gl_FragColor = vec4(v[1].x, v[0], 1);", entry("float", DEFAULT=0.4), "p")
    shader = load(text.replace("void", "varying vec2 v[2]; void"), beside={"it.vs": vertex})
    assert colour(shader) == (0.4, 0, 0)
    assert glslang(shader) == ""


def test_a_missing_vertex_shader_is_named(load):
    text = isf("gl_FragColor = vec4(left, right);")
    text = text.replace("void", "varying vec2 left, right; void")
    (notice,) = load(text).notices
    assert '"right" should come from a vertex shader, and there is no "it.vs"' in notice
    assert not load(text.replace("left, right", "left", 1).replace("right", "left")).notices


def test_points(load, draw):
    vertex = "void main() { gl_Position = vec4(float(gl_VertexID) / 2. - .875, .25, 0, 1); }"
    shader = load(isf(RED, entry("long", DEFAULT=3), POINTS="$it"), beside={"it.vs": vertex})
    assert np.argwhere(draw(shader)[..., 0]).tolist() == [[1, 0], [1, 2], [1, 4]]
