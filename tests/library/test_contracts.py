"""What every bundled file promises, whatever it draws."""

import subprocess
from dataclasses import replace

import numpy as np
import pytest

from tests.library.easel import (
    EFFECTS,
    EVERYTHING,
    SCENES,
    TRANSITIONS,
    bundled,
    card,
    easel,
    music,
    second_card,
)
from vitrail.glsl.program import source_of

SMALL = (96, 54)
# These count whole new random patterns, so each step is a jump and the wrap is one like any other.
COUNTERS = {("frosted-glass", "grain_rate"), ("glitch", "rate")}
FUSING = "color-grade halftone invert luma-key palette-map posterize strobe vignette"


def floats(shader):
    return {name: param for name, param in shader.params.items() if param.kind == "float"}


def settings(shader):
    """The defaults, all knobs down, all knobs up, and two seeded mixtures."""
    knobs = floats(shader)
    rng = np.random.default_rng(1)
    yield {}
    for units in (np.zeros(len(knobs)), np.ones(len(knobs)), *rng.random((2, len(knobs)))):
        yield {x: knobs[x].from_unit(float(unit)) for x, unit in zip(knobs, units, strict=True)}


def test_each_folder_holds_its_own_role_and_no_name_is_used_twice():
    for role, names in (("scene", SCENES), ("effect", EFFECTS), ("transition", TRANSITIONS)):
        assert {bundled(name).role for name in names} == {role}
    assert len({*EVERYTHING, "dissolve"}) == len(EVERYTHING) + 1


@pytest.mark.parametrize("name", EVERYTHING)
def test_it_describes_itself(name):
    shader = bundled(name)
    assert shader.description and shader.categories and not shader.notices
    assert [x for x, param in shader.params.items() if not param.description or param.guessed] == []
    if shader.role == "scene":
        assert len(shader.params) >= 4 and list(shader.params)[-1] == "react"


@pytest.mark.parametrize("name", EVERYTHING)
def test_every_pass_is_strict_glsl_330(tmp_path, name):
    files = []
    for index, step in enumerate(bundled(name).passes):
        source = source_of(step)
        for suffix, text in (("vert", source.vertex), ("frag", source.fragment)):
            files.append(tmp_path / f"{index}.{suffix}")
            files[-1].write_text(text, encoding="utf-8")
    result = subprocess.run(["glslangValidator", *files], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_colour_effects_fuse():
    assert [name for name in FUSING.split() if not bundled(name).per_pixel] == []


def least_alpha(gpu, name):
    # The host believes the claim, and would hide what the shader really writes.
    shader = replace(bundled(name), opaque=False)
    with easel(gpu, shader, card(SMALL, opaque=True), second_card(SMALL, opaque=True)) as view:
        return min(view.set(**each).alpha(1.3).min() for each in settings(shader))


# The crossfader's pictures are always opaque, so transitions are left to their own tests.
@pytest.mark.parametrize("name", [x for x in SCENES + EFFECTS if bundled(x).opaque])
def test_a_claim_to_be_opaque_is_true(gpu, name):
    assert least_alpha(gpu, name) >= 254


@pytest.mark.parametrize("name", ["lasers", "op-art", "luma-key", "transform"])
def test_shapes_and_keys_have_real_alpha(gpu, name):
    assert not bundled(name).opaque
    assert least_alpha(gpu, name) < 20


@pytest.mark.parametrize("name", EFFECTS)
def test_the_colour_of_clear_pixels_never_shows(gpu, name):
    green, red = card(SMALL), card(SMALL)
    red[red[..., 3] == 0] = (255, 0, 0, 0)
    pictures = []
    for source in (green, red):
        with easel(gpu, name, source) as view:
            pictures.append([view.over(0.5, time_s) for time_s in (0.0, 0.1, 0.2)])
    assert np.abs(np.subtract(*pictures)).max() <= 1


def jump_at_wrap(gpu, shader, rate):
    """How much more the picture changes across the wrap than just before or after it."""
    knobs = floats(shader)
    # Off their defaults, so that parts which start switched off move too.
    params = {x: knob.default + 0.2 * (knob.high - knob.default) for x, knob in knobs.items()}
    params |= {each.param: 0 for each in shader.rates} | {rate.param: knobs[rate.param].high}
    if "react" in params:
        params["react"] = 0
    with easel(gpu, shader, frame=SMALL, **params) as view:
        phases = rate.period + 0.001 * np.array([-3, -1, 1, 3])
        frames = [view.over(0.25, phase / params[rate.param], music()) for phase in phases]
    before, across, after = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))
    return across - 1.5 * max(before, after)


@pytest.mark.parametrize(
    ("name", "rate"),
    [
        pytest.param(name, rate, id=f"{name}-{rate.param}")
        for name in EVERYTHING
        for rate in bundled(name).rates
        if (name, rate.param) not in COUNTERS
    ],
)
def test_a_phase_wraps_without_a_jump(gpu, name, rate):
    assert jump_at_wrap(gpu, bundled(name), rate) < 0.2


def test_a_wrong_period_is_noticed(gpu):
    rate = replace(bundled("marble").rates[0], period=100)
    assert jump_at_wrap(gpu, replace(bundled("marble"), rates=(rate,)), rate) > 5


@pytest.mark.parametrize("name", EVERYTHING)
def test_nothing_moves_by_the_unwrapped_time(name):
    signals = {x for step in bundled(name).passes for each in step.uniforms for x in each.signals}
    assert "time" not in signals


@pytest.mark.parametrize("name", sorted(set(SCENES) - {"solid"}))
def test_a_scene_moves_in_silence(gpu, name):
    with easel(gpu, name, frame=SMALL) as view:
        assert np.abs(view.picture(1.0) - view.picture(3.0)).mean() > 0.3


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_answers_the_music_by_react(gpu, name):
    with easel(gpu, name, frame=SMALL) as view:
        still, moved = (view.set(react=react).picture(1.1, music()) for react in (0, 1))
    assert np.abs(moved - still).mean() > 0.5


@pytest.mark.parametrize("name", TRANSITIONS)
@pytest.mark.parametrize("size", [SMALL, (45, 81)])
def test_a_transition_is_exact_at_its_ends(gpu, name, size):
    first, second = card(size, opaque=True), second_card(size, opaque=True)
    with easel(gpu, name, first, second) as view:
        for each in settings(bundled(name)):
            # Not quite 0 and 1, where the host does not run a transition at all.
            for progress, expected in ((1e-5, first), (1 - 1e-5, second)):
                picture = view.set(**each | {"progress": progress}).picture()
                assert np.abs(picture - expected[..., :3]).max() <= 1, (progress, each)
