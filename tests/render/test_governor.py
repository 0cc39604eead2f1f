"""Real shows are drawn with real GL, but on a machine whose speed the test decides."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rig.gl import flat, isf, show, write
from vitrail.render import scaling
from vitrail.render.costs import Load, Part
from vitrail.render.governor import Governor
from vitrail.render.scaling import FULL
from vitrail.render.timers import FRAMES_LATE, ClockTimers, QueryTimers, Timed

SIZE, FPS = (160, 90), 30
BUDGET_S = 1 / FPS
PIXELS = math.prod(SIZE)
COUNTER = """#iChannel0 "self"
void mainImage(out vec4 color, in vec2 at) {
    color = texelFetch(iChannel0, ivec2(159, 89), 0) + vec4(1. / 255., 0, 0, 0);
    color.g = iResolution.x / 255.;
    color.b = iResolution.y / 255.;
}"""
FILES = {
    **{f"{name}.fs": flat(0.2, 0.1, 0.3, OPAQUE=True) for name in ("heavy", "other", "light")},
    "ramp.fs": isf("gl_FragColor = vec4(gl_FragCoord.xy / RENDERSIZE, 0, 1);"),
    "by-pixel.fs": isf(
        "gl_FragColor = IMG_PIXEL(inputImage, gl_FragCoord.xy + vec2(0.01));", "inputImage"
    ),
    "painted-once.fs": isf(
        "gl_FragColor = FRAMEINDEX == 0 ? vec4(isf_FragNormCoord, 0, 1) : IMG_THIS_PIXEL(kept);",
        PASSES=[{"TARGET": "kept", "PERSISTENT": True}],
    ),
    "counter.glsl": COUNTER,
}


class Machine:
    """`needs` has each shader's time at full size, in budgets. Its timers answer late."""

    def __init__(self, gpu, folder, text, known=False, **needs):
        write(folder, FILES)
        self.offline = show(gpu, folder, text, SIZE)
        self.needs, self.other_s, self.times, self.history = needs, 0.001, [], []
        self._frames = []
        self.governor = Governor(self.offline.renderer, BUDGET_S, self)
        for name, need in needs.items() if known else ():
            self.governor.known_costs[str(folder / f"{name}.fs")] = need * BUDGET_S / PIXELS * 1e6

    def start(self):
        self._frames.append(Timed())

    def after_pass(self, draw):
        names = (node.unit.name.replace("-", "_") for node in draw.planned.nodes if node.unit)
        need = 0.02 + sum(self.needs.get(name, 0.01) for name in names)
        self._frames[-1].draws.append(draw)
        self._frames[-1].seconds.append(
            need * BUDGET_S * math.prod(draw.planned.target.format.size) / PIXELS
        )

    def stop(self):
        return self._frames.pop(0) if len(self._frames) > FRAMES_LATE else None

    def play(self, seconds):
        """The frames' times, in budgets."""
        first = len(self.times)
        for frame in range(first, first + round(seconds * FPS)):
            self.governor.before_frame(frame / FPS)
            self.offline.draw(frame / FPS, after=self.governor.after_pass)
            busy_s = sum(self._frames[-1].seconds) + self.other_s
            self.governor.after_frame(frame / FPS, busy_s)
            self.times.append(busy_s / BUDGET_S)
            self.history.append(self.governor.scales)
        return self.times[first:]

    def changes(self, seconds):
        return sum(a != b for a, b in pairwise(self.history[-round(seconds * FPS) :]))


def layers(*names):
    return "".join(f'[[layer]]\nscene = "{name}"\nblend = "screen"\n' for name in names)


@pytest.fixture
def machine(gpu, tmp_path):
    made = []

    def make(text, **needs):
        made.append(Machine(gpu, tmp_path, text, **needs))
        return made[-1]

    yield make
    for each in made:
        each.offline.release()


def test_a_show_that_fits_is_left_alone_even_after_a_hitch(machine):
    rig = machine(layers("heavy", "light"), heavy=0.7)
    rig.play(1)
    rig.other_s = 0.3
    rig.play(1 / FPS)
    rig.other_s = 0.001
    rig.play(1)
    assert set(map(id, rig.history)) == {id(FULL)}


def test_the_costliest_scene_goes_first_and_comes_back(machine):
    rig = machine(layers("light", "heavy", "other"), known=True, heavy=3, light=0.01, other=0.01)
    rig.play(2)
    assert all(0.55 < each < 0.9 for each in rig.play(6)) and rig.changes(6) == 0
    report = rig.governor.report()
    light, heavy, other = report.layers.values()
    assert report.canvas_scale == light.scale == other.scale == 1 and 0.4 < heavy.scale < 0.5
    assert heavy.ms == pytest.approx(3000 * BUDGET_S * heavy.scale**2, rel=0.15)
    rig.needs["heavy"] = 0.3
    rig.play(3)
    assert rig.governor.scales == FULL and rig.offline.renderer.size == SIZE


@pytest.mark.parametrize("need", [1.1, 3, 9, 16])
def test_a_surprise_settles_within_two_seconds_and_stays(machine, need):
    rig = machine(layers("heavy", "other"), heavy=need * 0.6, other=need * 0.4)
    rig.play(2)
    times = rig.play(8)
    assert 0.4 < min(times) <= max(times) < 0.9 and rig.changes(8) == 0


def test_it_copes_with_timers_that_answer_zero(machine):
    rig = machine(layers("heavy", "other"), heavy=2.5, other=0.5)
    stop = rig.stop
    rig.stop = lambda: (timed := stop()) and Timed(timed.draws, [0] * len(timed.draws))
    rig.play(2)
    times = rig.play(4)
    assert 0.4 < min(times) <= max(times) < 0.9


def test_colour_effects_can_only_be_paid_for_by_the_canvas(machine):
    rig = machine(layers("light") + 'effects = [{ name = "invert" }]', invert=3)
    rig.play(2)
    assert max(rig.play(1)) < 0.9 and rig.offline.renderer.size[0] < 90


@pytest.mark.parametrize(
    ("address", "value"), [("/master/crossfader", 0.5), ("/layer/1/scene", "other")]
)
def test_it_scales_before_a_crossfade_doubles_the_load(machine, address, value):
    text = '[[layer]]\nscene = "heavy"\nside = "a"\n[[layer]]\nscene = "other"\nside = "b"'
    rig = machine(text, known=True, heavy=0.7, other=0.7)
    rig.play(1)
    assert rig.governor.scales == FULL
    rig.offline.board.set(address, value)
    assert max(rig.play(0.9)) < 1 and rig.governor.scales != FULL


def test_a_load_that_comes_and_goes_does_not_make_it_pump(machine):
    rig = machine(layers("heavy"), heavy=1)
    for second in range(30):
        rig.needs["heavy"] = 2 if second % 3 == 0 else 0.5
        rig.play(1)
    assert rig.changes(15) == 0 and max(rig.times[-15 * FPS :]) < 1


def test_a_set_of_light_and_heavy_scenes_stays_sharp_in_the_light_ones(machine):
    rig = machine(layers("light") + "fade = 0", known=True, heavy=3, light=0.1)
    for _ in range(6):
        rig.offline.board.set("/layer/1/scene", "heavy")
        assert max(rig.play(3)) < 1
        rig.offline.board.set("/layer/1/scene", "light")
        rig.play(2.5)
    assert rig.governor.scales == FULL


def test_time_that_is_lost_elsewhere_does_not_ruin_the_picture(machine):
    rig = machine(layers("light"))
    rig.other_s = 2 * BUDGET_S
    rig.play(2)
    assert rig.governor.scales == FULL


@pytest.mark.parametrize("switch", ["blackout", "freeze"])
def test_a_still_picture_is_not_taken_for_room(machine, switch):
    rig = machine(layers("heavy"), heavy=3)
    rig.play(2)
    rig.offline.board.set(f"/master/{switch}", True)
    rig.play(3)
    rig.offline.board.set(f"/master/{switch}", False)
    assert max(rig.play(1)) < 0.9 and rig.changes(4) == 0


def assert_is_a_ramp(picture):
    height, width, _ = picture.shape
    y, x = (np.mgrid[:height, :width] + 0.5) / [[[height]], [[width]]]
    assert np.abs(picture[..., :2] - np.dstack([x, 1 - y]) * 255).max() < 8


def test_feedback_is_resampled_on_the_way_down_and_up(machine):
    rig = machine(layers("painted-once"), painted_once=0.1)
    for need in (0.1, 4, 0.1):
        rig.needs["painted_once"] = need
        rig.play(2.5)
        assert (rig.governor.scales == FULL) == (need < 1)
        assert_is_a_ramp(rig.offline.renderer.read())


@pytest.mark.parametrize("is_software", [True, False])
def test_a_scaled_effect_still_sees_the_whole_picture(gpu, tmp_path, monkeypatch, is_software):
    monkeypatch.setattr(gpu, "is_software", is_software)
    write(tmp_path, FILES)
    offline = show(gpu, tmp_path, layers("ramp") + 'effects = [{ name = "by-pixel" }]', SIZE)
    offline.renderer.scales = {offline.board.show.layers[0].effects[0].key: 0.5}
    assert_is_a_ramp(offline.picture(0))


@pytest.mark.parametrize("alpha", ["true", "false"])
def test_the_sharp_upscale_is_closer_to_the_full_picture(gpu, tmp_path, monkeypatch, alpha):
    waves = "vec2 w = .5 + .4 * sin(isf_FragNormCoord * vec2(90, 50)); gl_FragColor = w.xyxy;"
    write(tmp_path, {"waves.fs": isf(waves)})
    pictures = []
    for scale, is_software in ((1, True), (0.5, True), (0.5, False)):
        monkeypatch.setattr(gpu, "is_software", is_software)
        offline = show(gpu, tmp_path, layers("waves") + f"alpha = {alpha}", SIZE)
        offline.renderer.scales = {offline.board.show.layers[0].scene.key: scale}
        pictures.append(offline.picture(0)[4:-4, 4:-4].astype(int))
    bilinear, sharp = (np.abs(each - pictures[0]).mean() for each in pictures[1:])
    assert sharp < bilinear / 2


def test_a_scaled_shader_has_no_side_that_llvmpipe_would_compile_for(machine):
    offline = machine(layers("ramp")).offline
    offline.draw(0)
    offline.renderer.scales = {next(offline.board.show.units()).key: 0.4}
    offline.renderer.replan()
    assert_is_a_ramp(offline.picture(0))
    assert offline.renderer.plan.draws[0].target.format.size == (65, 36)


def test_data_in_pixels_keeps_its_size_under_a_smaller_canvas(machine):
    text = layers("counter") + '[master]\neffects = [{ name = "invert", mix = 1e-4 }]'
    rig = machine(text, invert=3)
    rig.play(2)
    assert rig.governor.scales.canvas < 0.6
    assert tuple(rig.offline.renderer.read()[5, 5]) == (2 * FPS, *SIZE)


def test_a_new_output_size_keeps_the_scale(machine):
    rig = machine(layers("light") + 'effects = [{ name = "invert" }]', invert=3)
    rig.play(2)
    width = rig.offline.renderer.size[0]
    rig.governor.set_size((320, 180))
    assert rig.offline.renderer.size[0] == pytest.approx(2 * width, abs=5)
    rig.play(2)
    assert max(rig.play(1)) < 0.9


@pytest.mark.parametrize(("kind", "late"), [(ClockTimers, 0), (QueryTimers, FRAMES_LATE)])
def test_timers_give_each_frame_back_in_order(gpu, tmp_path, kind, late):
    write(tmp_path, FILES)
    offline, timers = show(gpu, tmp_path, layers("ramp"), SIZE), kind(gpu)
    plans, answers = [], []
    for frame in range(20):
        offline.board.set("/master/blackout", frame % 3 == 0)
        timers.start()
        if frame == 7:  # as after an error in mid-frame
            timers.start()
        offline.draw(frame / FPS, after=timers.after_pass)
        plans.append(offline.renderer.plan.draws)
        answers.append(timers.stop())
    assert answers[:late] == [None] * late
    assert [each.draws for each in answers[late:]] == plans[: 20 - late]
    assert all(0 <= seconds < 5 for each in answers[late:] for seconds in each.seconds)
    assert len(getattr(timers, "spare", ())) < 4


@given(st.integers(1, 8192), st.integers(1, 8192), st.sampled_from(scaling.RUNGS))
def test_one_factor_leads_back_from_any_canvas_size(width, height, scale):
    size = scaling.canvas_size((width, height), scale)
    assert tuple(round(side * (width / size[0])) for side in size) == (width, height)


@given(st.lists(st.floats(1e-4, 1), max_size=8), st.floats(1e-3, 1), st.floats(0.05, 1))
def test_scales_fit_when_they_can_and_lowering_never_sharpens(rates, room_s, squeeze):
    load = Load(tuple(Part(str(n), x, True, False, 0.002) for n, x in enumerate(rates)), 0.01, 1)
    first = scaling.fitted(load, room_s)
    if load.seconds(scaling.RUNGS[-1], {}) <= room_s:
        assert load.seconds(first.canvas, first.units) <= room_s
    second = scaling.fitted(load, room_s * squeeze, first, may_rise=False)
    for part in load.parts:
        before, after = (x.canvas * x.units.get(part.key, 1) for x in (first, second))
        assert scaling.LOWEST * 0.99 <= after <= before * 1.01
