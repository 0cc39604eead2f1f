"""What each article teaches, checked in the pixels of the scene that was made from it."""

import numpy as np
import pytest

from vitrail.render.offline import Offline
from vitrail.show.sound import FFT_BINS, RATE, WAVE_SAMPLES, Sound
from vitrail.target import open_target

SCENES = (
    *("liquid-metal", "noise-ring", "scatter-points", "glow-ring", "star-field"),
    *("mandelbrot", "metaballs", "spheres", "spectrum", "waveform"),
)
WIDE, TALL = (160, 90), (90, 160)
ARTICLE = {"frequency": 1.5, "flow": 0.5, "amplitude": 0.8, "octaves": 4, "zoom": 1}


@pytest.fixture
def draw(gpu):
    """A fresh frame of one scene, as floats. `react` is 0 unless it is given."""

    def picture(scene, size=WIDE, /, at=0.0, sound=None, also=(), **params):
        given = [f"/layer/1/param/{name}={x}" for name, x in ({"react": 0} | params).items()]
        player = Offline(gpu, open_target(scene), size, [*given, *also])
        pixels = player.picture(at, sound or Sound()) / 255
        player.renderer.release()
        return pixels

    return picture


@pytest.fixture
def alpha(draw, tmp_path):
    """A scene's alpha: how much of a white layer below it stays hidden."""

    def of(scene, size=WIDE, /, **params):
        show = tmp_path / "over-white.toml"
        show.write_text(f'[[layer]]\nscene = "solid"\n[[layer]]\nscene = "{scene}"\n')
        given = [f"/layer/2/param/{name}={x}" for name, x in ({"react": 0} | params).items()]
        on_white = draw(str(show), size, also=given)
        return 1 - (on_white - draw(scene, size, **params)).mean(axis=2)

    return of


def change(one, other):
    return np.abs(one - other).mean()


def places(size):
    """Each pixel's centre as a complex number, -1..1 across the shorter side."""
    x, y = (np.arange(side) * 2 + 1 - side for side in size)
    return (x[None, :] - 1j * y[:, None]) / min(size)


def spread(weights):
    """The centre of some weights, and how far they reach along x and along y."""
    place = places(weights.shape[::-1])
    centre = np.average(place, weights=weights)
    parts = ((place - centre).real, (place - centre).imag)
    return centre, *(np.average(part**2, weights=weights) ** 0.5 for part in parts)


def roughness(picture):
    return np.abs(np.diff(picture, 2, axis=0)).mean() / picture.mean()


@pytest.mark.parametrize("scene", SCENES)
def test_motion_is_still_even_after_a_day(draw, scene):
    frames = [draw(scene, at=86_410 + step / 120) for step in range(5)]
    steps = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))
    assert 0 < steps.max() < 1.3 * steps.min()


@pytest.mark.parametrize("scene", SCENES)
def test_react_answers_the_beat_without_a_flash(draw, scene):
    calm, struck = (draw(scene, at=3.035, react=amount) for amount in (0, 1))
    assert change(calm, struck) > 0.001
    assert abs(struck.mean() - calm.mean()) < 0.1


@pytest.mark.parametrize("size", [WIDE, TALL])
def test_the_metal_has_the_articles_size_and_a_soft_outline(alpha, size):
    # A sphere of radius 1.5, seen from 4 away through a lens of focal length 1.
    radius = 1.5 / np.sqrt(4**2 - 1.5**2)
    ball = alpha("liquid-metal", size, **ARTICLE | {"amplitude": 0})
    assert spread(ball > 0.5)[1:] == pytest.approx([radius / 2] * 2, rel=0.05)
    assert ((ball > 0.1) & (ball < 0.9)).sum() > 40
    foil = alpha("liquid-metal", size, **ARTICLE)
    assert 1 < foil.sum() / ball.sum() < 1.6
    assert change(foil, ball) > 0.1 * ball.mean()


def test_the_metal_starts_as_mercury_that_fills_the_frame(draw, alpha):
    mercury, foil = (draw("liquid-metal", (320, 180), octaves=count) for count in (1, 4))
    assert roughness(mercury) < 0.4 * roughness(foil)
    assert np.array_equal(mercury, draw("liquid-metal", (320, 180)))
    assert np.quantile(mercury, 0.9) > 0.85
    assert min(alpha("liquid-metal", size).mean() for size in (WIDE, TALL)) > 0.7


def test_the_articles_settings_and_variations_of_the_metal_are_within_range():
    board = open_target("liquid-metal").board(float)
    for name, value in (*ARTICLE.items(), ("frequency", 0.5), ("flow", 3), ("amplitude", 2)):
        board.set(f"/layer/1/param/{name}", value)
        assert board.get(f"/layer/1/param/{name}") == value


@pytest.mark.parametrize("size", [WIDE, TALL])
def test_the_noise_ring_is_round_and_takes_its_alpha_from_its_brightness(draw, alpha, size):
    light = draw("noise-ring", size, wobble=0, radius=0.6).max(axis=2)
    assert np.abs(places(size)[light > 0.8]) == pytest.approx(0.6, abs=0.06)
    assert alpha("noise-ring", size, wobble=0, radius=0.6) == pytest.approx(light, abs=0.01)
    bent = draw("noise-ring", size, wobble=1, radius=0.6).max(axis=2)
    assert np.ptp(np.abs(places(size)[bent > 0.7])) > 0.15


def test_the_pointer_orbits_and_zooms_the_noise_ring(draw):
    def reach(*also):
        return spread(draw("noise-ring", wobble=0, radius=0.5, also=also).max(axis=2) > 0.7)[1:]

    width, height = reach()
    assert reach("/pointer/zoom=1.5") == pytest.approx([1.5 * width, 1.5 * height], rel=0.05)
    assert reach("/pointer=0.9,0.5") == pytest.approx([0.54 * width, height], rel=0.12)


@pytest.mark.parametrize(("scene", "params"), [("noise-ring", {"wobble": 0}), ("glow-ring", {})])
def test_the_rings_gradients_turn_anticlockwise(draw, scene, params):
    def bearing(at):
        picture = draw(scene, (120, 120), at=at, spin=0.25, **params)
        place = places((120, 120))
        return np.sum((picture[..., 0] - picture[..., 1]) * place * (np.abs(place) < 0.9))

    assert np.angle(bearing(1) / bearing(0)) == pytest.approx(np.pi / 2, abs=0.1)


@pytest.mark.parametrize("size", [(480, 270), (270, 480), (640, 200)])
def test_points_gather_in_a_circle_at_the_pointer(draw, size):
    def points(swarm):
        pointer = ["/pointer=0.55,0.52"]
        return draw(
            "scatter-points", size, at=9.1, swarm=swarm, gather=1, wander=0, ripple=0, also=pointer
        ).max(axis=2)

    # Loose points move with `swarm`, and those in the grid do not.
    one, other = points(0), points(1)
    place = places(size) - (0.1 * size[0] + 0.04j * size[1]) / min(size)

    def motion(away):
        spots = [np.abs(place - away * side) < 0.12 for side in (1, 1j, -1, -1j)]
        return np.array([change(one[spot], other[spot]) / one[spot].mean() for spot in spots])

    assert motion(0).max() < 0.02
    assert motion(0.3).max() < 0.4 < 0.6 < motion(0.6).min()
    assert one[np.abs(place) < 0.3].mean() > 2 * one[np.abs(np.abs(place) - 0.8) < 0.1].mean()


def test_a_million_points_fill_the_frame(draw):
    fine = draw("scatter-points", count=1_000_000).max(axis=2)
    assert (fine > 0.05).mean() > 0.95


def test_the_glow_is_added_by_plus_lighter_or_color_dodge(draw):
    def ring(glow, mode):
        return draw("glow-ring", glow=glow, mode=mode, ripples=0, page="0.3,0.3,0.3,1")

    below, added, dodged = ring(0, "plus-lighter"), ring(1, "plus-lighter"), ring(1, "color-dodge")
    copy, unclipped = added - below, added < 0.98
    assert copy.min() > -0.005
    assert copy[np.abs(np.abs(places(WIDE)) - 0.62) < 0.02].max() > 0.1
    # The formula is that of Compositing and Blending Level 1.
    expected = np.minimum(1, below / (1 - copy))
    assert dodged[unclipped] == pytest.approx(expected[unclipped], abs=0.02)


@pytest.mark.parametrize("size", [(400, 200), (200, 400)])
def test_no_star_is_cut_at_a_cell_edge(draw, size):
    # Strong glows with no rays are smooth away from their cores, so any cut is a straight step.
    sky = draw("star-field", size, layers=1, size=2.2, flare=0, nebula=0, roll=0).max(axis=2)
    assert (sky > 0.02).mean() > 0.4
    for lines in (sky, sky.T):
        steps = np.abs(np.diff(lines, 3, axis=0))
        dim = np.maximum(lines[3:], lines[:-3]) < 0.25
        assert steps[dim].max() < 0.035


def test_stars_fly_outwards(draw):
    def sky(at):
        return draw("star-field", (200, 200), at=at, layers=1, size=2, nebula=0, roll=0).sum(axis=2)

    before, after = sky(-1), sky(-0.9)
    down, right = np.gradient((before + after) / 2)
    outwards = right * places((200, 200)).real - down * places((200, 200)).imag
    assert np.corrcoef(outwards.ravel(), (before - after).ravel())[0, 1] > 0.5


@pytest.mark.parametrize(("julia", "depth"), [(0, 0), (1, 0), (0, 3), (0, 6.5), (1, 10)])
def test_the_fractal_glows_where_float64_iteration_finds_its_edge(draw, julia, depth):
    spiral, shrink = -0.784997672 + 0.146590122j, 10.0 ** (-depth * (1 - 0.8 * julia))
    z = places(WIDE) * 1.25 * shrink + (spiral if depth else -0.6 * (1 - julia))
    c, slope = spiral if julia else z, np.full_like(z, 1.25 * shrink)
    for _ in range(1000):
        going = np.abs(z) < 100
        z, slope = (
            np.where(going, z * z + c, z),
            np.where(going, 2 * z * slope + 1.25 * shrink * (1 - julia), slope),
        )
    away = np.where(going, np.inf, np.abs(z) * np.log(np.abs(z)) / np.abs(slope))
    # This is the bottom of the first dive. The ember palette's deep colour has next to no green.
    still = {"dive": 0.1, "spin": 0, "palette": 1, "iterations": 1000}
    glows = draw("mandelbrot", at=1.7, depth=depth, julia=julia, **still)[..., 1] > 0.1
    assert glows[(away > 0.015) & (away < 0.03)].mean() > 0.95
    assert glows[away > 0.12].mean() < 0.01


@pytest.mark.parametrize("spiral", range(8))
def test_the_deepest_zoom_is_on_detail_and_has_no_blocks(draw, spiral):
    picture = draw("mandelbrot", at=(spiral + 0.17) * 10, dive=0.1, depth=12)
    for lines in (picture, picture.transpose(1, 0, 2)):
        assert (np.abs(np.diff(lines, axis=0)).max(axis=2) > 0.02).mean() > 0.5


@pytest.mark.parametrize("julia", [0, 1])
def test_the_tour_changes_spirals_unseen(draw, julia):
    before, after = (draw("mandelbrot", at=6.7 + by, dive=0.1, julia=julia) for by in (-1e-3, 1e-3))
    assert change(before, after) < 0.002


def test_metaballs_swell_as_they_merge_and_a_negative_k_keeps_their_overlap(alpha):
    def shape(k):
        return alpha("metaballs", k=k, contours=0)

    hard, soft, overlap = shape(0) > 0.99, shape(0.6) > 0.99, shape(-0.4)
    assert soft[hard].all()
    assert soft.sum() > 1.3 * hard.sum()
    # What only one shoal covers is left as a veil.
    assert (overlap > 0.99).mean() > 0.05
    assert ((overlap > 0.2) & (overlap < 0.6)).mean() > 0.1
    assert change(shape(0.001), shape(-0.001)) < 0.01


@pytest.mark.parametrize("size", [WIDE, TALL])
def test_one_sphere_is_round_and_brightest_where_it_is_nearest(draw, alpha, size):
    one = {"rows": 1, "wave": 0, "radius": 0.5, "zoom": 1, "gloss": 0}
    cover = alpha("spheres", size, **one)
    assert spread(cover.clip(0))[1:] == pytest.approx([0.35, 0.35], abs=0.015)
    light, away = draw("spheres", size, **one).sum(axis=2), np.abs(places(size))
    rings = [light[np.abs(away - radius) < 0.03].mean() for radius in (0, 0.3, 0.5, 0.65)]
    assert np.all(np.diff(rings) < -0.03)


def test_touching_spheres_have_no_holes_where_rays_cross_cells(alpha):
    cover = alpha("spheres", (320, 180), radius=0.5, zoom=2)
    around = np.minimum.reduce([np.roll(cover, by, axis) for by in (-2, 2) for axis in (0, 1)])
    assert (around > 0.99).mean() > 0.5
    assert (cover[around > 0.99] < 0.1).mean() < 0.002


def test_nothing_is_drawn_above_the_spheres_horizon(alpha):
    cover = alpha("spheres", TALL, tilt=20)
    assert cover[:20].max() < 0.01 < 0.8 < cover[80:].mean()


def test_the_spectrum_raises_one_bar_for_a_tone_further_right_as_it_rises(draw):
    def peak_x(hz):
        fft = np.zeros((2, FFT_BINS), np.float32)
        fft[:, round(hz / RATE * 2 * FFT_BINS)] = 0.8
        top = draw("spectrum", sound=Sound((0.8,) * 5, fft=fft), glow=0)[:45].sum(axis=(0, 2))
        lit = np.flatnonzero(top > 2)
        assert 0 < np.ptp(lit) < 16
        return lit.mean()

    assert peak_x(100) + 30 < peak_x(1000) < peak_x(10_000) - 30


def test_the_waveform_holds_a_steady_note_still(draw):
    def beams(hz, phase):
        wave = 0.5 + 0.3 * np.sin(2 * np.pi * hz * np.arange(WAVE_SAMPLES) / RATE + phase)
        return draw("waveform", sound=Sound((0.8,) * 5, np.float32([wave, wave])))

    assert change(beams(220, 0), beams(220, 2)) < 0.2 * change(beams(220, 0), beams(330, 0))


def test_the_demo_opens_with_layers_and_glass_and_crosses_over_by_itself(gpu):
    def opening(*settings):
        player = Offline(gpu, open_target(None), WIDE, settings)
        return player, player.picture(1) / 255

    player, first = opening()
    for missing in ("1/opacity=0", "2/opacity=0", "1/fx/frosted-glass/mix=0"):
        other, picture = opening(f"/layer/{missing}")
        assert change(first, picture) > 0.02, missing
        other.renderer.release()
    assert player.picture(7).mean() > 15
    assert player.board.get("/master/crossfader") == 1
    player.renderer.release()
