"""The shader library's functions, run on real GL and read back as floats."""

import colorsys

import numpy as np
import pytest

from vitrail import folders

FILES = ("hash", "noise", "sdf", "color", "frame", "light")
HOST = """
const vec2 RENDERSIZE = vec2(300.0, 600.0);
float BEAT_PHASE, AUDIO_LEVEL, AUDIO_BASS, AUDIO_MID, AUDIO_HIGH, AUDIO_ONSET;
"""


@pytest.fixture
def run(gpu):
    """`run(expression, rows)` gives a vec4 for each row, which the expression reads as `v`."""
    library = "".join((folders.SHADERS / "lib" / f"{x}.glsl").read_text("utf-8") for x in FILES)
    ctx = gpu.ctx

    def evaluate(expression, rows, before=""):
        rows = np.asarray(rows, np.float32).reshape(len(rows), -1)
        program = ctx.program(
            vertex_shader=f"#version 330 core\n{HOST}{library}\nin vec4 v; out vec4 result;\n"
            f"void main() {{ {before} result = vec4({expression}); }}",
            varyings=["result"],
        )
        given = ctx.buffer(np.pad(rows, ((0, 0), (0, 4 - rows.shape[1]))).tobytes())
        results, target = ctx.buffer(reserve=given.size), ctx.simple_framebuffer((1, 1))
        array = ctx.vertex_array(program, given, "v")
        target.use()
        array.transform(results, ctx.POINTS)
        values = np.frombuffer(results.read(), np.float32).reshape(-1, 4).astype(float)
        for each in (array, program, given, results, target):
            each.release()
        return values

    return evaluate


def scattered(reach, count=4000):
    return np.random.default_rng(1).uniform(-reach, reach, (count, 4))


@pytest.mark.parametrize("start", [-100, 1_000_000])
@pytest.mark.parametrize(
    "call", ["hash4(v.xy)", "hash2(v.xy), hash1(v.xy + 500.0), hash3(v.zxy).z"]
)
def test_hashes_are_even_and_unrelated_to_their_neighbours(run, call, start):
    cells = np.mgrid[:200, :200].reshape(2, -1).T + start
    values = run(call, cells)
    for column in values.T:
        counts = np.histogram(column, 16, (0, 1))[0]
        assert counts.sum() == len(cells)
        assert np.abs(counts / counts.mean() - 1).max() < 0.08
    beside = np.hstack([np.roll(values, by, axis=0) for by in (0, 1, 200, 201)])
    assert np.abs(np.corrcoef(beside.T) - np.eye(16)).max() < 0.025


def test_a_hash_is_the_same_all_over_a_cell(run):
    cells = np.floor(scattered(50))
    assert np.array_equal(run("hash4(v.xyz)", cells), run("hash4(v.xyz)", cells + 0.99))


NOISES = [
    ("noise_slope(v.xyz)", 3),
    ("noise_slope(v.xy), 0", 2),
    ("fbm_slope(v.xyz, 2.5)", 3),
    ("fbm_slope(v.xy, 2.5), 0", 2),
]


@pytest.mark.parametrize(("call", "axes"), NOISES)
def test_noise_has_the_slope_that_it_reports_and_repeats(run, call, axes):
    places, step = np.round(scattered(8) * 1024) / 1024, 2**-9
    shifts = [by * np.eye(4)[axis] for axis in range(axes) for by in (step, -step, 256)]
    here, *moved = np.split(run(call, np.vstack([places + x for x in (0, *shifts)])), 3 * axes + 1)
    assert abs(here[:, axes].mean()) < 0.03
    assert 0.12 < here[:, axes].std() < 0.4
    assert np.abs(here[:, axes]).max() < 1.4
    for axis in range(axes):
        ahead, behind, period_on = (each[:, axes] for each in moved[3 * axis : 3 * axis + 3])
        assert (ahead - behind) / (2 * step) == pytest.approx(here[:, axis], abs=0.02)
        assert period_on == pytest.approx(here[:, axes], abs=1e-3)


def test_noise_is_whole_where_lattice_cells_meet(run):
    places = np.mgrid[-4:5, -4:5, -4:5].reshape(3, -1).T / 4
    call, nudged = "noise_slope(v.xyz)", places + np.array([1e-5, 2e-5, -4e-5])
    assert run(call, places) == pytest.approx(run(call, nudged), abs=0.01)


def test_a_fraction_of_an_octave_fades_in(run):
    two, half, three, _ = run("fbm(v.xyz, 2.), fbm(v.xyz, 2.5), fbm(v.xyz, 3.), 0", scattered(8)).T
    assert np.abs(three - two).max() > 0.05
    assert half == pytest.approx((two + three) / 2, abs=1e-5)


def test_smooth_min_is_the_polynomial_one_and_a_max_for_negative_k(run):
    a, b, k, _ = (rows := scattered(2)).T
    share = np.clip(0.5 + 0.5 * (a - b) / k, 0, 1)
    expected = a + (b - a) * share - k * share * (1 - share)
    got = run(
        "smooth_min(v.x, v.y, v.z), smooth_max(v.x, v.y, -v.z), smooth_share(v.x, v.y, v.z),"
        "smooth_min(v.x, v.y, 0.0)",
        rows,
    )
    assert got == pytest.approx(np.c_[expected, expected, share, np.minimum(a, b)], abs=1e-4)


HEXAGON = [0.5 / np.cos(np.pi / 6) * np.exp(1j * np.pi * n / 3) for n in range(6)]


@pytest.mark.parametrize(
    ("call", "corners", "at_centre"),
    [
        ("sd_box(v.xy, vec2(0.6, 0.3))", [0.6 + 0.3j, -0.6 + 0.3j, -0.6 - 0.3j, 0.6 - 0.3j], -0.3),
        ("sd_polygon(v.xy, 0.5, 6.0)", HEXAGON, -0.5),
        ("sd_segment(v.xy, vec2(-0.5, 0.2), vec2(0.7, 0.2))", [-0.5 + 0.2j, 0.7 + 0.2j], 0.2),
    ],
)
def test_distances_match_the_nearest_point_of_the_outline(run, call, corners, at_centre):
    outline = np.linspace(corners, np.roll(corners, 1), 500).ravel()
    places = np.vstack([np.zeros(4), scattered(1.5, 300)])
    nearest = np.abs(places[:, :1] + 1j * places[:, 1:2] - outline).min(axis=1)
    got = run(call, places)[:, 0]
    assert np.abs(got) == pytest.approx(nearest, abs=2e-3)
    assert got[0] == pytest.approx(at_centre)


def test_a_ray_enters_and_leaves_a_sphere_or_misses(run):
    hit, miss = run("ray_sphere(v.xyz, vec3(0, 0, 1), 5.0), 0, 0", [[3, 0, -10], [6, 0, -10]])
    assert hit[:2] == pytest.approx([6, 14])
    assert miss[0] > miss[1]


def test_hsv_agrees_with_colorsys(run):
    rows = np.abs(scattered(1, 300))[:, :3]
    for call, reference in (("from_hsv", colorsys.hsv_to_rgb), ("to_hsv", colorsys.rgb_to_hsv)):
        expected = np.array([reference(*row) for row in rows])
        assert run(f"{call}(v.xyz), 0", rows)[:, :3] == pytest.approx(expected, abs=1e-4)
    assert run("turn_hue(v.xyz, 1.0 / 3.0), 0", [[1, 0, 0]])[0] == pytest.approx(
        [0, 1, 0, 0], abs=1e-5
    )


def test_a_colour_loop_meets_its_colours_in_turn_and_keeps_its_brightness(run):
    call = "color_loop(v.x, vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)), 0"
    colors = run(call, np.arange(-30, 31) / 30)[:, :3]
    assert colors[30:60:10] == pytest.approx(np.eye(3), abs=1e-5)
    assert colors.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_alpha_from_light_looks_the_same_over_black(run):
    light = np.vstack([np.zeros(3), np.abs(scattered(1, 100))[:, :3]])
    got = run("alpha_from_light(v.xyz)", light)
    assert got[:, 3] == pytest.approx(light.max(axis=1))
    assert got[:, :3] * got[:, 3:] == pytest.approx(light, abs=1e-6)


def test_frame_units_span_the_shorter_side(run):
    got = run("to_frame(v.xy), from_frame(to_frame(v.xy))", [[1, 1], [0, 0.5]])
    assert got.tolist() == [[1, 2, 1, 1], [-1, 0, 0, 0.5]]


def test_stripes_and_thin_lines_keep_their_light_at_any_pixel_size(run):
    x = np.arange(-2000, 2000) / 1000
    got = run(
        "aa_stripes(v.x, 0.3, 0.05), aa_stripes(v.x, 0.3, 7.0),"
        "aa_line(v.x, 0.01, 0.005), aa_line(v.x, 0.01, 0.5)",
        x,
    )
    assert got.mean(axis=0) == pytest.approx([0.3, 0.3, 0.02 / 4, 0.02 / 4], rel=0.01)
    assert got[:, 1] == pytest.approx(0.3, abs=1e-4)


def test_the_pulse_beats_in_silence_without_a_jump_and_follows_the_bass(run):
    before = "BEAT_PHASE = v.x; AUDIO_LEVEL = AUDIO_BASS = AUDIO_ONSET = v.y;"
    phases = np.arange(1000) / 1000
    quiet, loud = (
        run("pulse(1.0), pulse(0.0), 0, 0", np.c_[phases, np.full(1000, level)], before)
        for level in (0, 1)
    )
    assert 0.4 < quiet[:, 0].max() < loud[:, 0].min() <= loud[:, 0].max() <= 1
    assert np.abs(quiet[:, 0] - np.roll(quiet[:, 0], 1)).max() < 0.01
    assert not loud[:, 1].any()
