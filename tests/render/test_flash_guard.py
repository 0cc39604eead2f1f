import numpy as np
import pytest

from tests.render import flash_counter
from tests.rig.gl import isf, write
from tests.rig.live import playing
from vitrail.render.flash_guard import FlashGuard
from vitrail.render.offline import Offline
from vitrail.render.targets import BYTES, Format, Target
from vitrail.target import open_target

WIDTH, HEIGHT = 96, 54
Y, X = (np.mgrid[:HEIGHT, :WIDTH] + 0.5) / [[[HEIGHT]], [[WIDTH]]]
BLACK, WHITE, RED = (0, 0, 0), (255, 255, 255), (255, 0, 0)


def square(hertz):
    return lambda t: float((t * hertz + 1e-6) % 1 >= 0.5)


def sine(hertz):
    return lambda t: 0.5 - 0.5 * np.cos(2 * np.pi * hertz * t)


def strobe(wave, low=BLACK, high=WHITE, where=True):
    def picture(t):
        part = np.broadcast_to(wave(t) * where, X.shape)[..., None]
        return np.rint(np.array(low) * (1 - part) + np.array(high) * part).astype(np.uint8)

    return picture


def at(fps, seconds=3):
    return np.arange(round(fps * seconds)) / fps


@pytest.fixture
def guard(gpu):
    guard = FlashGuard(gpu)
    yield guard
    guard.release()


@pytest.fixture
def show(gpu, guard):
    """Puts one picture through the guard."""

    def show(picture, now, enabled=True, blackout=False):
        height, width, _ = picture.shape
        canvas = Target(gpu.ctx, Format((width, height), BYTES))
        canvas.texture.write(np.dstack([picture, np.full((height, width), 255, np.uint8)]))
        shown = guard.apply(canvas, now, enabled, blackout).texture.read()
        canvas.release()
        return np.frombuffer(shown, np.uint8).reshape(height, width, 4)[..., :3]

    return show


def limited(show, picture, times):
    given = [picture(t)[::2, ::2] for t in times]
    shown = [show(picture(t), t)[::2, ::2] for t in times]
    assert not flash_counter.passes(given, times)
    assert flash_counter.worst_area(shown, times) <= 0.25
    return shown


@pytest.mark.parametrize("hertz", [4, 5, 7.3, 10, 15, 20, 30])
@pytest.mark.parametrize("wave", [square, sine])
def test_strobes_are_limited_but_not_put_out(show, wave, hertz):
    shown = limited(show, strobe(wave(hertz)), at(60))
    assert np.ptp([frame.mean() for frame in shown[-75:]]) > 80


@pytest.mark.parametrize("fps", [24, 30, 50, 144, "uneven"])
def test_the_frame_rate_does_not_matter(show, fps):
    uneven = np.random.default_rng(1).uniform(0.004, 0.05, 120).cumsum()
    limited(show, strobe(square(8)), 86_400 + (uneven if fps == "uneven" else at(fps)))


TOO_MUCH = {
    "faint": strobe(square(10), (100,) * 3, (135,) * 3),
    "near white": strobe(square(10), (220,) * 3),
    "red against a grey of its luminance": strobe(square(10), RED, (127,) * 3),
    "dark red": strobe(square(10), BLACK, (90, 0, 0)),
    "red against darker red": strobe(sine(6), RED, (200, 0, 0)),
    "dim red against blue": strobe(square(10), (50, 0, 0), (0, 0, 90)),
    "28% of the screen": strobe(square(10), where=(abs(X - 0.5) < 0.27) & (abs(Y - 0.4) < 0.26)),
    "halves in turn": strobe(lambda t: (X < 0.5) == square(10)(t)),
    "chequers": strobe(lambda t: square(10)(t) == (X * 11 // 1 + Y * 7 // 1) % 2),
    "fifths out of step": strobe(lambda t: (t * 6 + X * 5 // 1 / 5) % 1 < 0.5),
    "one frame in six": strobe(lambda t: round(t * 60) % 6 == 0),
    "speeding up": strobe(lambda t: square(1)(t + 1.5 * t * t)),
    "over a texture": strobe(sine(7), high=np.dstack([120 + 135 * np.sin(X * 40) ** 2] * 3)),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_other_kinds_of_flashing_are_limited(show, guard, name):
    limited(show, TOO_MUCH[name], at(60))
    assert guard.acting


ALLOWED = {
    "three a second": strobe(square(3)),
    "a slow red pulse": strobe(sine(2.5), high=RED),
    "a fifth of the screen": strobe(square(15), where=(abs(X - 0.4) < 0.25) & (abs(Y - 0.5) < 0.2)),
    "under a tenth of white": strobe(square(15), (100,) * 3, (125,) * 3),
    "between bright states": strobe(square(15), (235,) * 3),
    "a single cut": strobe(lambda t: t > 1),
    "one burst of three": strobe(lambda t: square(15)(t) * (t < 0.2)),
    "a sweeping bar": strobe(lambda t: (X - 2 * t) % 1 < 0.3),
}


@pytest.mark.parametrize("name", ALLOWED)
def test_what_is_allowed_is_untouched_and_undelayed(show, guard, name):
    for t in at(60, 2.5):
        assert np.array_equal(show(ALLOWED[name](t), t), ALLOWED[name](t))
        assert not guard.acting


def test_fine_grain_is_not_flashing(show):
    random = np.random.default_rng(2)
    for t in at(60, 1.5):
        grain = random.integers(0, 256, (360, 640, 1), np.uint8).repeat(3, 2)
        assert np.array_equal(show(grain, t), grain)


def test_the_rest_of_the_picture_keeps_moving(show):
    picture = strobe(lambda t: np.where(X < 0.5, square(10)(t), t / 2))
    for t in at(60, 2):
        assert np.array_equal(show(picture(t), t)[:, 50:], picture(t)[:, 50:])


def test_it_lets_go_when_the_strobe_slows_down(show, guard):
    picture = strobe(lambda t: square(12 if t < 2 else 2)(t))
    for t in at(60, 5):
        shown = show(picture(t), t)
        if 1 < t < 2:
            assert guard.acting
        elif t > 4.2:
            assert np.array_equal(shown, picture(t)) and not guard.acting


def test_blackout_and_the_switch_act_at_once(show, guard):
    picture, times = strobe(square(15), WHITE, BLACK), at(60, 0.9)
    assert [show(picture(t), t).min() for t in times][-10:] == [255] * 10
    assert show(picture(0) * 0, 0.91, blackout=True).max() == 0
    for t in 1 + times:
        assert np.array_equal(show(picture(t), t, enabled=False), picture(t))
    assert not guard.acting


def test_a_changing_canvas_size_lets_no_flash_through(show):
    times, picture = at(60), strobe(square(10))
    sizes = [1 + frame // 7 % 3 for frame in range(len(times))]
    shown = [
        show(picture(t).repeat(n, 0).repeat(n, 1), t)[:: n * 4, :: n * 4]
        for t, n in zip(times, sizes, strict=True)
    ]
    assert flash_counter.worst_area(shown, times) == 0


def test_pictures_of_one_moment_are_no_sequence(show):
    for n in range(20):
        assert show(strobe(float)(n % 2), 1.0).max() == n % 2 * 255


def rendered(gpu, *settings):
    offline = Offline(gpu, open_target("strobe"), (48, 27), settings)
    frames = [offline.picture(t) for t in at(60, 2)]
    offline.release()
    return frames


@pytest.mark.parametrize("bpm", [120, 153])
def test_the_bundled_strobe_passes_untouched_at_its_defaults(gpu, bpm):
    tempo = f"/tempo/bpm={bpm}"
    assert np.array_equal(rendered(gpu, tempo), rendered(gpu, tempo, "/master/flash_guard=false"))


def test_a_render_is_guarded_unless_that_is_switched_off(gpu):
    fast = [f"/layer/1/fx/strobe/param/{x}" for x in ("limit=15", "every=quarter-beat")]
    assert flash_counter.passes(rendered(gpu, *fast), at(60, 2))
    assert not flash_counter.passes(rendered(gpu, *fast, "/master/flash_guard=false"), at(60, 2))


def test_play_says_when_it_acts_and_no_cue_switches_it(tmp_path):
    write(tmp_path, {"blink.fs": isf("gl_FragColor = vec4(vec3(FRAMEINDEX % 2), 1);")})
    with playing(tmp_path / "blink.fs", "--headless", "--size", "64x36") as live:
        live.wait_for("/status/flash_guard", True)
        live.send("/master/flash_guard", 0)
        live.wait_for("/status/flash_guard", False)
        live.send("/cue/store", "unguarded")
        live.send("/master/flash_guard", 1)
        live.send("/layer/1/opacity", 0.0)
        live.wait_for("/layer/1/opacity", 0)
        live.send("/cue/unguarded/go", 1)
        live.wait_for("/layer/1/opacity", 1)
        live.wait_for("/status/flash_guard", True)
