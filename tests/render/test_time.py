"""Clocks, knobs, triggers and buffers, as a shader sees them."""

import pytest

from tests.rig.gl import isf, show, write
from vitrail.render.frame import Renderer

RATE = {"NAME": "spin", "TYPE": "float", "DEFAULT": 0.1, "MIN": -2, "MAX": 2, "PHASE": "turns"}
KNOB = {"NAME": "level", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1}
HIT = {"NAME": "hit", "TYPE": "event"}
COUNTER = isf(
    "gl_FragColor = vec4(IMG_THIS_PIXEL(sum).r + (hit ? .04 : 0.), isf_FragNormCoord.x, 0, 1);",
    HIT,
    PASSES=[{"TARGET": "sum", "PERSISTENT": True, "FLOAT": True}],
)


@pytest.fixture
def play(gpu, tmp_path):
    def play(text, layers=1):
        write(tmp_path, {"it.fs": text, "other.fs": isf("gl_FragColor = vec4(0);")})
        layer = '[[layer]]\nscene = "it"\nfade = 0\n'
        return show(gpu, tmp_path, layer * layers, settings=["/master/flash_guard=0"])

    return play


def red(offline, now):
    return offline.picture(now)[..., 0].mean() / 255


def close(value):
    return pytest.approx(value, abs=0.002)


def test_speed_and_rate_knobs_bend_time_without_a_jump(play):
    offline = play(isf("gl_FragColor = vec4(turns, 0, 0, 1);", RATE))
    assert red(offline, 2) == close(0.2)
    offline.board.set("/layer/1/speed", 2)
    assert red(offline, 2) == close(0.2)
    assert red(offline, 3) == close(0.4)
    offline.board.set("/layer/1/param/spin", -0.5)
    assert red(offline, 3) == close(0.4)
    assert red(offline, 3.5) == close(0.9)


def test_a_phase_is_smooth_after_a_week(play):
    offline = play(isf("gl_FragColor = vec4(fract(turns * 100.), 0, 0, 1);", RATE))
    week = 7 * 86400
    steps = [red(offline, week + 0.01 + frame / 1000) for frame in range(4)]
    assert steps == close([0.1, 0.11, 0.12, 0.13])


def test_a_hidden_shaders_time_starts_again_once_it_is_coarse(play):
    offline = play(isf("gl_FragColor = vec4(fract(TIME * 100.), 0, 0, 1);"))
    week = 7 * 86400 + 0.123
    offline.board.set("/layer/1/opacity", 0)
    offline.draw(week)
    offline.renderer.tidy()
    offline.board.set("/layer/1/opacity", 1)
    assert [red(offline, week + frame / 1000) for frame in (1, 2, 3)] == close([0.1, 0.2, 0.3])


def test_a_new_renderer_lands_on_the_same_picture(gpu, play):
    offline = play(isf("gl_FragColor = vec4(turns, fract(TIME), BEAT_PHASE, 1);", RATE))
    for now, change in enumerate(
        [("/layer/1/speed", 3), ("/layer/1/param/spin", 0.7), ("/tempo/bpm", 97)]
    ):
        offline.draw(now + 0.3)
        offline.board.set(*change)
    expected = offline.picture(9.4)
    fresh = Renderer(gpu, offline.renderer.size)
    fresh.load(offline.board.show, offline.renderer.shaders)
    fresh.draw(9.4)
    assert (fresh.read() == expected).all()


def test_a_stepped_knob_moves_at_once_and_settles_within_50_ms(play):
    offline = play(isf("gl_FragColor = vec4(level, 0, 0, 1);", KNOB))
    offline.draw(1)
    offline.board.set("/layer/1/knob/1", 1, "midi", smooth=True)
    levels = [red(offline, 1 + ms / 1000) for ms in (0, 17, 33, 50)]
    assert 0.1 < levels[0] < levels[1] < levels[2] < levels[3] == 1


def test_every_trigger_gets_a_frame_of_its_own(play):
    offline = play(COUNTER)
    offline.draw(0)
    for _ in range(5):
        offline.board.set("/layer/1/param/hit", 1)
        offline.board.set("/layer/1/param/hit", 0)
    counts = [round(red(offline, frame / 60) / 0.04) for frame in range(1, 8)]
    assert counts == [1, 2, 3, 4, 5, 5, 5]


def test_a_scene_that_comes_back_does_not_fire_again(play):
    offline = play(isf("gl_FragColor = vec4(hit ? 1 : 0, 0, 0, 1);", HIT))
    offline.board.set("/layer/1/param/hit")
    assert red(offline, 0) == 1
    for now, scene in enumerate(("other", "it"), 1):
        offline.board.set("/layer/1/scene", scene)
        assert red(offline, now) == 0


def test_buffers_follow_their_layer_and_outlast_hiding_and_resizing(play):
    offline = play(COUNTER, layers=2)
    board = offline.board
    board.set("/layer/2/param/hit")
    assert red(offline, 0) == close(0.04)
    board.set("/layer/2/move", 1)
    assert red(offline, 1) == 0
    board.set("/layer/1/mute", True)
    offline.draw(2)
    offline.renderer.tidy()
    board.set("/layer/1/mute", False)
    board.set("/layer/2/remove")
    offline.renderer.resize((31, 17))
    assert red(offline, 3) == close(0.04)
