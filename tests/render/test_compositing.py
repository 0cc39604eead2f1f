import numpy as np
import pytest
from PIL import Image

from tests.render import w3c
from tests.rig.gl import flat, isf, show, write
from vitrail.glsl.blend import BLEND_MODES
from vitrail.render.grouping import Fusion

INVERT = isf(
    "vec4 c = IMG_THIS_PIXEL(inputImage); gl_FragColor = vec4(1. - c.rgb, c.a);",
    "inputImage",
    OPAQUE=True,
)
FILES = {
    "red.fs": flat(1, 0, 0, OPAQUE=True),
    "green.fs": flat(0, 1, 0, OPAQUE=True),
    "blue.fs": flat(0, 0, 1, OPAQUE=True),
    "veil.fs": flat(1, 1, 1, 0.5),
    "ghost.fs": flat(1, 0, 1, 0),
    "clock.fs": isf("gl_FragColor = vec4(TIME / 10., 0, 0, 1);"),
    "green-clock.fs": isf("gl_FragColor = vec4(0, TIME / 10., 0, 1);"),
    "negative.fs": INVERT,
}


@pytest.fixture
def make(gpu, tmp_path):
    write(tmp_path, FILES)

    def make(*layers, rest="", **options):
        text = "".join(f"[[layer]]\n{layer.replace('; ', chr(10))}\n" for layer in layers)
        return show(gpu, tmp_path, text + rest, settings=["/master/flash_guard=0"], **options)

    return make


def color(offline, now=0.0):
    return offline.picture(now).mean(axis=(0, 1))


def near(*expected):
    return pytest.approx(expected, abs=1)


def drawn(offline):
    draws = offline.renderer.plan.draws
    return {node.unit.name for draw in draws for node in draw.planned.nodes if node.unit}


@pytest.mark.parametrize("fusion", [Fusion.WHOLE, Fusion.STEPS])
def test_every_blend_mode_follows_the_w3c_formulas(make, tmp_path, fusion):
    assert set(BLEND_MODES) == set(w3c.MODES)
    random = np.random.default_rng(1)
    pictures = random.integers(0, 256, (2, 24, 32, 4), np.uint8)
    # The formulas' special cases are at black, white and grey.
    pictures[:, :8] = random.choice([0, 127, 128, 255], (2, 8, 32, 4))
    pictures[0, ..., 3] = 255
    for name, picture in zip(("under", "over"), pictures, strict=True):
        Image.fromarray(picture).save(tmp_path / f"{name}-pixels.png")
        body = "gl_FragColor = texelFetch(pixels, ivec2(gl_FragCoord.xy), 0);"
        write(
            tmp_path, {f"{name}.fs": isf(body, IMPORTED={"pixels": {"PATH": f"{name}-pixels.png"}})}
        )
    offline = make('scene = "under"', 'scene = "over"', size=(32, 24), fusion=fusion)
    under, over = pictures.reshape(2, -1, 4) / 255
    for mode in w3c.MODES:
        for opacity in (1, 0.6):
            offline.board.set("/layer/2/blend", mode)
            offline.board.set("/layer/2/opacity", opacity)
            pairs = zip(under, over, strict=True)
            expected = [w3c.composite(mode, b[:3], s[:3], s[3] * opacity) for b, s in pairs]
            error = np.abs(offline.picture(0).reshape(-1, 3) - np.array(expected) * 255)
            assert error.max() <= 2, mode


def test_the_crossfader_fades_between_two_whole_pictures(make):
    offline = make(
        'scene = "red"; side = "a"', 'scene = "blue"; side = "b"', 'scene = "green"; opacity = 0.2'
    )
    for position in (0, 0.25, 0.5, 1):
        offline.board.set("/master/crossfader", position)
        assert color(offline) == near(204 * (1 - position), 51, 204 * position)


def test_a_dissolve_between_equals_does_not_dip(make, tmp_path):
    write(tmp_path, {"twin.fs": FILES["veil.fs"]})
    offline = make('scene = "blue"', 'scene = "veil"; fade = 2')
    offline.board.set("/layer/2/scene", "twin")
    for now in (0, 0.5, 1, 1.5, 3):
        assert color(offline, now) == near(127.5, 127.5, 255)


def test_a_fade_takes_no_colour_from_what_is_transparent(make):
    offline = make('scene = "ghost"; fade = 2')
    offline.board.set("/layer/1/scene", "green")
    assert color(offline, 1) == near(0, 127.5, 0)


def test_both_scenes_keep_moving_through_a_fade(make):
    offline = make('scene = "clock"; fade = 4')
    offline.draw(4)
    offline.board.set("/layer/1/scene", "green-clock")
    assert color(offline, 5) == near(0.75 * 0.5 * 255, 0.25 * 0.1 * 255, 0)
    assert color(offline, 7) == near(0.25 * 0.7 * 255, 0.75 * 0.3 * 255, 0)
    offline.draw(9)
    assert drawn(offline) == {"green-clock"}


def test_a_new_scene_in_mid_fade_does_not_jump(make):
    offline = make('scene = "red"; fade = 2')
    before = color(offline)
    launches = {0: "green", 30: "blue", 45: "red", 50: "green", 55: "", 60: "blue"}
    for frame in range(200):
        if frame in launches:
            offline.board.set("/layer/1/scene", launches[frame])
        now = color(offline, frame / 60)
        assert np.abs(now - before).max() < 8
        before = now
    assert before == near(0, 0, 255)


def test_effect_mix_bypass_and_order(make, tmp_path):
    halve = "vec4 c = IMG_THIS_PIXEL(inputImage); gl_FragColor = vec4(c.rgb / 2., c.a);"
    write(tmp_path, {"halve.fs": isf(halve, "inputImage")})
    offline = make('scene = "red"; effects = ["halve", "negative"]')
    assert color(offline) == near(127.5, 255, 255)
    offline.board.set("/layer/1/fx/negative/move", 1)
    assert color(offline) == near(0, 127.5, 127.5)
    offline.board.set("/layer/1/fx/negative/mix", 0.25)
    assert color(offline) == near(95.6, 31.9, 31.9)
    offline.board.set("/layer/1/fx/halve/bypass", True)
    assert color(offline) == near(191.3, 63.8, 63.8)


def test_brightness_blackout_and_freeze(make):
    offline = make('scene = "clock"', rest='[master]\neffects = ["negative"]')
    board = offline.board
    board.set("/master/freeze", True)
    assert color(offline, 2) == near(204, 255, 255)
    board.set("/master/brightness", 0.5)
    assert color(offline, 5) == near(102, 127.5, 127.5)
    board.set("/master/blackout", True)
    assert offline.picture(6).max() == 0
    board.set("/master/blackout", False)
    assert color(offline, 7) == near(102, 127.5, 127.5)
    board.set("/master/freeze", False)
    assert color(offline, 8) == near(25.5, 127.5, 127.5)


def test_a_slow_dark_fade_moves_by_less_than_a_level(make):
    offline = make('scene = "red"', size=(96, 54))
    for level in np.linspace(0, 3, 25):
        offline.board.set("/layer/1/opacity", level / 255)
        assert color(offline)[0] == pytest.approx(level, abs=0.03)


@pytest.mark.parametrize("fusion", [Fusion.WHOLE, Fusion.STEPS])
def test_output_is_read_as_0_to_1_with_nan_as_0(make, tmp_path, fusion):
    wild = "float zero = TIME; gl_FragColor = vec4(zero / zero, 7, -3, 2);"
    write(tmp_path, {"wild.fs": isf(wild)})
    offline = make('scene = "wild"; opacity = 0.5; effects = ["negative"]', fusion=fusion)
    assert color(offline) == near(127.5, 0, 127.5)


def test_a_plain_scene_is_opaque_unless_the_layer_says_alpha(make, tmp_path):
    write(tmp_path, {"plain.frag": "void main() { gl_FragColor = vec4(0, 1, 0, .25); }"})
    assert color(make('scene = "red"', 'scene = "plain"')) == near(0, 255, 0)
    assert color(make('scene = "red"', 'scene = "plain"; alpha = true')) == near(191, 64, 0)


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        ('scene = "green"', {"green"}),
        ('scene = "green"; effects = ["negative"]', {"green", "negative"}),
        ('scene = "green"; opacity = 0', {"red"}),
        ('scene = "green"; mute = true', {"red"}),
        ('scene = "green"; side = "b"', {"red"}),
        ('scene = "veil"; solo = true', {"veil"}),
        ('scene = "green"; effects = [{ name = "negative", mix = 0 }]', {"green"}),
        ('scene = "green"; opacity = 0.99', {"red", "green"}),
        ('scene = "green"; blend = "screen"', {"red", "green"}),
        ('scene = "veil"', {"red", "veil"}),
    ],
)
def test_what_cannot_be_seen_is_not_drawn(make, top, expected):
    offline = make('scene = "red"', top)
    offline.draw(0)
    assert drawn(offline) == expected


def test_a_hidden_layer_keeps_its_clock(make):
    offline = make('scene = "clock"; opacity = 0')
    offline.draw(0)
    offline.draw(4)
    offline.board.set("/layer/1/opacity", 1)
    assert color(offline, 5) == near(127.5, 0, 0)
