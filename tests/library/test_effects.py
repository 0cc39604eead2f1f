import colorsys

import numpy as np
import pytest

from tests.library.easel import TRANSITIONS, bundled, card, easel, second_card
from tests.rig.gl import isf, show, write

NEUTRAL = {
    "bloom": {"intensity": 0},
    "blur": {"radius": 0},
    "color-grade": {"saturation": 1, "contrast": 1},
    "displace": {"amount": 0},
    "glitch": {"amount": 0},
    "leadlight": {"lead": 0, "detail": 1, "shine": 0},
    "light-rays": {"intensity": 0},
    "luma-key": {"threshold": 0},
    "rgb-split": {"amount": 0},
    "strobe": {"strength": 0},
    "tile": {"count": 1},
    "transform": {"scale": 1},
    "twirl": {"twist": 0},
}


def result(gpu, name, source, **params):
    with easel(gpu, name, source, **params) as view:
        return view.picture()


def upright_bar(height, left, width):
    source = np.zeros((height, height, 3), np.uint8)
    source[:, left : left + width] = 255
    return source


@pytest.mark.parametrize("name", NEUTRAL)
def test_turned_down_it_leaves_the_picture_alone(gpu, name):
    source = card(opaque=True)
    assert np.abs(result(gpu, name, source, **NEUTRAL[name]) - source[..., :3]).max() <= 1


def test_invert_mirror_and_transform_do_what_numpy_does(gpu):
    source = card((180, 180), opaque=True)[..., :3].astype(int)
    for name, params, expected in [
        ("invert", {}, 255 - source),
        ("mirror", {}, np.hstack([source[:, :90], source[:, 89::-1]])),
        ("mirror", {"keep": "top"}, np.vstack([source[:90], source[89::-1]])),
        ("transform", {"scale": 1, "angle": 0.25}, np.rot90(source)),
        ("transform", {"scale": 1, "x": 0.25, "outside": "repeat"}, np.roll(source, 45, axis=1)),
    ]:
        assert np.abs(result(gpu, name, source, **params) - expected).max() <= 1, (name, params)


def test_a_third_of_a_turn_of_hue_is_colorsys_s(gpu):
    hue, saturation, value = colorsys.rgb_to_hsv(200, 90, 40)
    source = np.full((8, 8, 3), (200, 90, 40))
    turned = result(gpu, "color-grade", source, hue=1 / 3, **NEUTRAL["color-grade"])
    assert np.abs(turned - colorsys.hsv_to_rgb(hue + 1 / 3, saturation, value)).max() <= 1


def test_a_kaleidoscope_has_its_symmetries(gpu):
    picture = result(gpu, "kaleidoscope", card((180, 180)), segments=4)
    assert picture.std() > 20
    for image in (np.rot90(picture), picture[::-1]):
        assert np.abs(picture - image).mean() < 0.5


def test_pixelate_shows_each_tile_s_mean(gpu):
    source = np.random.default_rng(0).integers(0, 256, (216, 216, 3))
    means = source.reshape(54, 4, 54, 4, 3).mean(axis=(1, 3)).repeat(4, 0).repeat(4, 1)
    assert np.abs(result(gpu, "pixelate", source, size=20) - means).max() <= 1.5


@pytest.mark.parametrize(
    ("height", "radius"), [(270, 24), (270, 70), (270, 200), (540, 10), (540, 70)]
)
def test_blur_spreads_an_edge_by_half_its_radius(gpu, height, radius):
    row = result(gpu, "blur", upright_bar(height, height // 2, height), radius=radius)[..., 0]
    weights = np.diff(row.mean(axis=0)) / 255
    from_edge = np.arange(1, height) - height // 2
    assert abs(weights @ from_edge) < 1
    assert np.sqrt(weights @ from_edge**2) == pytest.approx(radius / 2 * height / 1080, rel=0.12)


@pytest.mark.parametrize("name", ["blur", "bloom"])
def test_a_moving_bar_does_not_shimmer(gpu, name):
    rows = [
        np.roll(result(gpu, name, upright_bar(270, 120 + shift, 12), radius=100)[135, :, 0], -shift)
        for shift in (0, 3, 5, 8, 13)
    ]
    wobble = np.ptp(rows, axis=0)
    # Hard by the bar, the glow is steep enough for bloom's quarter-size buffer to show a little.
    assert wobble[40:-40].max() <= 12
    assert max(wobble[40:112].max(), wobble[140:-40].max()) <= 6
    assert rows[0][105] > 15


def test_bloom_spills_onto_clear_pixels_and_spares_dim_ones(gpu):
    bar = upright_bar(108, 50, 8)
    assert result(gpu, "bloom", np.dstack([bar, bar[..., 0]]))[54, 47].min() > 20
    assert np.abs(result(gpu, "bloom", bar // 5) - bar // 5).max() <= 1


def trail(gpu, folder, fps, seconds, **params):
    """What is left, after `seconds`, of a disc that was there for one frame."""
    disc = "float(TIME == 0.0 && distance(gl_FragCoord.xy, vec2(84, 64)) < 8.0)"
    write(folder, {"disc.fs": isf(f"gl_FragColor = vec4(vec3({disc}), 1.0);")})
    settings = [f"/layer/1/fx/trails/param/{name}={value}" for name, value in params.items()]
    text = '[[layer]]\nscene = "disc"\neffects = [{ name = "trails" }]'
    offline = show(gpu, folder, text, (128, 128), settings)
    for frame in range(round(seconds * fps) + 1):
        picture = offline.picture(frame / fps)
    offline.renderer.release()
    return picture[..., 0].astype(int)


@pytest.mark.parametrize("fps", [24, 60, 144])
def test_trails_zoom_turn_and_fade_alike_at_any_frame_rate(gpu, tmp_path, fps):
    left = trail(gpu, tmp_path, fps, 0.5, fade=3, zoom=2, turn=0.5)
    y, x = np.mgrid[:128, :128] + 0.5
    # Twice as far from the centre, and a quarter turn anticlockwise.
    assert np.average(x, weights=left) == pytest.approx(64, abs=1)
    assert np.average(y, weights=left) == pytest.approx(24, abs=1.5)
    assert left.max() == pytest.approx(255 * (np.exp(2.5) - 1) / (np.exp(3) - 1), rel=0.07)


@pytest.mark.parametrize("fps", [24, 144])
def test_trails_last_their_time_and_leave_nothing(gpu, tmp_path, fps):
    still = {"fade": 1, "zoom": 0, "turn": 0}
    assert trail(gpu, tmp_path, fps, 0.8, **still).max() > 5
    assert trail(gpu, tmp_path, fps, 1.05, **still).max() == 0


@pytest.mark.parametrize(
    ("bpm", "beats_apart"), [(60, 1), (128, 1), (152, 1), (154, 2), (180, 2), (300, 2)]
)
def test_the_strobe_keeps_the_beat_under_three_flashes_a_second(gpu, bpm, beats_apart):
    with easel(gpu, "strobe", np.zeros((2, 2, 3))) as view:
        view.offline.board.set("/tempo/bpm", bpm)
        lit = [view.picture(frame / 60).mean() > 60 for frame in range(200)]
    gaps_s = np.diff(np.flatnonzero(np.diff(np.array(lit, int)) > 0)) / 60
    assert gaps_s == pytest.approx(beats_apart * 60 / bpm, abs=0.02)
    assert gaps_s.min() > 0.36


def mid_fade(gpu, name, first, second):
    """A layer halfway from one scene to the next, over white and over black."""
    with easel(gpu, name, first, second) as view:
        for address, value in [
            ("2/side", "both"),
            ("3/opacity", 0),
            ("2/fade", 2),
            ("2/transition", name),
        ]:
            view.offline.board.set(f"/layer/{address}", value)
        view.set(progress=0).offline.board.set("/layer/2/scene", "second")
        return np.array([view.over(level, 0.95) for level in (1.0, 0.0)])


@pytest.mark.parametrize("name", TRANSITIONS)
def test_a_transition_keeps_clear_pixels_clear_and_opaque_ones_opaque(gpu, name):
    size = (96, 54)
    clear = [np.full((54, 96, 4), color) for color in ((0, 255, 0, 0), (255, 0, 0, 0))]
    over_green, over_red = (mid_fade(gpu, name, card(size), each) for each in clear)
    assert np.abs(over_green - over_red).max() <= 1
    assert (over_red[0] - over_red[1]).mean() > 10

    white, black = mid_fade(gpu, name, card(size, opaque=True), second_card(size, opaque=True))
    assert bundled(name).opaque and np.abs(white - black).max() <= 1
